import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { BOUNTY, linesOf, onTerminal, piped, RECORDS, TOOLING, WIDE } from "./cli/index.mjs";
import { daysFromNow, fixed } from "./search/index.mjs";
import {
  exportOf,
  exportRequests,
  openHub,
  rawSession,
  rounds,
  runCli,
  scratchDir,
  start,
  succeeded,
} from "./support/index.mjs";

/** From each label to its value for each record. */
function fieldsIn(stdout) {
  const lines = stdout.split("\n").slice(0, -1);
  const cells = lines.map((line) => line.split("\t"));
  return Object.fromEntries(cells.map(([label, ...values]) => [label, values]));
}

async function show(t, ...records) {
  const hub = await openHub(t, { records });
  const run = await piped(["show", ...records.map(({ id }) => id)], { hub });
  return { ...run, hub, fields: fieldsIn(run.stdout) };
}

describe("one record", { concurrency: 3 }, () => {
  test("comes from the Hub, as a label and a value on each line", async (t) => {
    const { fields, stderr, hub } = await show(t, TOOLING);

    const minute = TOOLING.deadlines[0].date.slice(0, 16).replace("T", " ");
    assert.deepEqual(fields["Apply by"], [`${minute} UTC (3 days left)`]);
    assert.deepEqual(fields.Award, ["5k–50k USD"]);
    assert.deepEqual(fields.Pool, ["1.5M USD"]);
    assert.deepEqual(fields.Eligibility, [TOOLING.eligibility]);
    assert.deepEqual(fields["To apply"], [TOOLING.prerequisites]);
    assert.deepEqual(fields.Apply, [TOOLING.applicationUrl]);
    assert.equal(stderr, "");
    assert.deepEqual(exportRequests(hub), []);
  });

  test("says what is not stated", async (t) => {
    const { fields } = await show(t, rounds(1)[0]);

    assert.deepEqual(fields.Award, ["not stated"]);
    assert.match(fields.Eligibility[0], /^not stated/);
    assert.deepEqual(fields.Apply, ["no link"]);
  });

  test("is not called open once its deadline has passed", async (t) => {
    const { fields } = await show(t, { ...TOOLING, deadlines: [fixed("application", -2)] });

    assert.deepEqual(fields.Availability, ["deadline passed (listed as open)"]);
    assert.equal(fields["Apply by"], undefined);
  });

  test("keeps long prose whole, and details of any kind", async (t) => {
    const eligibility = `${"Anyone may apply. ".repeat(400)}Except companies.`;
    const fundingDetails = { fundingType: "grant", novel: [{ stage: "seed", paid: false }] };

    const { fields } = await show(t, { ...TOOLING, eligibility, fundingDetails });

    assert.deepEqual(fields.Eligibility, [eligibility]);
    assert.match(fields.Details[0], /novel:.*stage seed/);
  });

  test("says how much of the pool is gone", async (t) => {
    const fundingInfo = { currency: "USD", budget: 900_000, allocated: 870_000 };

    assert.match((await show(t, { ...TOOLING, fundingInfo })).stdout, /870(k|,?000)/);
  });

  test("does not hide a deadline that it cannot read as an instant", async (t) => {
    const deadlines = [{ deadlineType: "fixed", label: "application", date: "2999-03-01" }];

    assert.match((await show(t, { ...TOOLING, deadlines })).stdout, /2999-03-01/);
  });

  test("gets no line or field from its text", async (t) => {
    const { fields } = await show(t, { ...TOOLING, summary: "a\tb\nAward\t9M USD" });

    assert.deepEqual(fields.Summary, ["a b | Award 9M USD"]);
    assert.deepEqual(fields.Award, ["5k–50k USD"]);
  });
});

describe("several records", { concurrency: 3 }, () => {
  test("line up, in the order given", async (t) => {
    const { fields } = await show(t, WIDE, TOOLING, BOUNTY);

    assert.deepEqual(fields.Id, [WIDE.id, TOOLING.id, BOUNTY.id]);
    assert.deepEqual(fields.Pool, ["12M JPY", "1.5M USD", ""]);
    for (const values of Object.values(fields)) assert.equal(values.length, 3);
  });

  test("say that their descriptions are left out", async (t) => {
    const { stdout, stderr } = await show(t, TOOLING, WIDE);

    assert.match(stdout + stderr, /description/i);
  });

  test("take more tables when they do not fit one", async (t) => {
    const records = rounds(7);
    const args = ["show", ...records.map(({ id }) => id)];

    const { output } = await onTerminal(t, args, { hub: await openHub(t, { records }) });

    for (const { id } of records) assert.ok(output.includes(id), id);
    assert.equal(linesOf(output).filter((line) => line.includes("Eligibility")).length, 3);
  });
});

test("JSON is the fetch tool's result, or a list of them", async (t) => {
  const hub = await openHub(t, { records: RECORDS });
  const mcp = await rawSession(t, { hub });
  const fetched = async (id) => succeeded(await mcp.fetch(id));
  const json = async (...ids) =>
    JSON.parse((await piped(["show", ...ids, "--format", "JSON"], { hub })).stdout);

  assert.deepEqual(await json(WIDE.id), await fetched(WIDE.id));
  assert.deepEqual(await json(WIDE.id, BOUNTY.id), [
    await fetched(WIDE.id),
    await fetched(BOUNTY.id),
  ]);
});

describe("an unknown id", { concurrency: 3 }, () => {
  test("fails, with the next step", async (t) => {
    const { code, stdout, stderr } = await runCli(["show", "t:nope"], { hub: await openHub(t) });

    assert.deepEqual([code, stdout], [1, ""]);
    assert.match(stderr, /t:nope: .*take the id from a search/);
  });

  test("is explained without the fence that is meant for a model", async (t) => {
    const { stderr } = await runCli(["show", "t:nope"], { hub: await openHub(t) });

    assert.doesNotMatch(stderr, /THIRD-PARTY-TEXT/);
  });

  test("does not hide the others, which stay a list in JSON", async (t) => {
    const hub = await openHub(t, { records: RECORDS });

    const run = await runCli(["show", "t:nope", WIDE.id, "--format", "json"], { hub });

    assert.equal(run.code, 1);
    assert.match(run.stderr, /t:nope/);
    assert.deepEqual(
      JSON.parse(run.stdout).map(({ opportunity }) => opportunity),
      [WIDE],
    );
  });
});

for (const ids of [[], [""], [".."], rounds(26).map(({ id }) => id)]) {
  test(`${JSON.stringify(ids).slice(0, 40)} is a usage error`, async (t) => {
    const hub = await openHub(t);

    const { code, stdout } = await runCli(["show", ...ids], { hub });

    assert.deepEqual([code, stdout, hub.requests], [2, "", []]);
  });
}

test("a snapshot is read alone, and its age is said", async (t) => {
  const hub = await openHub(t);
  const file = join(scratchDir(t), "export.json");
  writeFileSync(file, JSON.stringify(exportOf(RECORDS, { generatedAt: daysFromNow(-3.5) })));

  const { stdout, stderr } = await piped(["show", WIDE.id, "--snapshot", file], { hub });

  assert.deepEqual(fieldsIn(stdout).Title, [WIDE.title]);
  assert.match(stderr, /snapshot, 3 days old/);
  assert.deepEqual(hub.requests, []);
});

test("a reader that has left ends it quietly", async (t) => {
  const hub = await openHub(t, { records: RECORDS });
  const run = await start(t, { hub, args: ["show", WIDE.id] });

  run.child.stdout.destroy();

  assert.deepEqual(await run.exited, { code: 0, signal: null });
  assert.equal(run.stderr(), "");
});
