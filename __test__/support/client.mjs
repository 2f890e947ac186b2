import { defer } from "./cleanup.mjs";
import { capture, invocation } from "./process.mjs";

export const STATELESS_VERSION = "2026-07-28";
export const CLIENT_INFO = { name: "rfphub-tests", version: "1.0.0" };

// Loaded on demand: each library takes longer to import than most tests take to run.
async function version1() {
  const { Client } = await import("@modelcontextprotocol/sdk/client/index.js");
  const { StdioClientTransport } = await import("@modelcontextprotocol/sdk/client/stdio.js");
  return [new Client(CLIENT_INFO), StdioClientTransport];
}

async function version2(mode) {
  const { Client } = await import("@modelcontextprotocol/client");
  const { StdioClientTransport } = await import("@modelcontextprotocol/client/stdio");
  return [new Client(CLIENT_INFO, { versionNegotiation: { mode } }), StdioClientTransport];
}

const clients = {
  sdk: version1,
  legacy: () => version2("legacy"),
  stateless: () => version2({ pin: STATELESS_VERSION }),
};

/** The official clients: `@modelcontextprotocol/sdk` 1.x, and `/client` 2.x in both eras. */
export const CLIENTS = Object.keys(clients);

/**
 * Starts the server under an official client. Takes `invocation`'s options, and `client`, one of
 * `CLIENTS`. The tools are listed first, which turns on the client's output-schema validation.
 */
export async function connect(t, { client: kind = "sdk", ...options } = {}) {
  const { home, stateDir, ...parameters } = await invocation(t, options);
  const [client, Transport] = await clients[kind]();
  const transport = new Transport({ ...parameters, stderr: "pipe" });
  const stderr = capture(transport.stderr);
  defer(t, () => client.close());
  await client.connect(transport);
  const { tools } = await client.listTools();
  const call = (name, args) => client.callTool({ name, arguments: args });
  return {
    client,
    tools,
    call,
    search: (args = {}) => call("search_opportunities", args),
    fetch: (id) => call("fetch_opportunity", { id }),
    close: () => client.close(),
    stderr,
    pid: transport.pid,
    home,
    stateDir,
  };
}
