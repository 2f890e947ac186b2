// Each operation of `serve`, signed in and metered, one call at a time on a kept connection.

import { recordPath, searchPath } from "../baseline/paths.mjs";
import {
  baselineFetch,
  baselineSearch,
  known,
  OPERATIONS,
  remoteFetch,
  remoteSearch,
} from "../data/operations.mjs";
import { query } from "../data/queries.mjs";
import { atEachSize, SMALLEST, sizeLabel } from "../harness/catalog.mjs";
import { direct } from "../harness/direct.mjs";
import { baselineEndpoint, ourEndpoint, post } from "../harness/endpoint.mjs";
import { spawnHub } from "../harness/hub.mjs";
import { warmMedians } from "../harness/sampling.mjs";

/** @import { Row } from "../harness/report.mjs" */

// The fake Hub reads every record for each search, so the baseline gets slow at the larger sizes.
const CALLS = { warmUp: 8, timed: 40 };
const CALLS_WHEN_SMALL = { warmUp: 200, timed: 200 };

/**
 * @param {import("../harness/support.mjs").Scope} scope
 * @param {number} size
 * @returns {Promise<Row[]>}
 */
async function measureSize(scope, size) {
  const origin = await spawnHub(scope, { size });
  const [server, other] = [await ourEndpoint(scope, origin), await baselineEndpoint(scope, origin)];
  const calls = size === SMALLEST ? CALLS_WHEN_SMALL : CALLS;
  const search = await warmMedians(calls, {
    ours: (n) => post(server, remoteSearch, n),
    baseline: (n) => post(other, baselineSearch, n),
    floor: (n) => direct(origin + searchPath(query(n))),
  });
  const fetch = await warmMedians(calls, {
    ours: (n) => post(server, remoteFetch, n),
    baseline: (n) => post(other, baselineFetch, n),
    floor: (n) => direct(origin + recordPath(known(n).id)),
  });
  const trials = Object.entries(OPERATIONS).map(([name, nth]) => [
    name,
    (/** @type {number} */ n) => post(server, nth, n),
  ]);
  const others = await warmMedians(CALLS, Object.fromEntries(trials));
  const times = { "`opportunity.search`": search.ours, ...others, "fetch a listing": fetch.ours };
  return [
    { path: `HTTP search, ${sizeLabel(size)}`, ...search },
    ...(size === SMALLEST ? [{ path: "HTTP fetch", ...fetch }] : []),
    ...Object.entries(times).map(([call, ms]) => ({ door: "HTTP", call, size, ms })),
  ];
}

/** @type {import("../index.mjs").Scenario} */
export const measure = () => atEachSize(measureSize);
