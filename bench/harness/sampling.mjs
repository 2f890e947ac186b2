/**
 * Runs every trial once a round, in an order that rotates, so that a machine that speeds up or
 * slows down treats all alike. Returns each trial's results under its name.
 * @template {Record<string, (round: number) => Promise<unknown>>} Trials
 * @param {number} rounds
 * @param {Trials} trials
 * @returns {Promise<{ [Name in keyof Trials]: Awaited<ReturnType<Trials[Name]>>[] }>}
 */
export async function interleave(rounds, trials) {
  const names = Object.keys(trials);
  /** @type {any} */
  const results = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (let turn = 0; turn < names.length; turn++) {
      const name = names[(round + turn) % names.length];
      results[name].push(await trials[name](round));
    }
  }
  return results;
}

// Together they stay within the 60 reads a minute that one state directory allows.
const WARM_UP_CALLS = 10;
const TIMED_CALLS = 48;

/**
 * Warms a server up, then times a batch of calls. Each call of each round gets its own index, so
 * every contender answers the same requests, and none is helped by having seen them before.
 * @param {number} round
 * @param {(index: number) => Promise<{ ms: number }>} call
 */
export async function warmTimes(round, call) {
  const calls = WARM_UP_CALLS + TIMED_CALLS;
  const times = [];
  for (let n = 0; n < calls; n++) times.push((await call(round * calls + n)).ms);
  return times.slice(WARM_UP_CALLS);
}

/**
 * By nearest rank, so the answer is always a value that was measured.
 * @param {number[]} values
 * @param {number} percent
 */
export function percentile(values, percent) {
  return values.toSorted((a, b) => a - b)[Math.ceil((values.length * percent) / 100) - 1];
}

/** @param {number[]} values */
export const median = (values) => percentile(values, 50);

/**
 * Interleaves single calls, and gives each trial's median time once the warm-up is over.
 * @template {string} Name
 * @param {{ warmUp: number, timed: number }} calls
 * @param {Record<Name, (index: number) => Promise<{ ms: number }>>} trials
 */
export async function warmMedians({ warmUp, timed }, trials) {
  /** @type {Record<string, { ms: number }[]>} */
  const runs = await interleave(warmUp + timed, trials);
  const medians = Object.entries(runs).map(([name, results]) => [
    name,
    median(results.slice(warmUp).map((result) => result.ms)),
  ]);
  return /** @type {Record<Name, number>} */ (Object.fromEntries(medians));
}
