// Drives the built server with the official MCP client, as an agent would, and prints the
// exchange. The Hub is a fake on loopback, and the state directory is thrown away afterwards.

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { defer, invocation, startHub, withScope } from "../bench/harness/support.mjs";
import * as show from "./transcript.mjs";

/** @param {import("../bench/harness/support.mjs").Scope} scope */
async function connect(scope) {
  const hub = await startHub();
  defer(scope, hub.close);
  console.log(`A sample Hub with fictional records is listening on ${hub.origin}.`);

  const { command, args, env, cwd } = await invocation(scope, { origin: hub.origin });
  const client = new Client({ name: "demo", version: "1.0.0" });
  defer(scope, () => client.close());
  await client.connect(new StdioClientTransport({ command, args, env, cwd }));
  return client;
}

/**
 * Calls a tool, shows both sides, and returns the structured result.
 * @param {Client} client
 * @param {string} name
 * @param {Record<string, unknown>} args
 * @returns {Promise<any>}
 */
async function call(client, name, args) {
  show.request(name, args);
  const result = await client.callTool({ name, arguments: args });
  show.answer(result);
  if (result.isError) throw new Error(`${name} failed.`);
  return result.structuredContent;
}

await withScope(async (scope) => {
  const client = await connect(scope);

  show.heading("1. See what the server offers");
  show.request("tools/list");
  show.tools((await client.listTools()).tools);

  show.heading("2. Search for open grants");
  const search = { q: "grant", status: ["open"], limit: 3 };
  const { items } = await call(client, "search_opportunities", search);

  show.heading("3. Read the first result in full");
  await call(client, "fetch_opportunity", { id: items[0].id });
});
