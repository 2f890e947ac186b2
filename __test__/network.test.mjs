import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { describe, test } from "node:test";
import {
  failed,
  KEY,
  listen,
  makeCertificates,
  openHub,
  PROXIED_HOST,
  RECORD,
  rawSession,
  scratchDir,
  startProxy,
  succeeded,
} from "./support/index.mjs";

/** Only there does the trust store of the operating system follow `SSL_CERT_FILE`. */
const LINUX_ONLY = { skip: process.platform !== "linux" };

async function secureHub(t) {
  const { caFile, tls } = await makeCertificates(t);
  return { caFile, hub: await openHub(t, { tls }) };
}

/** Fetches `RECORD` from a server started with `options`. */
async function fetchWith(t, options) {
  return (await rawSession(t, options)).fetch(RECORD.id);
}

describe("quirk 19: certificates", () => {
  test("an unknown issuer is refused, with the innermost error and the remedy", async (t) => {
    const { hub } = await secureHub(t);

    const text = failed(await fetchWith(t, { hub }), "exec_failed");

    assert.match(text, /UnknownIssuer|not trusted/);
    assert.match(text, /NODE_EXTRA_CA_CERTS/);
    assert.deepEqual(hub.requests, []);
  });

  test("NODE_EXTRA_CA_CERTS is trusted", async (t) => {
    const { hub, caFile } = await secureHub(t);
    succeeded(await fetchWith(t, { hub, env: { NODE_EXTRA_CA_CERTS: caFile } }));
  });

  test("the system's store is trusted, also beside NODE_EXTRA_CA_CERTS", LINUX_ONLY, async (t) => {
    const { hub, caFile } = await secureHub(t);
    const other = await makeCertificates(t);

    for (const NODE_EXTRA_CA_CERTS of [undefined, other.caFile]) {
      succeeded(await fetchWith(t, { hub, env: { SSL_CERT_FILE: caFile, NODE_EXTRA_CA_CERTS } }));
    }
  });

  // Node only warns about such a file, so people have it set without knowing.
  test("a missing NODE_EXTRA_CA_CERTS file does not stop other trust", LINUX_ONLY, async (t) => {
    const { hub, caFile } = await secureHub(t);
    const env = { SSL_CERT_FILE: caFile, NODE_EXTRA_CA_CERTS: join(scratchDir(t), "gone.pem") };

    succeeded(await fetchWith(t, { hub, env }));
  });

  test("a machine with no system certificates can still work", LINUX_ONLY, async (t) => {
    const bare = { SSL_CERT_DIR: scratchDir(t), SSL_CERT_FILE: join(scratchDir(t), "none.pem") };
    writeFileSync(bare.SSL_CERT_FILE, "");
    const { hub, caFile } = await secureHub(t);

    succeeded(await fetchWith(t, { hub, env: { ...bare, NODE_EXTRA_CA_CERTS: caFile } }));
    succeeded(await fetchWith(t, { hub: await openHub(t), env: bare }));
  });
});

describe("quirk 19: proxies", () => {
  /** A Hub that only `proxy` leads to; `options` start a server that names it in `variable`. */
  async function proxiedHub(t, { variable = "HTTPS_PROXY", host = PROXIED_HOST } = {}) {
    const { hub, caFile } = await secureHub(t);
    const proxy = await startProxy(t, hub);
    const env = { NODE_EXTRA_CA_CERTS: caFile, [variable]: proxy.url };
    return { hub, proxy, options: { origin: `https://${host}`, env } };
  }

  for (const variable of ["HTTPS_PROXY", "https_proxy", "ALL_PROXY"]) {
    test(`${variable} carries a tunnel that the proxy cannot read`, async (t) => {
      const { proxy, options } = await proxiedHub(t, { variable });

      succeeded(await fetchWith(t, { ...options, key: KEY }));

      assert.deepEqual(proxy.requests, [`CONNECT ${PROXIED_HOST}:443`]);
      assert.doesNotMatch(proxy.visible(), /rfph_|opportunities/);
    });
  }

  test("the host's letter case and the default port do not reach the links", async (t) => {
    const { options } = await proxiedHub(t, { host: `${PROXIED_HOST.toUpperCase()}:443` });

    const { links } = succeeded(await fetchWith(t, options));

    assert.ok(links.apply.startsWith(`https://${PROXIED_HOST}/v1/r/`), links.apply);
  });

  test("a certificate for another host is refused", async (t) => {
    const { hub, options } = await proxiedHub(t, { host: "other.example.test" });

    assert.match(failed(await fetchWith(t, options), "exec_failed"), /certificate/);

    assert.deepEqual(hub.requests, []);
  });

  test("a proxy's password stays out of errors", async (t) => {
    const { hub, proxy, options } = await proxiedHub(t);
    options.env.HTTPS_PROXY = proxy.url.replace("//", "//someone:canary@");
    await hub.close();
    const session = await rawSession(t, options);

    const text = failed(await session.fetch(RECORD.id), "exec_failed");

    await session.close();
    assert.doesNotMatch(text + session.stderr(), /canary/);
  });

  // A key may travel in plain http to loopback alone, so a proxy there would see it.
  test("loopback never goes through a proxy", async (t) => {
    const plain = await openHub(t);
    const { hub: secure, caFile } = await secureHub(t);
    const proxy = await startProxy(t, secure);
    const env = { NODE_EXTRA_CA_CERTS: caFile };
    for (const name of ["HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"]) env[name] = proxy.url;

    const byName = plain.origin.replace("127.0.0.1", "localhost");
    for (const origin of [plain.origin, byName, secure.origin]) {
      succeeded(await fetchWith(t, { origin, env, key: KEY }));
    }

    assert.deepEqual(proxy.requests, []);
  });

  // 0.0.0.0 is no loopback address, so it is proxied; yet Linux connects it to the listener below,
  // so going direct neither leaves the machine nor looks up a name.
  test("NO_PROXY sends the hosts it names direct", LINUX_ONLY, async (t) => {
    let direct = 0;
    const server = createServer((socket) => {
      direct += 1;
      socket.destroy();
    });
    const host = `0.0.0.0:${await listen(t, server)}`;
    const { proxy, options } = await proxiedHub(t, { host });

    await fetchWith(t, options);
    assert.deepEqual([proxy.requests.length, direct], [1, 0]);

    await fetchWith(t, { ...options, env: { ...options.env, NO_PROXY: "0.0.0.0" } });
    assert.deepEqual([proxy.requests.length, direct], [1, 1]);
  });
});
