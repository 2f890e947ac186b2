// A whole conversation with a distant Hub, from a cold cache: does the download pay for itself?
// The clock starts once the tools are listed, so a quicker start-up earns nothing here.

import { query } from "../data/queries.mjs";
import { record } from "../data/records.mjs";
import { searchCatalog } from "../harness/catalog.mjs";
import { baseline, ours } from "../harness/commands.mjs";
import { spawnHub } from "../harness/hub.mjs";
import { interleave, median } from "../harness/sampling.mjs";
import { withSession } from "../harness/session.mjs";
import { fasterBy } from "../harness/targets.mjs";

/** @import { Session } from "../harness/session.mjs" */

const ROUNDS = 5;
const SEARCHES = 10;
const FETCHES = 3;
const LATENCY_MS = 80;

/**
 * @param {import("../harness/support.mjs").Command} command
 * @param {number} round
 * @param {(session: Session, args: object) => Promise<{ ms: number }>} search
 */
function converse(command, round, search) {
  return withSession(command, async (session) => {
    let ms = 0;
    for (let n = 0; n < SEARCHES; n++)
      ms += (await search(session, query(round * SEARCHES + n))).ms;
    for (let n = 0; n < FETCHES; n++) ms += (await session.fetch(record(n).id)).ms;
    return ms;
  });
}

/** @type {import("../index.mjs").Scenario} */
export async function measure(scope) {
  const origin = await spawnHub(scope, { size: 160, latencyMs: LATENCY_MS });
  const runs = await interleave(ROUNDS, {
    ours: async (round) => converse(await ours(scope, origin), round, searchCatalog),
    baseline: async (round) =>
      converse(await baseline(scope, origin), round, (session, args) => session.search(args)),
  });
  return [
    {
      name: `${SEARCHES} searches and ${FETCHES} fetches, cold cache, Hub ${LATENCY_MS} ms away`,
      unit: "ms",
      ours: median(runs.ours),
      versus: { name: "baseline", value: median(runs.baseline) },
      target: fasterBy(2.5),
    },
  ];
}
