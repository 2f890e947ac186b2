import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { describe, test } from "node:test";
import Ajv07 from "ajv";
import Ajv2020 from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { remoteTools, startServe } from "./remote/index.mjs";
import { KEY, rawSession } from "./support/index.mjs";

/** The tools as they are on the wire, before a client library drops or adds anything. */
async function listTools(t, key) {
  const session = await rawSession(t, { key });
  return (await session.request("tools/list")).result.tools;
}

/** Yields `[path, schema]` for `schema` and everything nested in it. */
function* walk(schema, path) {
  yield [path, schema];
  for (const [name, property] of Object.entries(schema.properties ?? {})) {
    yield* walk(property, `${path}.${name}`);
  }
  if (schema.items !== undefined) yield* walk(schema.items, `${path}[]`);
  for (const branch of schema.anyOf ?? []) yield* walk(branch, path);
}

/** Keywords that mean the same in draft-07 and 2020-12. `anyOf` has a rule of its own. */
const PORTABLE_KEYWORDS = new Set(
  `type title description default examples enum const format pattern minLength maxLength minimum
  maximum items minItems maxItems uniqueItems properties required additionalProperties
  anyOf`.split(/\s+/),
);

// Each rule is asked about every schema at every depth of every tool.
const rules = {
  "quirk 1: an argument has one plain type": (schema, { input }) =>
    !input || typeof schema.type === "string",
  "quirk 3: nothing is a reference": (schema) =>
    !(schema.$ref || schema.$defs || schema.definitions),
  "quirk 4: the root is a flat object": (schema, { root }) =>
    !root || (schema.type === "object" && !(schema.oneOf || schema.anyOf || schema.allOf)),
  "quirk 5: no type is a list, and an array has items": (schema) =>
    !Array.isArray(schema.type) && (schema.type !== "array" || schema.items !== undefined),
  "quirk 6: no schema is a bare boolean or has no type": (schema) =>
    Boolean(schema.type || schema.anyOf),
  "quirk 7: a number has no format": (schema) => !schema.format || schema.type === "string",
  "quirk 8: no draft is named, and every keyword means the same in each": (schema) =>
    Object.keys(schema).every((keyword) => PORTABLE_KEYWORDS.has(keyword)),
  "an unknown argument is an error": (schema, { input, root }) =>
    !(input && root) || schema.additionalProperties === false,
  "no argument takes a credential": (schema, { input }) =>
    !input || !/key|token|secret|password|credential/i.test(Object.keys(schema.properties ?? {})),
};

test("every schema of every tool, local or remote, is portable", async (t) => {
  const remote = await remoteTools((await startServe(t)).url);
  const schemas = [...(await listTools(t, KEY)), ...remote].flatMap((tool) => [
    { name: `${tool.name} input`, schema: tool.inputSchema, input: true },
    { name: `${tool.name} output`, schema: tool.outputSchema, input: false },
  ]);

  for (const [rule, holds] of Object.entries(rules)) {
    await t.test(rule, () => {
      const broken = schemas.flatMap(({ name, schema, input }) =>
        [...walk(schema, name)]
          .filter(([, nested]) => !holds(nested, { input, root: nested === schema }))
          .map(([path]) => path),
      );
      assert.deepEqual(broken, []);
    });
  }

  await t.test("strict Ajv compiles each under both drafts", () => {
    for (const Ajv of [Ajv07, Ajv2020]) {
      const ajv = addFormats(new Ajv({ strict: true }));
      for (const { name, schema } of schemas) assert.doesNotThrow(() => ajv.compile(schema), name);
    }
  });
});

describe("the read tools", () => {
  test("say that they only read, from an open world", async (t) => {
    for (const { name, annotations } of await listTools(t)) {
      assert.deepEqual([annotations.readOnlyHint, annotations.openWorldHint], [true, true], name);
    }
  });

  test("take every argument of 0.1, and require only an id", async (t) => {
    const [search, fetch] = (await listTools(t)).map((tool) => tool.inputSchema);
    const names = `q fundingType status ecosystem category organization minAward maxAward
      deadlineAfter deadlineBefore sort order page limit`.split(/\s+/);

    for (const name of names) assert.ok(name in search.properties, name);
    assert.deepEqual([search.required ?? [], fetch.required], [[], ["id"]]);
  });
});

// A model reads every word of the list, so a change to it should be seen in review.
describe("tools/list matches its snapshot (UPDATE_SNAPSHOTS=1 rewrites it)", () => {
  for (const [name, key] of [
    ["tools-without-key.json", undefined],
    ["tools-with-key.json", KEY],
  ]) {
    test(name, async (t) => {
      const tools = await listTools(t, key);
      const file = new URL(`snapshots/${name}`, import.meta.url);
      if (process.env.UPDATE_SNAPSHOTS === "1") {
        writeFileSync(file, `${JSON.stringify(tools, null, 2)}\n`);
      }

      assert.deepEqual(tools, JSON.parse(readFileSync(file, "utf8")));
    });
  }
});
