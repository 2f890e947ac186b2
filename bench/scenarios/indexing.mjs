// From an empty cache to the first answer out of the catalog: download, parse and index.

import { sizeLabel, untilCatalogReady } from "../harness/catalog.mjs";
import { ours } from "../harness/commands.mjs";
import { direct } from "../harness/direct.mjs";
import { spawnHub } from "../harness/hub.mjs";
import { bareNodeMemory, peakMemory } from "../harness/memory.mjs";
import { interleave, median } from "../harness/sampling.mjs";
import { withSession } from "../harness/session.mjs";
import { atMost, atMostTimes } from "../harness/targets.mjs";

const CASES = [
  { size: 160, rounds: 7, memory: atMostTimes(1.6) },
  { size: 1_600, rounds: 3 },
  { size: 16_000, rounds: 3, memory: atMost(200) },
];

/** @param {import("../harness/session.mjs").Session} session */
async function buildCatalog(session) {
  const start = performance.now();
  await untilCatalogReady(session);
  return { ms: performance.now() - start, mb: peakMemory(session.pid) };
}

/** @type {import("../index.mjs").Scenario} */
export async function measure(scope) {
  /** @type {import("../harness/report.mjs").Row[]} */
  const figures = [];
  for (const { size, rounds, memory } of CASES) {
    const origin = await spawnHub(scope, { size });
    const download = () => direct(`${origin}/v1/export/opportunities.json`);
    // The fake Hub builds its export on first request, which is not our time.
    await download();
    const runs = await interleave(rounds, {
      ours: async () => withSession(await ours(scope, origin), buildCatalog),
      download,
      bareMemory: () => bareNodeMemory(scope, origin),
    });
    figures.push(
      {
        name: `Cold catalog ready, ${sizeLabel(size)}`,
        unit: "ms",
        ours: median(runs.ours.map((run) => run.ms)),
        versus: { name: "download alone", value: median(runs.download.map((run) => run.ms)) },
      },
      {
        name: `Peak memory while indexing ${sizeLabel(size)}`,
        unit: "MB",
        ours: median(runs.ours.map((run) => run.mb)),
        versus: { name: "bare Node", value: median(runs.bareMemory) },
        target: memory,
      },
      {
        door: "stdio",
        call: "first search, cold cache",
        size,
        ms: median(runs.ours.map((run) => run.ms)),
      },
    );
  }
  return figures;
}
