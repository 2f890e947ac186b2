// The first search of a new process that finds a valid cache: what most conversations begin with.

import { query } from "../data/queries.mjs";
import { primeCache, searchCatalog, sizeLabel } from "../harness/catalog.mjs";
import { baseline } from "../harness/commands.mjs";
import { spawnHub } from "../harness/hub.mjs";
import { interleave, median } from "../harness/sampling.mjs";
import { withSession } from "../harness/session.mjs";
import { atMost } from "../harness/targets.mjs";

// One read a round, so that a single state directory has budget for them all.
const ROUNDS = 12;
const SIZES = [160, 16_000];

/** @type {import("../index.mjs").Scenario} */
export async function measure(scope) {
  /** @type {import("../harness/report.mjs").Figure[]} */
  const figures = [];
  for (const size of SIZES) {
    const origin = await spawnHub(scope, { size });
    const primed = await primeCache(scope, origin);
    const [cached, other] = [await primed(), await baseline(scope, origin)];
    const runs = await interleave(ROUNDS, {
      ours: (round) => withSession(cached, (session) => searchCatalog(session, query(round))),
      baseline: (round) => withSession(other, (session) => session.search(query(round))),
    });
    figures.push({
      name: `First search with a valid cache, ${sizeLabel(size)}`,
      unit: "ms",
      ours: median(runs.ours.map((run) => run.ms)),
      versus: { name: "baseline", value: median(runs.baseline.map((run) => run.ms)) },
      target: atMost(15),
    });
  }
  return figures;
}
