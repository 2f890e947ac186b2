import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { describe, test } from "node:test";
import { startIssuer, startServe } from "./remote/index.mjs";
import { KEY, listen, openHub, RECORD, runCli, succeeded } from "./support/index.mjs";

const LOOPBACK = ["--listen", "127.0.0.1:0"];
/** Reserved for documentation, so no machine could listen there even if the refusal were lost. */
const WIDE = ["--listen", "192.0.2.1:0"];
const PUBLIC = "https://mcp.example.test";
const ISSUER = ["--issuer", "https://id.example.test"];
const LISTING = { id: `rfphub://opportunities/${RECORD.id}` };

/** The words of a refusal. Fails at once if the server starts instead. */
async function refusalOf(t, args) {
  const outcome = await startServe(t, { args }).catch((error) => error);
  assert.ok(outcome instanceof Error, "the server started");
  return outcome.message;
}

describe("serve exits 2", () => {
  const refused = [
    ["beyond loopback without sign-in", WIDE, /--issuer.*--anonymous/],
    ["with a public URL and no sign-in", [...LOOPBACK, "--public-url", PUBLIC], /--anonymous/],
    ["with an issuer beyond loopback and no public URL", [...WIDE, ...ISSUER], /--public-url/],
    ["when anonymous with an issuer", [...LOOPBACK, ...ISSUER, "--anonymous"], /--anonymous/],
    ["with an audience and no issuer", [...LOOPBACK, "--audience", "api"], /--issuer/],
    ["with an address that has no port", ["--listen", "127.0.0.1"], /a host and a port/],
    ["with a proxy that is a name", [...LOOPBACK, "--trusted-proxy", "proxy"], /IP address/],
    ["with a prefix out of range", [...LOOPBACK, "--trusted-proxy", "10.0.0.0/33"], /CIDR/],
    ["with a word too many", [...LOOPBACK, "now"], /now/],
  ];
  for (const [name, args, reason] of refused) {
    test(name, async () => {
      const { code, stdout, stderr } = await runCli(["serve", ...args]);

      assert.deepEqual({ code, stdout }, { code: 2, stdout: "" });
      assert.match(stderr, reason);
    });
  }
});

describe("a value is refused, and not echoed:", () => {
  const refused = [
    ["--public-url", "http://canary.example.test", /https/],
    ["--public-url", "canary.example.test", /absolute/],
    ["--public-url", "https://mcp.example.test/canary", /path/],
    ["--public-url", "https://mcp.example.test/?canary", /query/],
    ["--public-url", "https://me:canary@mcp.example.test", /password/],
    ["--issuer", "http://canary.example.test", /https/],
    ["--issuer", "canary.example.test", /absolute/],
    ["--issuer", "https://id.example.test/?canary", /query/],
    ["--issuer", "https://id.example.test/#canary", /fragment/],
    ["--issuer", "https://:canary@id.example.test", /password/],
    // These could match no token, and the metadata would publish them.
    ["--issuer", "https://canary@id.example.test", /--issuer/],
    ["--issuer", " https://canary.example.test", /--issuer/],
  ];
  for (const [flag, value, reason] of refused) {
    test(`${flag} "${value}"`, async (t) => {
      const mode = flag === "--issuer" ? [] : ["--anonymous"];

      const message = await refusalOf(t, [flag, value, ...mode]);

      assert.ok(message.includes(flag), message);
      assert.match(message, reason);
      assert.doesNotMatch(message, /canary/);
    });
  }
});

test("an empty --audience, as an unset variable gives, is refused", async (t) => {
  assert.match(await refusalOf(t, [...ISSUER, "--audience", ""]), /--audience/);
});

test("--ledger is refused without an issuer, or with a password, before it connects", async (t) => {
  let connections = 0;
  const database = createServer(() => connections++);
  const at = `127.0.0.1:${await listen(t, database)}/ledger`;

  const anonymous = await refusalOf(t, ["--ledger", `postgres://me@${at}`]);
  const exposed = await refusalOf(t, [...ISSUER, "--ledger", `postgres://me:canary@${at}`]);

  assert.match(anonymous, /--ledger needs --issuer/);
  assert.match(exposed, /PGPASSWORD/);
  assert.doesNotMatch(exposed, /canary/);
  assert.equal(connections, 0);
});

test("a port that is taken is named", async (t) => {
  const address = `127.0.0.1:${await listen(t, createServer())}`;

  const { code, stderr } = await runCli(["serve", "--listen", address]);

  assert.equal(code, 1);
  assert.ok(stderr.includes(`Cannot listen on ${address}`), stderr);
});

test("the help gives the default address", async () => {
  const { code, stdout } = await runCli(["serve", "--help"]);

  assert.equal(code, 0);
  assert.match(stdout, /default:\s+127\.0\.0\.1:8787/);
});

test("loopback is served anonymously, and start-up touches no disk and no Hub", async (t) => {
  const hub = await openHub(t);
  const server = await startServe(t, { hub });

  assert.equal(existsSync(server.stateDir), false);
  assert.deepEqual(hub.requests, []);
  assert.equal(server.audience, server.url);
  assert.equal(server.logs()[0].anonymous, true);
  assert.equal(succeeded(await server.call("search", {})).results.length, 1);
});

for (const url of [PUBLIC, `${PUBLIC}/api/mcp/`, "HTTPS://MCP.example.test:443/"]) {
  test(`--public-url ${url} names the endpoint`, async (t) => {
    const server = await startServe(t, { args: ["--public-url", url, "--anonymous"] });

    assert.equal(server.audience, `${PUBLIC}/api/mcp`);
  });
}

test("a public URL on loopback needs no --anonymous", async (t) => {
  const server = await startServe(t, { args: ["--public-url", "http://localhost:9000"] });

  assert.equal(server.audience, "http://localhost:9000/api/mcp");
});

test("RFPHUB_API_KEY is not read: even a placeholder draws no warning", async (t) => {
  const server = await startServe(t, { key: "<your key>" });

  assert.doesNotMatch(server.stderr(), /RFPHUB_API_KEY/);
});

test("neither the key nor a caller's credentials reach the Hub", async (t) => {
  const [hub, issuer] = [await openHub(t), await startIssuer(t)];
  const server = await startServe(t, { hub, issuer, key: KEY });
  const token = await issuer.token(server.audience, { sub: "canary" });
  const more = { token, headers: { cookie: "session=canary" } };

  succeeded(await server.call("search", {}, more));
  succeeded(await server.call("fetch", LISTING, more));

  assert.ok(hub.requests.length >= 2);
  for (const { method, url, headers } of hub.requests) {
    const sent = JSON.stringify([url, headers]);
    assert.deepEqual([method, headers.authorization], ["GET", undefined]);
    for (const secret of [KEY, token, "canary"]) assert.ok(!sent.includes(secret), sent);
  }
});
