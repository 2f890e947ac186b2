// A search in a running server, over keywords, sentences, misspellings and plain filters. The
// baseline does less: the Hub matches one substring, so most of these queries find it nothing.

import { searchPath } from "../baseline/paths.mjs";
import { query } from "../data/queries.mjs";
import { primeCache, searchCatalog, sizeLabel } from "../harness/catalog.mjs";
import { baseline } from "../harness/commands.mjs";
import { direct } from "../harness/direct.mjs";
import { spawnHub } from "../harness/hub.mjs";
import { bareNodeMemory, peakMemory } from "../harness/memory.mjs";
import { interleave, median, percentile, warmTimes } from "../harness/sampling.mjs";
import { withSession } from "../harness/session.mjs";
import { atMost, atMostTimes } from "../harness/targets.mjs";

/** @import { Figure, Row } from "../harness/report.mjs" */
/** @import { Scope } from "../harness/support.mjs" */

const CASES = [
  { size: 160, rounds: 5, time: atMost(3), memory: atMostTimes(1.6) },
  { size: 1_600, rounds: 3 },
  { size: 16_000, rounds: 3, time: atMost(10) },
];

/**
 * @param {Scope} scope
 * @param {(typeof CASES)[number]} options
 * @returns {Promise<Row[]>}
 */
async function measureCase(scope, { size, rounds, time, memory }) {
  const origin = await spawnHub(scope, { size });
  const primed = await primeCache(scope, origin);
  const runs = await interleave(rounds, {
    ours: async (round) =>
      withSession(await primed(), async (session) => ({
        times: await warmTimes(round, (n) => searchCatalog(session, query(n))),
        mb: peakMemory(session.pid),
      })),
    baseline: async (round) =>
      withSession(await baseline(scope, origin), (session) =>
        warmTimes(round, (n) => session.search(query(n))),
      ),
    direct: (round) => warmTimes(round, (n) => direct(origin + searchPath(query(n)))),
    bareMemory: () => bareNodeMemory(scope, origin),
  });
  const ourTimes = runs.ours.flatMap((run) => run.times);
  /** @type {(label: string, percent: number) => Figure} */
  const timeAt = (label, percent) => ({
    name: `Warm search, ${sizeLabel(size)}, ${label}`,
    unit: "ms",
    ours: percentile(ourTimes, percent),
    versus: { name: "baseline", value: percentile(runs.baseline.flat(), percent) },
  });
  return [
    { ...timeAt("median", 50), target: time },
    timeAt("p95", 95),
    {
      name: `Peak memory while searching ${sizeLabel(size)}`,
      unit: "MB",
      ours: median(runs.ours.map((run) => run.mb)),
      versus: { name: "bare Node", value: median(runs.bareMemory) },
      target: memory,
    },
    {
      path: `stdio search, ${sizeLabel(size)}`,
      ours: median(ourTimes),
      baseline: median(runs.baseline.flat()),
      floor: median(runs.direct.flat()),
    },
    { door: "stdio", call: "search", size, ms: median(ourTimes) },
  ];
}

/** @type {import("../index.mjs").Scenario} */
export async function measure(scope) {
  const figures = [];
  for (const options of CASES) figures.push(...(await measureCase(scope, options)));
  return figures;
}
