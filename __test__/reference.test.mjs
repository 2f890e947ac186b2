// Generates docs/reference.md from the running product.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { isDeepStrictEqual } from "node:util";
import { everyHelp } from "./cli/index.mjs";
import { connectRemote, startServe } from "./remote/index.mjs";
import { connect, KEY, openHub } from "./support/index.mjs";

const FILE = new URL("../docs/reference.md", import.meta.url);

/** A global option's entry, with the lines that it wraps to. */
const GLOBAL_OPTION = /^ +(?:--snapshot|--state-dir|-h, --help) .*\n(?: {10,}\S.*\n)*/gm;

function command([words, help]) {
  const own = words.length === 0 ? help : help.replace(GLOBAL_OPTION, "");
  const text = own.replace("Options:\n\n", "").replace(/ +$/gm, "");
  return `### ${["rfphub-mcp", ...words].join(" ")}\n\n\`\`\`text\n${text}\`\`\``;
}

const code = (text) => `\`${text}\``;
const prose = (text = "") => text.replace(/[<*|[]/g, "\\$&");

function range(least, most, unit = "") {
  if (most === undefined) return least !== undefined && `at least ${least}${unit}`;
  return `${least === undefined ? "up" : least} to ${most}${unit}`;
}

function typeOf(schema, { withMembers }) {
  const { type, items, properties, pattern } = schema;
  if (schema.enum) return schema.enum.map(code).join(", ");
  if (items) {
    const size = range(schema.minItems, schema.maxItems);
    return `list${size ? ` (${size})` : ""} of ${typeOf(items, { withMembers })}`;
  }
  if (properties && withMembers) return code(`{${Object.keys(properties).join(", ")}}`);
  const bounds = [
    range(schema.minimum, schema.maximum),
    range(schema.minLength, schema.maxLength, " characters"),
    pattern && code(pattern),
  ];
  return [type, ...bounds.filter(Boolean)].join(", ");
}

/** A row for each argument, and for each member of one unless `listed` has the same already. */
function rows({ properties = {}, required = [] }, listed, parent = "") {
  return Object.entries(properties).flatMap(([name, schema]) => {
    if (parent && isDeepStrictEqual(schema, listed[name])) return [];
    const cells = [
      code(parent + name) + (required.includes(name) ? " (required)" : ""),
      typeOf(schema, { withMembers: parent !== "" }),
      prose(schema.description),
    ];
    return [`| ${cells.join(" | ")} |`, ...(parent ? [] : rows(schema, listed, `${name}.`))];
  });
}

function tool({ name, description, inputSchema }, listed = {}) {
  const table = ["| Argument | Type | Meaning |", "|---|---|---|", ...rows(inputSchema, listed)];
  return `### ${name}\n\n${prose(description)}\n\n${table.join("\n")}`;
}

test("docs/reference.md matches the product (UPDATE_SNAPSHOTS=1 rewrites it)", async (t) => {
  const hub = await openHub(t);
  const local = (await connect(t, { hub, key: KEY })).tools;
  const remote = (await connectRemote(t, (await startServe(t, { hub })).url)).tools;
  const filters = local[0].inputSchema.properties;

  const text = `${[
    "# Reference",
    "Generated from the running program. `UPDATE_SNAPSHOTS=1 npm test` rewrites it.",
    "## Commands",
    "Every command also takes `--snapshot`, `--state-dir` and `--help`, which are shown once.",
    ...(await everyHelp({ hub })).map(command),
    "## Local tools",
    "Served on stdio. `submit_opportunity` is listed only with a key.",
    ...local.map((definition) => tool(definition)),
    "## Remote tools",
    "Served over HTTP. A filter without a row is as in [the local search](#search_opportunities).",
    ...remote.map((definition) => tool(definition, filters)),
  ].join("\n\n")}\n`;
  if (process.env.UPDATE_SNAPSHOTS === "1") writeFileSync(FILE, text);

  assert.equal(text, readFileSync(FILE, "utf8"));
});
