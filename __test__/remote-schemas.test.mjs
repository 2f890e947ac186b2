import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { connectRemote, remoteTools } from "./remote/index.mjs";
import { remoteOf } from "./remote/listings.mjs";
import { CLIENTS, RECORD, succeeded } from "./support/index.mjs";

const { url } = await remoteOf([RECORD]);

const tools = await remoteTools(url);

test("there are two read-only tools, which need no more than ChatGPT sends", () => {
  assert.deepEqual(
    tools.map(({ name, annotations, inputSchema }) => [
      name,
      annotations.readOnlyHint,
      inputSchema.required ?? [],
    ]),
    [
      ["search", true, []],
      ["fetch", true, ["id"]],
    ],
  );
});

for (const client of CLIENTS) {
  test(`the ${client} client searches, and fetches the first result`, async (t) => {
    const mcp = await connectRemote(t, url, { client });

    const { results } = succeeded(await mcp.search({ query: "lantern" }));

    assert.equal(succeeded(await mcp.fetch(results[0].id)).title, RECORD.title);
  });
}

test("tools/list matches its snapshot (UPDATE_SNAPSHOTS=1 rewrites it)", () => {
  const file = new URL("snapshots/tools-remote.json", import.meta.url);
  if (process.env.UPDATE_SNAPSHOTS === "1")
    writeFileSync(file, `${JSON.stringify(tools, null, 2)}\n`);

  assert.deepEqual(tools, JSON.parse(readFileSync(file, "utf8")));
});
