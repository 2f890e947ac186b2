// Our types and rules against the official schema, as the Hub's own validator reads it.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { Random } from "../../bench/data/random.mjs";
import { makeDocument } from "../hub/records.mjs";
import { reportsOn, times } from "../offline/index.mjs";
import { realRecords } from "../support/dataset.mjs";
import { Mutator } from "./mutations.mjs";

const STANDARD = new URL("../../../shared/standard/", import.meta.url);
/** Few enough file names for any platform's command line. */
const BATCH = 1000;

const read = (path) => JSON.parse(readFileSync(new URL(path, STANDARD), "utf8"));
const examples = (folder) =>
  readdirSync(new URL(folder, STANDARD))
    .sort()
    .map((name) => read(`${folder}/${name}`));

const [passing, failing, records] = [examples("pass"), examples("fail"), realRecords()];
const schema = read("opportunity.schema.json");
const ajvAccepts = addFormats(new Ajv({ strict: false })).compile(schema);
const mutator = new Mutator(schema);

/** Whether each document passes the Standard, whatever the Hub's further rules say. */
async function verdicts(t, documents) {
  const reports = [];
  for (let first = 0; first < documents.length; first += BATCH) {
    reports.push(...(await reportsOn(t, documents.slice(first, first + BATCH))));
  }
  return reports.map(({ problems }) => problems.every(({ rule }) => rule !== "standard"));
}

/** Also asserts that each verdict is common, since agreeing on one alone would show little. */
async function assertAgreement(t, mutations) {
  const ours = await verdicts(
    t,
    mutations.map(({ document }) => document),
  );
  const disagreements = mutations.flatMap(({ document, change }, index) =>
    ours[index] === ajvAccepts(document) ? [] : `we say ${ours[index]}: ${document.id}, ${change}`,
  );
  assert.deepEqual(disagreements, []);
  const valid = ours.filter(Boolean).length;
  t.diagnostic(`${valid} valid, ${ours.length - valid} invalid`);
  assert.ok(Math.min(valid, ours.length - valid) > ours.length / 5);
}

test("the Standard's passing examples and the 160 real records pass", async (t) => {
  assert.deepEqual(await verdicts(t, [...passing, ...records]), Array(14 + 160).fill(true));
});

test("the Standard's failing examples fail", async (t) => {
  assert.deepEqual(await verdicts(t, failing), Array(48).fill(false));
});

test("on 5,000 seeded mutations, our verdict is Ajv's", async (t) => {
  const random = new Random(1);
  // The examples are few, but use far more of the Standard than the records do.
  const pick = () => random.pick(random.pick([passing, passing, records, records, failing]));

  await assertAgreement(
    t,
    times(5000, () => mutator.mutate(pick(), pick(), random)),
  );
});

test("on every edge of every member, our verdict is Ajv's", async (t) => {
  await assertAgreement(t, [...mutator.sweep([...passing, ...records])]);
});

const linking = (website) => makeDocument({ website });
const opening = (opensAt) => makeDocument({ opensAt });

/** Each with our verdict. `docs/submitting.md` lists the same. */
const DIFFERENCES = [
  ["specVersion 1.0.1", makeDocument({ specVersion: "1.0.1" }), true],
  ["a fraction that Ajv rounds to 60", opening("2027-03-01T12:00:59.99999999999999999Z"), true],
  ["an IPvFuture host", linking("https://[v1.a]/"), false],
  ["a leading zero in an IPv6 host's IPv4 part", linking("https://[::ffff:192.0.02.1]/"), false],
  ["a bracketed host after one slash", linking("https:/[::1]/"), false],
];

for (const [what, document, ours] of DIFFERENCES) {
  test(`unlike Ajv, we ${ours ? "accept" : "refuse"} ${what}`, async (t) => {
    assert.deepEqual([...(await verdicts(t, [document])), ajvAccepts(document)], [ours, !ours]);
  });
}

for (const [what, document] of [
  ["U+0085 between date and time", opening("2027-03-01\u008512:00:00Z")],
  ["two @ before an IPv6 host", linking("https://a@b@[::1]/")],
]) {
  test(`like Ajv, we refuse ${what}`, async (t) => {
    assert.deepEqual([...(await verdicts(t, [document])), ajvAccepts(document)], [false, false]);
  });
}
