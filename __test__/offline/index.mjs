// Runs documents through `validate`, which applies the checks of a preview without a Hub.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { makeDocument } from "../hub/records.mjs";
import { runCli, scratchDir } from "../support/index.mjs";

/** Writes `files`, a map from name to content, and returns their directory. */
export function directoryOf(t, files) {
  const directory = scratchDir(t);
  for (const [name, content] of Object.entries(files)) {
    writeFileSync(join(directory, name), content);
  }
  return directory;
}

/** A report for each document, from one run. Takes `runCli`'s options. */
export async function reportsOn(t, documents, options) {
  const files = documents.map((document, index) => [`${index}.json`, JSON.stringify(document)]);
  const cwd = directoryOf(t, Object.fromEntries(files));
  const names = files.map(([name]) => name);
  const { stdout, stderr } = await runCli(["validate", "--json", ...names], { cwd, ...options });
  assert.equal(stderr, "");
  const reports = JSON.parse(stdout);
  assert.equal(reports.length, documents.length);
  return reports;
}

export const reportOn = async (t, document, options) =>
  (await reportsOn(t, [document], options))[0];

/**
 * Asserts that the problems are exactly `expected`, a map from pointer to a pattern for the
 * message, and that each is by `rule`.
 */
export function assertProblems({ valid, problems }, rule, expected) {
  const pointers = Object.keys(expected);
  const found = JSON.stringify(problems, null, 2);
  assert.deepEqual(problems.map(({ path }) => path).sort(), pointers.sort(), found);
  for (const problem of problems) {
    assert.match(problem.message, expected[problem.path]);
    assert.equal(problem.rule, rule, found);
  }
  assert.equal(valid, pointers.length === 0);
}

export function assertValid({ valid, problems }) {
  assert.deepEqual(problems, []);
  assert.equal(valid, true);
}

/** A document of `fundingType` with these `fundingDetails`. */
export const withDetails = (fundingType, details, overrides) =>
  makeDocument({ fundingType, fundingDetails: { fundingType, ...details }, ...overrides });

export const withTiers = (rewardTiers, overrides) =>
  withDetails("bounty", { bountyKind: "security", rewardTiers }, overrides);

/** The operator that `makeDocument`'s id belongs to. */
export const operator = (overrides) => ({ name: "Example Org", slug: "example-org", ...overrides });

export const times = (length, make) => Array.from({ length }, (_, index) => make(index));
