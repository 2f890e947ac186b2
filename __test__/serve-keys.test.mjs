import assert from "node:assert/strict";
import { createServer } from "node:http";
import { connect } from "node:net";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { signingKey, startIssuer, startServe } from "./remote/index.mjs";
import { listen, until } from "./support/index.mjs";

const USAGE = { id: "rfphub://account/usage" };
const OAUTH = "/.well-known/oauth-authorization-server";
const OPENID = "/.well-known/openid-configuration";

/** A server of `issuer`, and the replies to tokens that `signer` makes with `token`'s options. */
async function serveFor(t, issuer, signer = issuer) {
  const server = await startServe(t, { issuer });
  const token = (options) => signer.token(server.audience, { iss: issuer.url }, options);
  const reply = async (options) => server.post("fetch", USAGE, { token: await token(options) });
  return { server, token, reply, status: async (options) => (await reply(options)).status };
}

async function usual(t, options) {
  const issuer = await startIssuer(t, options);
  const fetches = () => issuer.requests.filter((path) => path === "/keys").length;
  return { issuer, fetches, ...(await serveFor(t, issuer)) };
}

/** An issuer at `tenant` that serves `routes`: a path gives JSON, or a function of the response. */
async function custom(t, tenant = "") {
  const signer = await startIssuer(t);
  const routes = { "/keys": { keys: [signer.keys[0].jwk] } };
  const site = createServer(({ url }, response) => {
    if (typeof routes[url] === "function") routes[url](response);
    else response.writeHead(routes[url] ? 200 : 404).end(JSON.stringify(routes[url] ?? {}));
  });
  const origin = `http://127.0.0.1:${await listen(t, site)}`;
  const metadata = { issuer: origin + tenant, jwks_uri: `${origin}/keys` };
  return { routes, metadata, ...(await serveFor(t, { url: metadata.issuer }, signer)) };
}

for (const alg of ["RS256", "PS256", "ES384", "EdDSA"]) {
  test(`${alg} is accepted`, async (t) => {
    assert.equal(await (await usual(t, { alg })).status(), 200);
  });
}

test("keys are fetched at first use, once for all who wait, and then cached", async (t) => {
  const { issuer, status } = await usual(t);
  assert.deepEqual(issuer.requests, []);

  const statuses = await Promise.all(Array.from({ length: 10 }, () => status()));

  assert.deepEqual([...new Set(statuses), await status()], [200, 200]);
  assert.deepEqual(issuer.requests, [OAUTH, "/keys"]);
});

test("a rotation is noticed at once, and a withdrawn key stops working", async (t) => {
  const { issuer, status, fetches } = await usual(t);
  const [withdrawn, kept] = [issuer.keys[0], await signingKey("kept")];
  issuer.keys.push(kept);
  assert.equal(await status(), 200);

  issuer.keys = [await signingKey("new"), kept];

  assert.equal(await status(), 200);
  assert.equal(await status({ key: kept }), 200);
  assert.equal(await status({ key: withdrawn }), 401);
  assert.equal(fetches(), 2);
});

test("a rotation is noticed when tokens name no key", async (t) => {
  const { issuer, status } = await usual(t);
  const unnamed = { header: { kid: undefined } };
  assert.equal(await status(unnamed), 200);

  issuer.keys = [await signingKey("new")];

  assert.equal(await status(unnamed), 200);
});

test("without a key id, each key is tried, and the telling reason is kept", async (t) => {
  const { issuer, server, status } = await usual(t);
  issuer.keys.push(await signingKey("second"), await signingKey("third"));
  const options = { key: issuer.keys[1], header: { kid: undefined } };
  const token = await issuer.token(server.audience, { exp: 1 }, options);

  assert.equal(await status(options), 200);
  assert.match(await (await server.post("fetch", USAGE, { token })).text(), /has expired/);
});

test("unknown key ids cause one refetch between them", async (t) => {
  const { reply, status, fetches } = await usual(t);
  const unknown = (number) => ({ header: { kid: `unknown-${number}` } });
  assert.equal(await status(), 200);

  const statuses = await Promise.all([1, 2, 3, 4, 5].map((number) => status(unknown(number))));
  // Longer than the pause that applies while there are no keys.
  await sleep(2200);
  const later = await reply(unknown(6));

  assert.deepEqual([...new Set(statuses), later.status], [401, 401]);
  assert.match(await later.text(), /a key that the issuer does not publish/);
  assert.equal(fetches(), 2);
});

test("an unknown key id in the very first token costs one fetch", async (t) => {
  const { status, fetches } = await usual(t);

  assert.deepEqual([await status({ header: { kid: "unknown" } }), fetches()], [401, 1]);
});

test("a key serves only its stated use and algorithm, and an odd one spoils none", async (t) => {
  const { issuer, status } = await usual(t);
  const listed = async (kid, stated) => {
    const key = await signingKey(kid);
    issuer.keys.push({ ...key, jwk: { ...key.jwk, ...stated } });
    return { key };
  };
  issuer.keys.unshift({ jwk: { kty: "future", kid: "odd" } });
  const bare = await listed("bare", { use: undefined, alg: undefined });
  const encrypting = await listed("encrypting", { use: "enc" });
  const other = await listed("other", { alg: "ES384" });

  assert.deepEqual(
    [await status(bare), await status(encrypting), await status(other)],
    [200, 401, 401],
  );
});

describe("an unreachable issuer", () => {
  test("is 503 with no challenge, is not flooded, and is tried again", async (t) => {
    const { issuer, server, reply, status } = await usual(t);
    issuer.isDown = true;

    const refused = await reply();
    for (let count = 0; count < 10; count++) assert.equal(await status(), 503);

    assert.equal(refused.status, 503);
    assert.equal(refused.headers.get("www-authenticate"), null);
    assert.match(refused.headers.get("retry-after"), /^\d+$/);
    assert.equal((await refused.json()).error, "temporarily_unavailable");
    assert.ok(issuer.requests.length < 11);
    await until(() => server.logs().some(({ event }) => event === "issuer_failed"), "the log");

    issuer.isDown = false;
    await sleep(2100);
    assert.equal(await status(), 200);
  });

  test("leaves cached keys working, and makes only an unknown key 503", async (t) => {
    const { issuer, status } = await usual(t);
    const unknown = { key: await signingKey("new") };
    assert.equal(await status(), 200);

    issuer.isDown = true;

    assert.deepEqual([await status(unknown), await status(unknown)], [503, 503]);
    assert.equal(await status(), 200);
    assert.equal(issuer.requests.length, 3);
  });
});

test("a client that hangs up during a refetch does not lock the new key out", async (t) => {
  const { routes, metadata, server, token, status } = await custom(t);
  routes[OAUTH] = metadata;
  assert.equal(await status(), 200);
  const key = await signingKey("new");
  const socket = connect(Number(new URL(server.origin).port), "127.0.0.1").resume();
  routes["/keys"] = (response) => {
    routes["/keys"] = { keys: [key.jwk] };
    socket.end().on("close", () => response.end(JSON.stringify(routes["/keys"])));
  };

  const authorization = `authorization: Bearer ${await token({ key })}`;
  socket.write(`GET /api/mcp HTTP/1.1\r\nhost: localhost\r\n${authorization}\r\n\r\n`);
  await until(() => socket.destroyed, "the connection to close", 45_000);

  assert.equal(await status({ key }), 200);
});

describe("discovery", () => {
  const found = [
    ["", OPENID],
    ["/", OAUTH],
    ["/realm", `${OAUTH}/realm`],
    ["/realm", `${OPENID}/realm`],
    ["/realm/", `/realm${OPENID}`],
  ];
  for (const [tenant, path] of found) {
    test(`finds the issuer at "${tenant}" through ${path}`, async (t) => {
      const { routes, metadata, status } = await custom(t, tenant);
      routes[path] = metadata;

      assert.equal(await status(), 200);
    });
  }

  test("passes over metadata that names no keys", async (t) => {
    const { routes, metadata, status } = await custom(t);
    Object.assign(routes, { [OAUTH]: { issuer: metadata.issuer }, [OPENID]: metadata });

    assert.equal(await status(), 200);
  });

  // The same server, under a spelling that the rule for plain http does not know.
  const inClearText = (url) => url.replace("127.0.0.1", "[::ffff:127.0.0.1]");
  const failing = (body) => (response) => response.writeHead(500).end(JSON.stringify(body));
  const unusable = [
    ["another issuer's metadata", (good) => ({ ...good, issuer: `${good.issuer}/` }), /exactly/],
    ["metadata in an error reply", failing, /no metadata/],
    ["keys in clear text", (good) => ({ ...good, jwks_uri: inClearText(good.jwks_uri) }), /https/],
    ["a missing key set", (good) => ({ ...good, jwks_uri: `${good.issuer}/gone` }), /no key set/],
  ];
  for (const [name, spoil, cause] of unusable) {
    test(`refuses ${name} with 503, and logs why`, async (t) => {
      const { routes, metadata, server, status } = await custom(t);
      routes[OAUTH] = spoil(metadata);
      const failure = () => server.logs().find(({ event }) => event === "issuer_failed");

      assert.equal(await status(), 503);
      await until(failure, "the log");
      assert.match(failure().cause, cause);
    });
  }
});
