import assert from "node:assert/strict";
import { once } from "node:events";
import { connect } from "node:net";
import { after, describe, test } from "node:test";
import { SignJWT } from "jose";
import { postCall, SCOPES, signingKey, startIssuer, startServe } from "./remote/index.mjs";
import { openHub, RECORD, succeeded } from "./support/index.mjs";

const PUBLIC = "https://mcp.example.test";
const METADATA = "/.well-known/oauth-protected-resource";
const USAGE = { id: "rfphub://account/usage" };
const [OPPORTUNITIES, ORGANIZATIONS, ACCOUNT] = SCOPES;

const file = { after };
const issuer = await startIssuer(file);
const hub = await openHub(file);
const server = await startServe(file, { hub, issuer, args: ["--public-url", PUBLIC] });

const inSeconds = (seconds) => Math.floor(Date.now() / 1000) + seconds;
const token = (claims, options) => issuer.token(server.audience, claims, options);
const typed = (typ) => token({}, { header: { typ } });
const read = (token, headers) => server.post("fetch", USAGE, { token, headers });
const encoded = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");
const claimsOf = (jwt) => JSON.parse(Buffer.from(jwt.split(".")[1], "base64url"));

/** Asserts a well-formed challenge that points to the metadata, and gives its other parameters. */
function challengeOf(reply, status) {
  assert.equal(reply.status, status);
  const header = reply.headers.get("www-authenticate");
  assert.match(header, /^Bearer \w+="[^"\\]*"(, \w+="[^"\\]*")*$/);
  const pairs = [...header.matchAll(/(\w+)="([^"]*)"/g)].map((match) => match.slice(1));
  const { resource_metadata, ...others } = Object.fromEntries(pairs);
  assert.equal(resource_metadata, `${PUBLIC}${METADATA}/api/mcp`);
  return others;
}

test("the metadata is at both well-known paths, for GET alone", async () => {
  for (const path of [METADATA, `${METADATA}/api/mcp`]) {
    assert.deepEqual(await (await fetch(server.origin + path)).json(), {
      resource: `${PUBLIC}/api/mcp`,
      resource_name: "RFP Hub",
      authorization_servers: [issuer.url],
      scopes_supported: SCOPES,
      bearer_methods_supported: ["header"],
    });
  }
  assert.equal((await fetch(`${server.origin}${METADATA}/other`)).status, 404);
  assert.equal((await fetch(server.origin + METADATA, { method: "POST" })).status, 405);
});

test("without a bearer token in the header, 401 names the scopes and no error", async () => {
  const replies = [
    await read(),
    await fetch(server.url),
    await read(undefined, { authorization: `Basic ${await token()}` }),
    await postCall(`${server.url}?access_token=${await token()}`, "fetch", USAGE),
  ];

  for (const reply of replies) {
    assert.deepEqual(challengeOf(reply, 401), { scope: SCOPES.join(" ") });
  }
});

test("a malformed header is 400", async () => {
  for (const authorization of ["Bearer", `Bearer ${await token()} more`, "Bearer é"]) {
    const { error } = challengeOf(await read(undefined, { authorization }), 400);

    assert.equal(error, "invalid_request");
  }
});

test("two Authorization headers are 400", async (t) => {
  const socket = connect(Number(new URL(server.origin).port), "127.0.0.1");
  t.after(() => socket.destroy());
  const line = `authorization: Bearer ${await token()}\r\n`;

  socket.write(`GET /api/mcp HTTP/1.1\r\nhost: localhost\r\n${line}${line}\r\n`);

  assert.match(String(await once(socket, "data")), /^HTTP\/1.1 400 /);
});

test("the scheme's letter case makes no difference", async () => {
  assert.equal((await read(undefined, { authorization: `bEARER  ${await token()}` })).status, 200);
});

describe("a token is accepted", () => {
  const cases = [
    ["with several audiences", () => token({ aud: ["other", server.audience] })],
    ["from a clock 5 s ahead", () => token({ nbf: inSeconds(5) })],
    ["with a subject of 255 bytes", () => token({ sub: "s".repeat(255) })],
    ["with a subject of one", () => token({ sub: "s" })],
    ["with scp as a list", () => token({ scope: undefined, scp: SCOPES })],
    ["with scp as a string", () => token({ scope: undefined, scp: SCOPES.join(" ") })],
    ["without a key id", () => token({}, { header: { kid: undefined } })],
    ...["application/at+JWT", "JWT", "Bearer", undefined].map((typ) => [
      `with the type ${typ}`,
      () => typed(typ),
    ]),
  ];
  for (const [name, make] of cases) {
    test(name, async () => {
      const reply = await read(await make());

      assert.equal(reply.status, 200);
      succeeded((await reply.json()).result);
    });
  }
});

describe("a token is refused", () => {
  const unsigned = async () => `${encoded({ alg: "none" })}.${encoded(claimsOf(await token()))}.`;
  const altered = async () => {
    const jwt = await token();
    return jwt.replace(jwt.split(".")[1], encoded({ ...claimsOf(jwt), sub: "another" }));
  };
  const symmetric = (alg) => async () =>
    new SignJWT(claimsOf(await token()))
      .setProtectedHeader({ alg, kid: "first" })
      .sign(Buffer.from(JSON.stringify(issuer.keys[0].jwk)));
  const critical = async () =>
    new SignJWT(claimsOf(await token()))
      .setProtectedHeader({ alg: "ES256", kid: "first", crit: ["bound"], bound: "yes" })
      .sign(issuer.keys[0].privateKey, { crit: { bound: true } });
  const cases = [
    ["6 s after it expired", () => token({ exp: inSeconds(-6) }), /has expired/],
    ["before it is valid", () => token({ nbf: inSeconds(55) }), /not valid yet/],
    ["for another audience", () => token({ aud: "https://other.test/api/mcp" }), /audience/],
    ["for the origin alone", () => token({ aud: PUBLIC }), /audience/],
    ["for the address behind the proxy", () => token({ aud: server.url }), /audience/],
    ["for no audience", () => token({ aud: [] }), /audience/],
    ["from another issuer", () => token({ iss: "https://other.test" }), /another issuer/],
    ["from the issuer with a slash", () => token({ iss: `${issuer.url}/` }), /another issuer/],
    ["from a list of issuers", () => token({ iss: ["other", issuer.url] }), /iss/],
    ...["exp", "iss", "aud", "sub"].map((claim) => [
      `without ${claim}`,
      () => token({ [claim]: undefined }),
      /lacks/,
    ]),
    ["with an empty subject", () => token({ sub: "" }), /subject/],
    ["with a subject of 256 bytes", () => token({ sub: "s".repeat(256) }), /subject/],
    ["with NUL in its subject", () => token({ sub: "a\0b" }), /subject/],
    ["when bound to a key", () => token({ cnf: { jkt: "thumbprint" } }), /bound to a key/],
    ["of another type", () => typed("logout+jwt"), /not an access token/],
    ["with a critical header that is not understood", critical, /./],
    ["when opaque", () => "opaque", /not a signed JWT/],
    ["when unsigned", unsigned, /not a signed JWT/],
    ["without its signature", async () => (await token()).replace(/[^.]+$/, ""), /sign/],
    ["when altered", altered, /signature/],
    ["from another key", async () => token({}, { key: await signingKey("first") }), /signature/],
    ...["HS256", "HS384", "HS512"].map((alg) => [`with ${alg}`, symmetric(alg), /asymmetric/]),
  ];
  for (const [name, make, reason] of cases) {
    test(name, async () => {
      const reply = await read(await make());

      const { error, error_description, scope } = challengeOf(reply, 401);
      assert.deepEqual([error, scope], ["invalid_token", SCOPES.join(" ")]);
      assert.match(error_description, reason);
      assert.deepEqual(await reply.json(), { error, error_description });
    });
  }
});

describe("a scope belongs to an operation:", () => {
  const searching = (scope) => (operation) => [operation, scope, "search", { operation }];
  const fetching = (path, scope) => [path, scope, "fetch", { id: `rfphub://${path}` }];
  const cases = [
    ...["opportunity.search", "event.search", "opportunity.query"].map(searching(OPPORTUNITIES)),
    ...["search", "resolve", "query"]
      .map((verb) => `organization.${verb}`)
      .map(searching(ORGANIZATIONS)),
    fetching(`opportunities/${RECORD.id}`, OPPORTUNITIES),
    fetching("organizations/example-org", ORGANIZATIONS),
    fetching("account/usage", ACCOUNT),
    fetching("account/credits", ACCOUNT),
  ];
  for (const [name, scope, tool, args] of cases) {
    test(`${name} needs ${scope}`, async () => {
      const post = async (scope) => server.post(tool, args, { token: await token({ scope }) });
      const others = SCOPES.filter((other) => other !== scope).join(" ");

      const lacking = challengeOf(await post(others), 403);
      const bare = challengeOf(await post(undefined), 403);

      assert.deepEqual([lacking.error, lacking.scope], ["insufficient_scope", SCOPES.join(" ")]);
      assert.equal(bare.scope, scope);
      assert.equal((await post(scope)).status, 200);
    });
  }

  test("a scope that only resembles it does not do", async () => {
    challengeOf(await read(await token({ scope: "account account:reader ACCOUNT:READ *" })), 403);
  });
});

test("--audience replaces the endpoint's URL", async (t) => {
  const named = await startServe(t, { issuer, args: ["--audience", "rfphub"] });
  const statusFor = async (aud) =>
    (await named.post("fetch", USAGE, { token: await issuer.token(aud) })).status;

  assert.deepEqual([await statusFor("rfphub"), await statusFor(named.audience)], [200, 401]);
});
