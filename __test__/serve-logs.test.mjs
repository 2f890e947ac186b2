import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { after, describe, test } from "node:test";
import { startIssuer, startServe } from "./remote/index.mjs";
import { failed, failFetch, openHub, RECORD, succeeded, until } from "./support/index.mjs";

const requestsOf = (server) => server.logs().filter((line) => line.event === "request");

/** The line that `action` adds to the log, without what varies. */
async function lineOf(server, action) {
  const before = requestsOf(server).length;
  await action();
  await until(() => requestsOf(server).length > before, "a log line");
  const { at, durationMs, event: _, ...line } = requestsOf(server)[before];
  assert.match(at, /^\d{4}-\d\d-\d\dT[\d:.]+Z$/);
  assert.equal(typeof durationMs, "number");
  return line;
}

test("a line gives the status, address, pseudonym, operation and code", async (t) => {
  const issuer = await startIssuer(t);
  const server = await startServe(t, { hub: await openHub(t), issuer });
  const token = await issuer.token(server.audience, { sub: "ada@example.test" });
  const account = createHash("sha256").update("ada@example.test").digest("hex").slice(0, 12);
  const usual = { status: 200, address: "127.0.0.1", account };
  const logged = (...call) => lineOf(server, () => server.call(...call));

  assert.deepEqual(await logged("search", {}, { token }), {
    ...usual,
    operation: "opportunity.search",
  });
  assert.deepEqual(await logged("fetch", { id: "rfphub://opportunities/a:b" }, { token }), {
    ...usual,
    operation: "opportunity.get",
    code: "not_found",
  });
  assert.deepEqual(await logged("search", {}), { status: 401, address: "127.0.0.1" });
});

test("nothing that a caller sent is logged, and every line is JSON on stderr", async (t) => {
  const issuer = await startIssuer(t);
  const server = await startServe(t, { hub: await openHub(t), issuer });
  const token = await issuer.token(server.audience, { sub: "canary" });
  const misdirected = await issuer.token("canary", {}, { header: { kid: "canary" } });
  const headers = { "user-agent": "canary", "x-forwarded-for": "canary" };

  await fetch(`${server.origin}/healthz`);
  succeeded(await server.call("search", { query: "canary" }, { token, headers }));
  failed(await server.call("search", { canary: 1 }, { token }), "invalid_arguments");
  await server.call("search", { operation: "canary" }, { token });
  await server.call("fetch", { id: "rfphub://opportunities/a:canary" }, { token });
  await server.call("canary", {}, { token });
  await server.call("search", {}, { token: misdirected });
  await server.call("search", {}, { token, headers: { origin: "https://canary.test" } });
  await fetch(`${server.origin}/canary?access_token=${token}`);
  await until(() => requestsOf(server).at(-1)?.status === 404, "the last line");

  assert.equal(requestsOf(server).length, 8, "a line for each but the health check");
  assert.doesNotMatch(server.stderr(), /canary/);
  for (const part of token.split(".")) assert.ok(!server.stderr().includes(part));
  assert.equal(server.stderr().trimEnd().split("\n").length, server.logs().length);
  assert.equal(server.stdout(), "");
});

test("a call whose client hangs up is logged too", async (t) => {
  const hub = await openHub(t);
  const server = await startServe(t, { hub });
  const leaving = new AbortController();
  failFetch(hub, (_request, _response, serve) => {
    leaving.abort();
    setTimeout(serve, 200);
  });
  const params = { name: "fetch", arguments: { id: `rfphub://opportunities/${RECORD.id}` } };

  const call = fetch(server.url, {
    method: "POST",
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
    signal: leaving.signal,
  });

  await assert.rejects(call, { name: "AbortError" });
  await until(() => requestsOf(server).length === 1, "a log line");
});

const file = { after };
const trusting = (...proxies) =>
  startServe(file, { args: proxies.flatMap((proxy) => ["--trusted-proxy", proxy]) });
const servers = {
  "no proxy": await trusting(),
  "another proxy": await trusting("10.0.0.0/8"),
  "this proxy": await trusting("127.0.0.1", "10.0.0.0/8"),
};

describe("X-Forwarded-For", () => {
  const cases = [
    ["no proxy", "203.0.113.7", "127.0.0.1"],
    ["another proxy", "203.0.113.7, 10.0.0.1", "127.0.0.1"],
    ["this proxy", "203.0.113.7", "203.0.113.7"],
    ["this proxy", "198.51.100.1, 203.0.113.7", "203.0.113.7"],
    ["this proxy", "198.51.100.1, 203.0.113.7, 10.1.2.3", "203.0.113.7"],
    ["this proxy", "203.0.113.7, ::ffff:10.1.2.3", "203.0.113.7"],
    ["this proxy", "203.0.113.7:4711", "203.0.113.7"],
    ["this proxy", "[2001:db8::1]:4711", "2001:db8::1"],
    ["this proxy", "198.51.100.1, unknown", "127.0.0.1"],
    ["this proxy", "", "127.0.0.1"],
  ];
  for (const [trusted, forwarded, address] of cases) {
    test(`trusting ${trusted}, "${forwarded}" is ${address}`, async () => {
      const server = servers[trusted];
      const headers = { "x-forwarded-for": forwarded, "x-real-ip": "192.0.2.9" };

      const line = await lineOf(server, () => fetch(server.url, { headers }));

      assert.equal(line.address, address);
    });
  }
});
