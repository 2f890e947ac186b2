// A search in a running server, over keywords, sentences, misspellings and plain filters.

import { query } from "../data/queries.mjs";
import { baseline, ours } from "../harness/commands.mjs";
import { spawnHub } from "../harness/hub.mjs";
import { interleave, percentile, warmTimes } from "../harness/sampling.mjs";
import { withSession } from "../harness/session.mjs";

/** @import { Command } from "../harness/support.mjs" */

const ROUNDS = 5;
const SIZE = 160;

/**
 * @param {Command} command
 * @param {number} round
 */
function searchTimes(command, round) {
  return withSession(command, (session) => warmTimes(round, (n) => session.search(query(n))));
}

/** @type {import("../index.mjs").Scenario} */
export async function measure(scope) {
  const origin = await spawnHub(scope, { size: SIZE });
  const runs = await interleave(ROUNDS, {
    ours: async (round) => searchTimes(await ours(scope, origin), round),
    baseline: async (round) => searchTimes(await baseline(scope, origin), round),
  });
  return Object.entries({ median: 50, p95: 95 }).map(([label, percent]) => ({
    name: `Warm search, ${SIZE} records, ${label}`,
    unit: "ms",
    ours: percentile(runs.ours.flat(), percent),
    versus: { name: "baseline", value: percentile(runs.baseline.flat(), percent) },
  }));
}
