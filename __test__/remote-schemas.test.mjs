import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import Ajv07 from "ajv";
import Ajv2020 from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { connectRemote } from "./remote/index.mjs";
import { remoteOf } from "./remote/listings.mjs";
import { CLIENTS, RECORD, succeeded } from "./support/index.mjs";

const { url } = await remoteOf([RECORD]);

// As they are on the wire, before a client library drops or adds anything.
const listed = await fetch(url, {
  method: "POST",
  headers: { "content-type": "application/json", accept: "application/json, text/event-stream" },
  body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" }),
});
const { tools } = (await listed.json()).result;
const schemas = tools.flatMap((tool) => [
  { name: `${tool.name} input`, schema: tool.inputSchema, input: true },
  { name: `${tool.name} output`, schema: tool.outputSchema, input: false },
]);

function* walk(schema, path) {
  yield [path, schema];
  for (const [name, property] of Object.entries(schema.properties ?? {})) {
    yield* walk(property, `${path}.${name}`);
  }
  if (schema.items !== undefined) yield* walk(schema.items, `${path}[]`);
  for (const branch of schema.anyOf ?? []) yield* walk(branch, path);
}

const PORTABLE_KEYWORDS = new Set(
  `type title description default examples enum const format pattern minLength maxLength minimum
  maximum items minItems maxItems uniqueItems properties required additionalProperties
  anyOf`.split(/\s+/),
);

// The rules of schemas.test.mjs.
const rules = {
  "a schema has one plain type, or in a result a choice of them": (schema, { input }) =>
    typeof schema.type === "string" || (!input && schema.anyOf && !schema.type),
  "the root is a flat object": (schema, { root }) =>
    !root || (schema.type === "object" && !schema.anyOf),
  "an array has items": (schema) => schema.type !== "array" || schema.items !== undefined,
  "a number has no format": (schema) => !schema.format || schema.type === "string",
  "every keyword means the same in each draft, and none is a reference": (schema) =>
    Object.keys(schema).every((keyword) => PORTABLE_KEYWORDS.has(keyword)),
  "an unknown argument is an error": (schema, { input, root }) =>
    !(input && root) || schema.additionalProperties === false,
  "no argument takes a credential": (schema, { input }) =>
    !input || !/key|token|secret|password|credential/i.test(Object.keys(schema.properties ?? {})),
};

for (const [rule, holds] of Object.entries(rules)) {
  test(rule, () => {
    const broken = schemas.flatMap(({ name, schema, input }) =>
      [...walk(schema, name)]
        .filter(([, nested]) => !holds(nested, { input, root: nested === schema }))
        .map(([path]) => path),
    );
    assert.deepEqual(broken, []);
  });
}

test("strict Ajv compiles each schema under both drafts", () => {
  for (const Ajv of [Ajv07, Ajv2020]) {
    const ajv = addFormats(new Ajv({ strict: true }));
    for (const { name, schema } of schemas) assert.doesNotThrow(() => ajv.compile(schema), name);
  }
});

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
