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
