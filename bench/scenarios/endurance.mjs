// Whether `serve` grows with use: its resident memory early in a long run, and at the end.

import { ourEndpoint } from "../harness/endpoint.mjs";
import { spawnHub } from "../harness/hub.mjs";
import { loadOurs } from "../harness/load.mjs";
import { residentMemory } from "../harness/memory.mjs";
import { atMostTimes } from "../harness/targets.mjs";

const EARLY_CALLS = 10_000;
const CALLS = 100_000;

/** @type {import("../index.mjs").Scenario} */
export async function measure(scope) {
  const server = await ourEndpoint(scope, await spawnHub(scope, { size: 160 }));
  await loadOurs(server, { first: 0, calls: EARLY_CALLS });
  const early = residentMemory(server.pid);
  await loadOurs(server, { first: EARLY_CALLS, calls: CALLS - EARLY_CALLS });
  return [
    {
      name: `Resident memory after ${CALLS.toLocaleString("en")} metered searches`,
      unit: "MB",
      ours: residentMemory(server.pid),
      versus: { name: `after ${EARLY_CALLS.toLocaleString("en")}`, value: early },
      target: atMostTimes(1.1),
    },
  ];
}
