// What a server adds to the request that it forwards. Ours includes its budget and its audit log.

import { recordPath } from "../baseline/paths.mjs";
import { records } from "../data/records.mjs";
import { baseline, ours } from "../harness/commands.mjs";
import { direct } from "../harness/direct.mjs";
import { spawnHub } from "../harness/hub.mjs";
import { interleave, median, warmTimes } from "../harness/sampling.mjs";
import { withSession } from "../harness/session.mjs";
import { atMost } from "../harness/targets.mjs";

/** @import { Command } from "../harness/support.mjs" */

const ROUNDS = 7;
const SIZE = 160;

const ids = records(SIZE).map((record) => record.id);

/**
 * @param {Command} command
 * @param {number} round
 */
function throughServer(command, round) {
  return withSession(command, (session) => warmTimes(round, (n) => session.fetch(ids[n % SIZE])));
}

/**
 * @param {string} origin
 * @param {number} round
 */
function directly(origin, round) {
  const urls = ids.map((id) => origin + recordPath(id));
  return warmTimes(round, (n) => direct(urls[n % SIZE]));
}

/** @type {import("../index.mjs").Scenario} */
export async function measure(scope) {
  const origin = await spawnHub(scope, { size: SIZE });
  const runs = await interleave(ROUNDS, {
    direct: (round) => directly(origin, round),
    ours: async (round) => throughServer(await ours(scope, origin), round),
    baseline: async (round) => throughServer(await baseline(scope, origin), round),
  });
  const floor = median(runs.direct.flat());
  const ourTime = median(runs.ours.flat());
  const baselineTime = median(runs.baseline.flat());
  return [
    { path: "stdio fetch", ours: ourTime, baseline: baselineTime, floor },
    { door: "stdio", call: "fetch", size: SIZE, ms: ourTime },
    {
      name: "Time added to a fetch",
      unit: "ms",
      ours: ourTime - floor,
      versus: { name: "baseline", value: baselineTime - floor },
      target: atMost(2),
    },
  ];
}
