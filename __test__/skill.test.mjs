// The companion skill says only what is true of the server, and installs from this repository.

import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join, posix } from "node:path";
import { test } from "node:test";
import { manifest, read, root } from "../scripts/lib/project.mjs";
import { makeRecord, sampleRecords } from "./hub/index.mjs";
import { connect, openHub, serve, succeeded } from "./support/index.mjs";

const NAME = "funding-search";
const FOLDER = `skills/${NAME}`;
const CODE_BLOCK = /^```.*\n([\s\S]*?)^```$/gm;

const skill = read(`${FOLDER}/SKILL.md`).replaceAll("\r\n", "\n");
const [, frontMatter, body] = skill.match(/^---\n(.*?)\n---\n(.*)$/s);
const marketplace = JSON.parse(read(".claude-plugin/marketplace.json"));
const repository = manifest.repository.url.replace(/^git\+|\.git$/g, "");

const captured = (text, pattern) => [...text.matchAll(pattern)].map(([, group]) => group);
const namesIn = (text) => captured(text.replace(CODE_BLOCK, ""), /`([^`]+)`/g);
const gapCodes = captured(body, /^\| (`.*?) \|/gm).flatMap(namesIn);

/** For each gap, a search of the sample records that has it. */
const SEARCHES_WITH_GAP = {
  unmatched_words: { q: "tooling xylophone" },
  partial_match: { q: "staking climate" },
  other_types: { q: "climate hackathon" },
  substituted_words: { q: "govrenance" },
  unknown_value: { ecosystem: ["Optimsim"] },
  related_values: { category: ["Developer Tooling"] },
  related_organizations: { organization: "lumen" },
  rolling_deadline: { deadlineBefore: "30d" },
  no_deadline: { deadlineBefore: "30d" },
  pool_only: { minAward: 1000 },
  no_amount: { minAward: 1000 },
  open_ended: { maxAward: 1000 },
  other_currency: { minAward: 1000 },
};

async function serveSamples(t) {
  const records = [...sampleRecords(), makeRecord({ categories: ["Developer Tools"] })];
  return connect(t, { hub: await openHub(t, { records }) });
}

/** The names of the members at any depth of `value`. */
function membersOf(value) {
  if (value === null || typeof value !== "object") return [];
  return Object.entries(value).flatMap(([name, inner]) => [name, ...membersOf(inner)]);
}

/** The properties and enum values at any depth of `schema`. */
function termsOf({ properties = {}, items, enum: values = [] }) {
  const inner = [...Object.values(properties), ...(items ? [items] : [])];
  return [...Object.keys(properties), ...values, ...inner.flatMap(termsOf)];
}

test("the front matter is in the Agent Skills format", () => {
  const fields = Object.fromEntries(frontMatter.split("\n").map((line) => line.split(/: (.*)/)));

  assert.deepEqual(Object.keys(fields), ["name", "description", "license", "compatibility"]);
  assert.equal(fields.name, NAME);
  assert.equal(fields.license, manifest.license);
  assert.ok(fields.description.length <= 1024 && fields.compatibility.length <= 500);
  // Otherwise YAML would not read it as one plain string.
  for (const value of Object.values(fields)) assert.doesNotMatch(value, /^\W|: | #/);
});

test("each example calls a read-only tool, and finds something", async (t) => {
  const mcp = await serveSamples(t);
  const examples = captured(body, CODE_BLOCK).flatMap((block) => block.trim().split("\n"));
  const called = new Set();

  for (const example of examples) {
    const [name, args] = example.split(/ (.*)/);
    const tool = mcp.tools.find((tool) => tool.name === name);
    assert.equal(tool?.annotations.readOnlyHint, true, example);
    const { items, opportunity } = succeeded(await mcp.call(name, JSON.parse(args)));
    assert.ok(opportunity ?? items.length > 0, example);
    called.add(name);
  }
  assert.deepEqual([...called], ["search_opportunities", "fetch_opportunity"]);
});

test("the server reports each gap that the skill explains", async (t) => {
  const mcp = await serveSamples(t);
  const { mcp: withoutCatalog } = await serve(t);
  const searches = [
    ...Object.entries(SEARCHES_WITH_GAP).map(([code, args]) => [code, mcp, args]),
    ["catalog_unavailable", withoutCatalog, {}],
  ];

  assert.deepEqual(gapCodes.toSorted(), searches.map(([code]) => code).sort());
  for (const [code, server, args] of searches) {
    const codes = succeeded(await server.search(args)).gaps.map((gap) => gap.code);
    assert.ok(codes.includes(code), `${code} is not among [${codes}]`);
  }
});

test("every other name is a keyless tool, a term of its schemas or a record's member", async (t) => {
  const { tools } = await serveSamples(t);
  const known = new Set([
    ...tools.flatMap((tool) => [
      tool.name,
      ...termsOf(tool.inputSchema),
      ...termsOf(tool.outputSchema),
    ]),
    ...membersOf(sampleRecords()),
    ...gapCodes,
  ]);

  assert.deepEqual(
    namesIn(body).filter((name) => !known.has(name)),
    [],
  );
});

test("the marketplace's plugin holds the skill and nothing that runs", () => {
  const [plugin, ...others] = marketplace.plugins;

  assert.deepEqual(others, []);
  assert.equal(plugin.repository, repository);
  assert.deepEqual(
    plugin.skills.map((path) => posix.join(plugin.source, path)),
    [FOLDER],
  );
  assert.deepEqual(readdirSync(join(root, plugin.source)), [NAME]);
  assert.deepEqual(readdirSync(join(root, FOLDER)), ["SKILL.md"]);
  // Without one, every commit is an update, and no release has to change this file.
  assert.ok(!membersOf(marketplace).includes("version"));
});

test("the install guide and the skill's links point at this repository", () => {
  const guide = read("docs/install.md");
  const shorthand = new URL(repository).pathname.slice(1);

  for (const words of [
    `npx skills add ${shorthand} --skill ${NAME}`,
    `claude plugin marketplace add ${shorthand}`,
    `claude plugin install ${marketplace.plugins[0].name}@${marketplace.name}`,
    FOLDER,
  ]) {
    assert.ok(guide.includes(words), words);
  }
  for (const link of captured(body, /\]\((.*?)\)/g)) {
    assert.ok(existsSync(join(root, link.replace(`${repository}/blob/HEAD/`, ""))), link);
  }
});

test("the npm package leaves the skill out", () => {
  for (const pattern of manifest.files) {
    assert.doesNotMatch(pattern, /^(\.\/)?(skills|\.claude-plugin|[*.]*(\/|$))|\.(md|json)$/);
  }
});
