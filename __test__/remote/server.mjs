// The remote server, and the ways to call it.
import { CLIENT_INFO, defer, STATELESS_VERSION, start, until } from "../support/index.mjs";

/**
 * Starts `serve` on a free loopback port. Takes `invocation`'s options; `args` follow `serve`, and
 * `issuer` is one from `startIssuer`. `url` is the endpoint as reached here, and `audience` is the
 * endpoint as the server names it.
 */
export async function startServe(t, { args = [], issuer, ...options } = {}) {
  const signIn = issuer ? ["--issuer", issuer.url] : [];
  const run = await start(t, {
    ...options,
    args: ["serve", "--listen", "127.0.0.1:0", ...signIn, ...args],
  });
  const logs = () =>
    run
      .stderr()
      .split("\n")
      .filter((line) => line.startsWith("{") && line.endsWith("}"))
      .map((line) => JSON.parse(line));
  const listening = () => logs().find((line) => line.event === "listening");
  await until(() => listening() || run.child.exitCode !== null, "serve to listen", 45_000);
  if (!listening()) throw new Error(`serve did not start: ${run.stderr()}`);

  const origin = `http://127.0.0.1:${listening().address.split(":").at(-1)}`;
  const url = `${origin}/api/mcp`;
  return {
    ...run,
    origin,
    url,
    audience: listening().url,
    logs,
    post: (name, args, more) => postCall(url, name, args, more),
    /** A tool's result, by one bare POST. */
    call: async (name, args, more) => (await (await postCall(url, name, args, more)).json()).result,
  };
}

/** One `tools/call`, with no handshake, as a stateless server allows. Gives the HTTP response. */
export function postCall(url, name, args, { token, headers } = {}) {
  const params = { name, arguments: args };
  return fetch(url, {
    method: "POST",
    headers: {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      "mcp-protocol-version": "2025-11-25",
      ...(token && { authorization: `Bearer ${token}` }),
      ...headers,
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
  });
}

/** The tools as they are on the wire, before a client library drops or adds anything. */
export async function remoteTools(url) {
  const listed = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" }),
  });
  return (await listed.json()).result.tools;
}

async function version1() {
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const http = await import("@modelcontextprotocol/sdk/client/streamableHttp.js");
  return [new Client(CLIENT_INFO), http.StreamableHTTPClientTransport];
}

async function version2(mode) {
  const { Client, StreamableHTTPClientTransport } = await import("@modelcontextprotocol/client");
  return [new Client(CLIENT_INFO, { versionNegotiation: { mode } }), StreamableHTTPClientTransport];
}

const clients = {
  sdk: version1,
  legacy: () => version2("legacy"),
  stateless: () => version2({ pin: STATELESS_VERSION }),
};

/** An official client, one of `CLIENTS`. Listing the tools turns on its output validation. */
export async function connectRemote(t, url, { client: kind = "sdk", token } = {}) {
  const [client, Transport] = await clients[kind]();
  const headers = token ? { authorization: `Bearer ${token}` } : {};
  defer(t, () => client.close());
  await client.connect(new Transport(new URL(url), { requestInit: { headers } }));
  const { tools } = await client.listTools();
  return {
    client,
    tools,
    search: (args = {}) => client.callTool({ name: "search", arguments: args }),
    fetch: (id) => client.callTool({ name: "fetch", arguments: { id } }),
  };
}
