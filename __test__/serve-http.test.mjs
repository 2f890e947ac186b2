import assert from "node:assert/strict";
import { once } from "node:events";
import { request } from "node:http";
import { connect } from "node:net";
import { after, describe, test } from "node:test";
import { startIssuer, startServe } from "./remote/index.mjs";
import {
  defer,
  failFetch,
  openHub,
  POSIX_ONLY,
  RECORD,
  succeeded,
  until,
  within,
} from "./support/index.mjs";

const PING = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" });
const MCP = { "content-type": "application/json", accept: "application/json, text/event-stream" };
const LARGEST_BODY = 64 * 1024;

/** Unlike `fetch`, lets a test choose Host. A `body` of `null` is announced and never sent. */
async function send(server, { method = "POST", path = "/api/mcp", headers, body = PING } = {}) {
  const sent = request(server.origin, { method, path, headers: { ...MCP, ...headers } });
  sent.on("error", () => {});
  if (body === null) sent.flushHeaders();
  else sent.end(method === "POST" ? body : undefined);
  const [reply] = await within(once(sent, "response"), "a reply");
  const text = Buffer.concat(await reply.toArray()).toString();
  sent.destroy();
  return { status: reply.statusCode, headers: reply.headers, text };
}

const file = { after };
const local = await startServe(file);
const published = await startServe(file, {
  args: ["--public-url", "https://mcp.example.test", "--anonymous"],
});

describe("Host and Origin", () => {
  const cases = [
    [local, "host", "localhost:1234", 200],
    [local, "host", "[::1]:1234", 200],
    [local, "host", "mcp.example.test", 403],
    [local, "host", "localhost.example.test", 403],
    [local, "host", "192.0.2.1", 403],
    [local, "host", "example.test@localhost", 403],
    [local, "host", "localhost/example.test", 403],
    [local, "origin", "http://localhost:6274", 200],
    [local, "origin", "https://example.test", 403],
    [local, "origin", "http://localhost.example.test", 403],
    [local, "origin", "null", 403],
    [local, "origin", ["http://localhost", "https://example.test"], 403],
    [published, "host", "MCP.example.test:443", 200],
    [published, "host", "127.0.0.1", 200],
    [published, "host", "a.mcp.example.test", 403],
    [published, "origin", "https://mcp.example.test", 200],
    [published, "origin", "http://mcp.example.test", 403],
    [published, "origin", "https://mcp.example.test:8443", 403],
    [published, "origin", "http://localhost", 403],
  ];
  for (const [server, name, value, status] of cases) {
    const where = server === local ? "on loopback" : "with a public URL";
    test(`${where}, ${name} ${value} is ${status}`, async () => {
      const reply = await send(server, { headers: { [name]: value } });

      assert.equal(reply.status, status);
      if (status === 403) assert.equal(JSON.parse(reply.text).error, "forbidden");
    });
  }

  test("are checked before the token", async (t) => {
    const server = await startServe(t, { issuer: await startIssuer(t) });

    assert.equal((await send(server, { headers: { origin: "https://example.test" } })).status, 403);
  });
});

test("/healthz needs no token, no issuer and no known Host", async (t) => {
  const issuer = await startIssuer(t);
  const server = await startServe(t, { issuer });
  const probe = { path: "/healthz", headers: { host: "pod.example.test" } };

  const got = await send(server, { ...probe, method: "GET" });
  const head = await send(server, { ...probe, method: "HEAD" });

  assert.deepEqual([got.status, JSON.parse(got.text)], [200, { status: "ok" }]);
  assert.deepEqual([head.status, head.text], [200, ""]);
  assert.deepEqual(issuer.requests, []);
});

test("another path is 404, as is the metadata of a server without sign-in", async () => {
  for (const path of ["/", "/mcp", "/api/mcp/more", "/.well-known/oauth-protected-resource"]) {
    const { status, text } = await send(local, { method: "GET", path });

    assert.equal(status, 404, path);
    assert.match(text, /\/api\/mcp/);
  }
});

test("another method is 405", async () => {
  for (const method of ["GET", "DELETE", "PUT", "OPTIONS"]) {
    const { status, headers } = await send(local, { method });

    assert.deepEqual([status, headers.allow], [405, "POST"], method);
  }
});

test("a reply is JSON, has no session, and may not be cached", async () => {
  const { headers, text } = await send(local);

  assert.deepEqual(JSON.parse(text), { jsonrpc: "2.0", id: 1, result: {} });
  assert.match(headers["content-type"], /^application\/json/);
  assert.equal(headers["cache-control"], "no-store");
  assert.equal(headers["mcp-session-id"], undefined);
});

describe("a request", () => {
  const notification = JSON.stringify({ jsonrpc: "2.0", method: "notifications/initialized" });
  const chunked = { "transfer-encoding": "chunked" };
  const announced = { "content-length": LARGEST_BODY + 1 };
  const cases = [
    ["that is a notification", { body: notification }, 202],
    ["that is not JSON", { body: "{" }, 400],
    ["that is a batch", { body: `[${PING}]` }, 400],
    ["of an unknown version", { headers: { "mcp-protocol-version": "1999-01-01" } }, 400],
    ["of another type", { headers: { "content-type": "text/plain" } }, 415],
    ["that accepts only HTML", { headers: { accept: "text/html" } }, 406],
    ["of 64 KiB", { body: PING.padEnd(LARGEST_BODY) }, 200],
    ["of 64 KiB in chunks", { body: PING.padEnd(LARGEST_BODY), headers: chunked }, 200],
    ["that announces a byte more", { body: null, headers: announced }, 413],
    ["of a byte more in chunks", { body: PING.padEnd(LARGEST_BODY + 1), headers: chunked }, 413],
    ["with 30 KiB of headers", { headers: { padding: "x".repeat(30 * 1024) } }, 200],
  ];
  for (const [name, options, status] of cases) {
    test(`${name} is ${status}`, async () => {
      assert.equal((await send(local, options)).status, status);
    });
  }

  test("with 128 KiB of headers is refused", async () => {
    const headers = { padding: "x".repeat(128 * 1024) };

    // Closing on unread input resets the connection, which may overtake the reply.
    const { status, code } = await send(local, { headers }).catch((error) => error);

    assert.match(String(status ?? code), /^(431|ECONNRESET|ECONNABORTED|EPIPE)$/);
    assert.equal((await send(local)).status, 200);
  });
});

describe("a signal", POSIX_ONLY, () => {
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) {
    test(`${signal} closes idle connections, lets a call finish, and exits 0`, async (t) => {
      const hub = await openHub(t);
      const server = await startServe(t, { hub });
      const idle = connect(Number(new URL(server.origin).port), "127.0.0.1");
      defer(t, () => idle.destroy());
      idle.on("error", () => {}).write("GET /healthz HTTP/1.1\r\nhost: localhost\r\n\r\n");
      await once(idle, "data");
      let release;
      failFetch(hub, (_request, _response, serve) => {
        release = serve;
      });
      const call = server.call("fetch", { id: `rfphub://opportunities/${RECORD.id}` });
      await until(() => release, "the call to reach the Hub", 45_000);

      server.child.kill(signal);
      await until(() => idle.resume().destroyed, "the idle connection to close");
      release();

      assert.equal(succeeded(await call).title, RECORD.title);
      assert.deepEqual(await within(server.exited, "the exit"), { code: 0, signal: null });
      assert.equal(server.logs().at(-1).event, "stopped");
    });
  }
});

test("the end of standard input does not stop it", async (t) => {
  const server = await startServe(t);

  await new Promise((resolve) => server.child.stdin.end(resolve));

  assert.equal((await send(server)).status, 200);
});
