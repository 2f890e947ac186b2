/**
 * @typedef {object} Target
 * @property {(unit: string) => string} describe
 * @property {(ours: number, other: number) => boolean} isMet
 */

/** @type {(limit: number) => Target} */
export const atMost = (limit) => ({
  describe: (unit) => `at most ${limit} ${unit}`,
  isMet: (ours) => ours <= limit,
});

/** @type {(factor: number) => Target} */
export const atMostTimes = (factor) => ({
  describe: () => `at most ${factor}x`,
  isMet: (ours, other) => ours <= other * factor,
});

/** @type {(factor: number) => Target} */
export const fasterBy = (factor) => ({
  describe: () => `at least ${factor}x faster`,
  isMet: (ours, other) => ours * factor <= other,
});

/** @type {(factor: number) => Target} */
export const atLeastTimes = (factor) => ({
  describe: () => `at least ${factor}x`,
  isMet: (ours, other) => ours >= other * factor,
});

/** For every path that the baseline has. */
export const AHEAD_OR_AT_FLOOR = {
  description: "2x faster than the baseline, or within 20% of the floor",
  /** @param {import("./report.mjs").Race} race */
  isMet: ({ ours, baseline, floor }) => ours * 2 <= baseline || ours <= floor * 1.2,
};
