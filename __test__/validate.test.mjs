import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import Ajv from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { makeDocument, sampleRecords } from "./hub/records.mjs";
import { assertValid, directoryOf, reportsOn, withDetails } from "./offline/index.mjs";
import { KEY, openHub, runCli, scratchDir } from "./support/index.mjs";

const VALID = JSON.stringify(makeDocument());

const FILES = {
  "valid.json": VALID,
  "warned.json": JSON.stringify(makeDocument({ fundingInfo: { budget: 900 } })),
  "invalid.json": JSON.stringify(makeDocument({ status: "live", website: "http://a.example" })),
  "broken.json": '{\n  "title": }',
};

const validate = (t, args, files = FILES) =>
  runCli(["validate", ...args], { cwd: directoryOf(t, files) });

for (const [files, code] of [
  [["valid.json"], 0],
  [["warned.json"], 0],
  [["invalid.json", "valid.json"], 1],
  [["broken.json"], 2],
  [["absent.json", "invalid.json", "valid.json"], 2],
  [["."], 2],
]) {
  test(`validate ${files.join(" ")} exits ${code}, in both forms`, async (t) => {
    assert.equal((await validate(t, files)).code, code);
    assert.equal((await validate(t, ["--json", ...files])).code, code);
  });
}

test("the text gives each file's verdict, then its problems and warnings", async (t) => {
  const { stdout, stderr } = await validate(t, ["valid.json", "invalid.json", "warned.json"]);

  assert.deepEqual(stdout.split("\n"), [
    "valid.json: valid",
    "invalid.json: invalid, 2 problems",
    "  - /status: must be one of upcoming, open, closed, archived",
    "  - /website: must start with https://",
    "warned.json: valid",
    "  warning: amount_without_currency: /fundingInfo/budget: set fundingInfo.currency",
    "",
  ]);
  assert.equal(stderr, "");
});

test("--json gives a report for each file, in order, past an unusable one", async (t) => {
  const { stdout } = await validate(t, ["--json", "broken.json", "invalid.json", "valid.json"]);

  const [broken, ...others] = JSON.parse(stdout);
  assert.deepEqual([broken.file, broken.valid], ["broken.json", false]);
  assert.match(broken.problems[0].message, /not JSON.*line 2 column 12/);
  const status = "must be one of upcoming, open, closed, archived";
  assert.deepEqual(others, [
    {
      file: "invalid.json",
      valid: false,
      problems: [
        { path: "/status", message: status, rule: "standard" },
        { path: "/website", message: "must start with https://", rule: "hub" },
      ],
      warnings: [],
    },
    { file: "valid.json", valid: true, problems: [], warnings: [] },
  ]);
});

for (const [what, input, code, verdict] of [
  ["a valid document", VALID, 0, "valid"],
  ["JSON that is no document", "[]", 1, "invalid"],
  ["nothing", "", 2, "unusable"],
  ["two documents", `${VALID}\n${VALID}`, 2, "unusable"],
  ["runaway nesting", "[".repeat(100_000), 2, "unusable"],
  ["more than 10 MiB", VALID.padEnd(10 * 2 ** 20 + 1), 2, "unusable"],
]) {
  test(`standard input with ${what} is ${verdict}`, async () => {
    const run = await runCli(["validate", "-"], { input });

    assert.equal(run.code, code);
    assert.ok(run.stdout.startsWith(`-: ${verdict}`), run.stdout);
  });
}

test("files are read as Windows saves them, and a legacy encoding is named", async (t) => {
  const text = JSON.stringify(makeDocument({ title: "é".repeat(256) }), null, 2);
  const marked = `\ufeff${text.replaceAll("\n", "\r\n")}`;
  const files = {
    "utf8.json": marked,
    "utf16le.json": Buffer.from(marked, "utf16le"),
    "utf16be.json": Buffer.from(marked, "utf16le").swap16(),
    "latin1.json": Buffer.from(text, "latin1"),
  };

  const reports = JSON.parse((await validate(t, ["--json", ...Object.keys(files)], files)).stdout);

  assert.match(reports.pop().problems[0].message, /UTF-8/);
  reports.forEach(assertValid);
});

for (const args of [[], ["--json"], ["--schema", "valid.json"], ["--strict", "valid.json"]]) {
  test(`"${["validate", ...args].join(" ")}" is a usage error`, async (t) => {
    const { code, stdout, stderr } = await validate(t, args);

    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, /Usage:/);
  });
}

test("validate asks the Hub nothing and keeps no state, even with a key", async (t) => {
  const hub = await openHub(t);
  const stateDir = join(scratchDir(t), "state");

  const { code } = await runCli(["validate", "-"], { hub, key: KEY, stateDir, input: VALID });

  assert.equal(code, 0);
  assert.deepEqual(hub.requests, []);
  assert.equal(existsSync(stateDir), false);
});

test("a member's name cannot write to the terminal or add a line", async () => {
  const input = JSON.stringify(makeDocument({ "\u001b[2J\u202e\nother.json: valid": 1 }));

  const { stdout } = await runCli(["validate", "-"], { input });

  assert.equal(stdout.trimEnd().split("\n").length, 2);
  assert.doesNotMatch(stdout.replaceAll("\n", ""), /[\p{Cc}\p{Cf}]/u);
});

test("--schema prints a schema with which another validator reaches our verdicts", async (t) => {
  const { code, stdout } = await runCli(["validate", "--schema"]);
  const ajv = addFormats(new Ajv({ strictTypes: false }));
  const accepts = ajv.compile(JSON.parse(stdout));
  const good = [...sampleRecords(), makeDocument({ specVersion: "1.0.1" })];
  const bad = [
    makeDocument({ specVersion: "1.1.0" }),
    makeDocument({ website: "a.example" }),
    makeDocument({ deadlines: [{ deadlineType: "fixed" }] }),
    withDetails("grant", { prizes: [] }),
    withDetails("bounty", { bountyKind: "security", reward: 5 }),
  ];
  const documents = [...good, ...bad];

  const reports = await reportsOn(t, documents);

  assert.equal(code, 0);
  for (const [index, document] of documents.entries()) {
    const passes = reports[index].problems.every(({ rule }) => rule !== "standard");
    assert.deepEqual([passes, accepts(document)], Array(2).fill(good.includes(document)));
  }
});
