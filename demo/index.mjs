// Drives the built server with the official MCP client, as an agent would, and prints the
// exchange. The Hub is a fake on loopback, and the state directory is thrown away afterwards.

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { defer, invocation, startHub, withScope } from "../bench/harness/support.mjs";
import { askPerson, hasPerson, playPerson } from "./terminal.mjs";
import * as show from "./transcript.mjs";

/** @import { Command, Scope } from "../bench/harness/support.mjs" */

const DOCUMENT = {
  specVersion: "1.0.0",
  id: "quillwort:docs-grants",
  fundingType: "grant",
  title: "Quillwort Documentation Grants",
  description: "Funds guides and references for open-source Ethereum libraries.",
  status: "open",
  operatingOrganizations: [{ name: "Quillwort Collective", slug: "quillwort" }],
  source: {},
  applicationUrl: "https://quillwort.example/apply",
  fundingInfo: { currency: "USD", minAward: 2000, maxAward: 8000 },
  fundingDetails: { fundingType: "grant" },
};

/**
 * @param {Scope} scope
 * @param {Command} server
 */
async function connect(scope, { command, args, env, cwd }) {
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
  const { origin, addKey, close } = await startHub();
  defer(scope, close);
  console.log(`A sample Hub with fictional records is listening on ${origin}.`);
  const server = await invocation(scope, { origin, key: addKey() });
  const client = await connect(scope, server);

  show.heading("1. See what the server offers");
  show.request("tools/list");
  show.tools((await client.listTools()).tools);

  show.heading("2. Search for open grants");
  const search = { q: "grant", status: ["open"], limit: 3 };
  const { items } = await call(client, "search_opportunities", search);

  show.heading("3. Read the first result in full");
  await call(client, "fetch_opportunity", { id: items[0].id });

  show.heading("4. Preview a new listing");
  const { approvalId } = await call(client, "submit_opportunity", { document: DOCUMENT });

  const who = hasPerson ? "you are the person" : "with no terminal here, the demo plays the person";
  show.heading(`5. Approve it: ${who}`);
  const args = ["approve", approvalId];
  const approve = await invocation(scope, { origin, args, stateDir: server.stateDir });
  if (!(await (hasPerson ? askPerson : playPerson)(approve))) {
    console.log("\nWithout an approval the agent can send nothing, so the demo ends here.");
    return;
  }

  show.heading("6. Submit the approved listing");
  await call(client, "submit_opportunity", { document: DOCUMENT, approvalId });
});
