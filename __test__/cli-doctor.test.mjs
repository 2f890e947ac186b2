import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, test } from "node:test";
import { piped } from "./cli/index.mjs";
import { faults } from "./hub/index.mjs";
import {
  ageCatalog,
  COUNTERS,
  counters,
  KEY,
  listen,
  makeCertificates,
  openHub,
  PROXIED_HOST,
  posts,
  runCli,
  scratchDir,
  start,
  startListOnlyHub,
  startProxy,
  stateWithCounters,
  today,
  withHeaders,
} from "./support/index.mjs";

const PASSWORD = "hunter2-lantern";
const withPassword = (url) => url.replace("//", `//me:${PASSWORD}@`);

/** Each check as `"mark: detail"`. Asserts what holds for every run: the status, and no secret. */
async function doctor({ args = [], ...options }) {
  const { code, stdout, stderr } = await runCli(["doctor", ...args], options);
  const lines = [...stdout.matchAll(/^(ok|FAIL|skip) +(\S.*?) {2,}(.*)$/gm)];

  assert.equal(code, /^FAIL/m.test(stdout) ? 1 : 0, stdout + stderr);
  assert.match(stdout, /this terminal sees, not your MCP client/);
  for (const secret of [PASSWORD, btoa(`me:${PASSWORD}`), options.key?.slice(-20) ?? KEY]) {
    assert.ok(!(stdout + stderr).includes(secret), stdout + stderr);
  }
  return Object.fromEntries(lines.map(([, mark, name, detail]) => [name, `${mark}: ${detail}`]));
}

async function secureHub(t) {
  const { caFile, tls } = await makeCertificates(t);
  return { hub: await openHub(t, { tls }), env: { NODE_EXTRA_CA_CERTS: caFile } };
}

test("a sound setup passes every check, and spends and submits nothing", async (t) => {
  const [hub, stateDir] = [await openHub(t), scratchDir(t)];
  const expected = {
    Version: /^ok: \d+\.\d+\.\d+\S* for \w+ \w+/,
    Origin: /^ok: http:\/\/127\.0\.0\.1:\d+$/,
    Proxy: /^ok: none/,
    TLS: /^ok: none/,
    Hub: /^ok: answered in \d+ ms, with 1 listing$/,
    Clock: /^ok: /,
    Key: /^ok: may submit.*read.*write/,
    "State directory": /^ok: .* is private and writable/,
    "Budgets left": /^ok: read: 60 this minute, 5000 today/,
    Catalog: /^ok: none yet/,
  };

  const checks = await doctor({ hub, stateDir, key: hub.addKey() });

  assert.deepEqual(Object.keys(checks), Object.keys(expected));
  for (const [name, pattern] of Object.entries(expected)) assert.match(checks[name], pattern);
  assert.deepEqual([posts(hub), existsSync(join(stateDir, COUNTERS))], [[], false]);
});

describe("the way to the Hub", { concurrency: 3 }, () => {
  for (const [name, spoil] of [
    ["a path", (origin) => `${origin}/v1`],
    ["a password", withPassword],
  ]) {
    test(`an origin with ${name} fails, and the local checks still run`, async (t) => {
      const checks = await doctor({ origin: spoil((await openHub(t)).origin) });

      assert.match(checks.Origin, /^FAIL: RFPHUB_API_BASE .*Set it to an origin/);
      assert.match(checks.Hub, /^skip/);
      assert.match(checks["State directory"], /^ok/);
    });
  }

  test("a proxy is named without its password, and TLS through it is verified", async (t) => {
    const { hub, env } = await secureHub(t);
    const { url } = await startProxy(t, hub);
    env.HTTPS_PROXY = withPassword(url);

    const checks = await doctor({ origin: `https://${PROXIED_HOST}`, env });

    assert.equal(checks.Proxy, `ok: through ${new URL(url).host}`);
    assert.match(checks.TLS, /^ok: verified.* 1 from NODE_EXTRA_CA_CERTS/);
    assert.match(checks.Hub, /^ok/);
  });

  test("a proxy that refuses the password fails the proxy check", async (t) => {
    const refusal = "HTTP/1.1 407 Proxy Authentication Required\r\n\r\n";
    const proxy = createServer((socket) => socket.once("data", () => socket.end(refusal)));
    const env = { HTTPS_PROXY: withPassword(`http://127.0.0.1:${await listen(t, proxy)}`) };

    const checks = await doctor({ origin: `https://${PROXIED_HOST}`, env });

    assert.match(checks.Proxy, /^FAIL: .*HTTPS_PROXY/);
  });

  test("a certificate of an unknown issuer fails the TLS check", async (t) => {
    const { hub } = await secureHub(t);

    assert.match((await doctor({ hub })).TLS, /^FAIL: .*NODE_EXTRA_CA_CERTS/);
  });

  test("a missing file of certificates fails the TLS check", async (t) => {
    const { hub } = await secureHub(t);
    const env = { NODE_EXTRA_CA_CERTS: join(scratchDir(t), "gone.pem") };

    assert.match((await doctor({ hub, env })).TLS, /^FAIL: NODE_EXTRA_CA_CERTS.*readable PEM/);
  });

  for (const [name, fault, fix] of [
    ["a sign-in page", faults.html(), /^FAIL: .*other than JSON.*RFPHUB_API_BASE/],
    ["a server error", faults.serverError(), /^FAIL: .*500.*[Tt]ry again/],
    ["a dropped connection", faults.drop(), /^FAIL: .*[Tt]ry again/],
    ["an error that repeats the key", faults.reply(500, { error: "x", message: KEY }), /^FAIL/],
  ]) {
    test(`${name} fails the Hub check, and what needs it is skipped`, async (t) => {
      const hub = await openHub(t);
      hub.inject(fault, { times: Number.POSITIVE_INFINITY });

      const checks = await doctor({ hub, key: KEY });

      assert.match(checks.Hub, fix);
      assert.match(checks.Clock, /^skip/);
      assert.match(checks.Key, /^skip/);
    });
  }

  for (const [name, seconds, age, verdict] of [
    ["behind", 600, undefined, /^FAIL: \d+ s behind.*Set the time/],
    ["ahead", -600, undefined, /^FAIL: \d+ s ahead.*Set the time/],
    ["right, though a cache held the reply", -600, "600", /^ok/],
  ]) {
    test(`the clock is ${name}`, async (t) => {
      const hub = await openHub(t);
      hub.inject(withHeaders({ date: new Date(Date.now() + seconds * 1000).toUTCString(), age }));

      assert.match((await doctor({ hub })).Clock, verdict);
    });
  }
});

describe("a key", { concurrency: 3 }, () => {
  for (const [name, keyFor, verdict] of [
    ["is not needed", () => undefined, /^ok: none/],
    ["is a placeholder", () => "${RFPHUB_API_KEY}", /^FAIL: .*Set a real one/],
    ["is unknown", () => KEY, /^FAIL: .*revoked.*Set a valid key/],
    ["cannot write", (hub) => hub.addKey({ scopes: ["read"] }), /^FAIL: .*lacks the write.*Create/],
    [
      "can publish",
      (hub) => hub.addKey({ scopes: ["write", "publish"] }),
      /^FAIL: .*publish.*Create/,
    ],
  ]) {
    test(name, async (t) => {
      const hub = await openHub(t);

      assert.match((await doctor({ hub, key: keyFor(hub) })).Key, verdict);
    });
  }
});

describe("this machine", { concurrency: 3 }, () => {
  test("a state directory that is a file fails", async (t) => {
    const stateDir = join(scratchDir(t), "file");
    writeFileSync(stateDir, "");

    const checks = await doctor({ hub: await openHub(t), stateDir });

    assert.match(checks["State directory"], /^FAIL: .*not a real directory.*--state-dir/);
    assert.match(checks["Budgets left"], /^skip/);
  });

  for (const [name, content, verdict] of [
    ["partly spent", counters({ day: [today(), 40] }), /^ok: read: 60 this minute, 4960 today/],
    ["used up", counters({ day: [today(), 5000] }), /^FAIL: .*used up\. Try again at \d{4}-/],
    ["damaged", "{", /^FAIL: .*policy-counters\.json.*Delete it/],
  ]) {
    test(`budgets are ${name}`, async (t) => {
      const checks = await doctor({
        hub: await openHub(t),
        stateDir: stateWithCounters(t, content),
      });

      assert.match(checks["Budgets left"], verdict);
    });
  }

  test("the catalog's age is told, fresh or stale", async (t) => {
    const options = { hub: await openHub(t), stateDir: scratchDir(t) };
    await piped(["search"], options);

    assert.match((await doctor(options)).Catalog, /^ok: searches use the catalog, \d+ s old/);
    ageCatalog(options.stateDir, 3 * 3600);
    assert.match((await doctor(options)).Catalog, /^ok: .*3 hours old.*next search/);
  });

  test("a catalog that cannot be downloaded is not promised", async (t) => {
    const { Catalog } = await doctor({ hub: await startListOnlyHub(t) });

    assert.match(Catalog, /^FAIL: .*404/);
  });

  test("a missing snapshot fails, and the Hub is not asked", async (t) => {
    const hub = await openHub(t);

    const checks = await doctor({ hub, args: ["--snapshot", join(scratchDir(t), "gone.json")] });

    assert.match(checks.Catalog, /^FAIL: .*gone\.json.*Give --snapshot/);
    assert.deepEqual(hub.requests, []);
  });
});

test("a reader that has left does not turn a failure into a pass", async (t) => {
  const run = await start(t, { args: ["doctor"] });

  run.child.stdout.destroy();

  assert.equal((await run.exited).code, 1);
  assert.equal(run.stderr(), "");
});
