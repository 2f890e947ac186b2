// Searches over HTTP under load. Ours verifies a token, charges an account and logs each call; the
// baseline only forwards. The load, the servers and the fake Hub all share this machine's cores.

import { baselineEndpoint, ourEndpoint } from "../harness/endpoint.mjs";
import { spawnHub } from "../harness/hub.mjs";
import { CONNECTIONS, loadBaseline, loadOurs } from "../harness/load.mjs";
import { peakMemory } from "../harness/memory.mjs";
import { interleave, median, percentile } from "../harness/sampling.mjs";
import { atLeastTimes } from "../harness/targets.mjs";

const WARM_UP_ROUNDS = 1;
const ROUNDS = 5;
const CALLS = 2_000;

/** @param {{ perSecond: number, times: number[] }[]} runs */
function summary(runs) {
  const timed = runs.slice(WARM_UP_ROUNDS);
  const times = timed.flatMap((run) => run.times);
  return { perSecond: median(timed.map((run) => run.perSecond)), p99: percentile(times, 99) };
}

/** @type {import("../index.mjs").Scenario} */
export async function measure(scope) {
  const origin = await spawnHub(scope, { size: 160 });
  const [server, other] = [await ourEndpoint(scope, origin), await baselineEndpoint(scope, origin)];
  const runs = await interleave(WARM_UP_ROUNDS + ROUNDS, {
    ours: (round) => loadOurs(server, { first: round * CALLS, calls: CALLS }),
    baseline: (round) => loadBaseline(other, { first: round * CALLS, calls: CALLS }),
  });
  const [ours, baseline] = [summary(runs.ours), summary(runs.baseline)];
  const name = `Metered HTTP searches, ${CONNECTIONS} connections`;
  return [
    {
      name,
      unit: "calls/s",
      ours: ours.perSecond,
      versus: { name: "baseline", value: baseline.perSecond },
      target: atLeastTimes(3),
    },
    {
      name: `${name}, p99`,
      unit: "ms",
      ours: ours.p99,
      versus: { name: "baseline", value: baseline.p99 },
    },
    {
      name: "Peak memory under that load",
      unit: "MB",
      ours: peakMemory(server.pid),
      versus: { name: "baseline", value: peakMemory(other.pid) },
    },
  ];
}
