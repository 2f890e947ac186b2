// What every client pays before its first question: the time and memory to list the tools.

import { baseline, node, ours } from "../harness/commands.mjs";
import { spawnHub } from "../harness/hub.mjs";
import { bareNodeMemory, peakMemory } from "../harness/memory.mjs";
import { untilExit } from "../harness/run.mjs";
import { interleave, median } from "../harness/sampling.mjs";
import { withSession } from "../harness/session.mjs";
import { atMostTimes, fasterBy } from "../harness/targets.mjs";

/** @import { Command } from "../harness/support.mjs" */

const ROUNDS = 21;

/** @param {Command} command */
function untilToolsListed(command) {
  const start = performance.now();
  return withSession(command, ({ pid }) => ({
    ms: performance.now() - start,
    mb: peakMemory(pid),
  }));
}

/** @type {import("../index.mjs").Scenario} */
export async function measure(scope) {
  const origin = await spawnHub(scope, { size: 0 });
  const runs = await interleave(ROUNDS, {
    ours: async () => untilToolsListed(await ours(scope, origin)),
    baseline: async () => untilToolsListed(await baseline(scope, origin)),
    bareTime: async () => untilExit(await node(scope, origin, ["-e", "0"])).ms,
    bareMemory: () => bareNodeMemory(scope, origin),
  });
  const time = /** @type {const} */ ({
    name: "Spawn to `tools/list`",
    unit: "ms",
    ours: median(runs.ours.map((run) => run.ms)),
  });
  const memory = /** @type {const} */ ({
    name: "Peak memory at `tools/list`",
    unit: "MB",
    ours: median(runs.ours.map((run) => run.mb)),
  });
  return [
    {
      ...time,
      versus: { name: "`node -e 0`", value: median(runs.bareTime) },
      target: atMostTimes(1.15),
    },
    {
      ...time,
      versus: { name: "baseline", value: median(runs.baseline.map((run) => run.ms)) },
      target: fasterBy(6),
    },
    {
      ...memory,
      versus: { name: "bare Node", value: median(runs.bareMemory) },
      target: atMostTimes(1.3),
    },
    { ...memory, versus: { name: "baseline", value: median(runs.baseline.map((run) => run.mb)) } },
    {
      path: "stdio start",
      ours: time.ours,
      baseline: median(runs.baseline.map((run) => run.ms)),
      floor: median(runs.bareTime),
    },
  ];
}
