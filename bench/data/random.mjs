/**
 * MurmurHash3's finalizer: neighbouring inputs give unrelated outputs.
 * @param {number} n
 */
function mix(n) {
  const first = Math.imul(n ^ (n >>> 16), 0x85ebca6b);
  const second = Math.imul(first ^ (first >>> 13), 0xc2b2ae35);
  return (second ^ (second >>> 16)) >>> 0;
}

/** Seeded random choices, so that every run measures the same inputs. */
export class Random {
  #state;

  /** @param {number} seed */
  constructor(seed) {
    this.#state = mix(seed);
  }

  /** A number from 0 up to, but not including, 1. */
  next() {
    this.#state = (this.#state + 0x9e3779b9) >>> 0;
    return mix(this.#state) / 2 ** 32;
  }

  /**
   * An integer, with both ends included.
   * @param {number} min
   * @param {number} max
   */
  between(min, max) {
    return min + Math.floor(this.next() * (max - min + 1));
  }

  /** @param {number} probability */
  chance(probability) {
    return this.next() < probability;
  }

  /**
   * @template T
   * @param {readonly T[]} items
   */
  pick(items) {
    return items[this.between(0, items.length - 1)];
  }

  /**
   * Picks the nth item about 1/n as often as the first, the way words occur in real text.
   * @template T
   * @param {readonly T[]} items
   */
  zipf(items) {
    return items[Math.floor((items.length + 1) ** this.next()) - 1];
  }

  /**
   * From `min` to `max` results of `make`.
   * @template T
   * @param {number} min
   * @param {number} max
   * @param {() => T} make
   */
  several(min, max, make) {
    return Array.from({ length: this.between(min, max) }, make);
  }
}
