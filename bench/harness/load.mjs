import { createRequire } from "node:module";
import { baselineSearch, remoteSearch } from "../data/operations.mjs";
import { message } from "./endpoint.mjs";

/** @import { Endpoint } from "./endpoint.mjs" */
/** @typedef {{ first: number, calls: number }} Batch */

// It has no types.
const autocannon = createRequire(import.meta.url)("autocannon");

export const CONNECTIONS = 32;

/**
 * Makes `calls` searches, numbered from `first`, as fast as they are answered. Replies are checked
 * by their text: parsing each would take much of a core from the server.
 * @param {Endpoint} endpoint
 * @param {Batch} batch
 * @param {(index: number) => import("../data/operations.mjs").Call} nth
 * @param {string} proof Text that only a good reply holds.
 */
async function load(endpoint, { first, calls }, nth, proof) {
  let next = first;
  let good = 0;
  let failure = "";
  /** @param {object} request */
  const setupRequest = (request) => ({ ...request, ...message(endpoint, nth(next), next++) });
  /** @param {string} body */
  const verifyBody = (body) => {
    const isGood = body.includes(proof) && !body.includes('"isError":true');
    if (isGood) good++;
    else failure ||= body;
    return isGood;
  };
  const run = autocannon({
    url: endpoint.url,
    connections: CONNECTIONS,
    amount: calls,
    requests: [{ setupRequest }],
    verifyBody,
    bailout: 1,
    sampleInt: 50,
  });

  // Its own figures are in whole milliseconds, and its clock runs on to the next sample.
  /** @type {number[]} */
  const times = [];
  let [start, end] = [Number.POSITIVE_INFINITY, 0];
  /** @type {(client: unknown, status: number, bytes: number, ms: number) => void} */
  const onResponse = (_client, _status, _bytes, ms) => {
    end = performance.now();
    start = Math.min(start, end - ms);
    times.push(ms);
  };
  run.on("response", onResponse);
  run.on("reqError", (/** @type {Error} */ error) => {
    failure ||= error.message;
  });
  const { non2xx } = await run;
  if (failure || non2xx > 0 || good !== calls) {
    throw new Error(`${good} of ${calls} searches succeeded. ${failure}`);
  }
  return { perSecond: (calls * 1000) / (end - start), times };
}

/** @typedef {(endpoint: Endpoint, batch: Batch) => ReturnType<typeof load>} Load */

/** @type {Load} */
export const loadOurs = (endpoint, batch) =>
  load(endpoint, batch, remoteSearch, '"source":{"kind":"catalog"');

/** @type {Load} */
export const loadBaseline = (endpoint, batch) =>
  load(endpoint, batch, baselineSearch, '"structuredContent":{"total":');
