import { plural } from "./prose.mjs";
import { Random } from "./random.mjs";
import { FUNDING_TYPES } from "./records.mjs";
import { ADJECTIVES, ECOSYSTEMS, NOUNS, TOPICS, VERBS } from "./vocabulary.mjs";

/** @param {Random} random */
function keywords(random) {
  const others = random.several(0, 2, () => random.zipf(NOUNS));
  return { q: [random.pick(TOPICS), ...others].join(" ") };
}

/** @param {Random} random */
function sentence(random) {
  const topic = random.pick(TOPICS);
  const things = `${random.zipf(ADJECTIVES)} ${plural(random.zipf(NOUNS))}`;
  const q = random.pick([
    `where can I get funding to ${random.zipf(VERBS)} ${things} for ${topic}?`,
    `we are a small team working on ${topic} and need a grant for ${things}`,
    `is anyone on ${random.zipf(ECOSYSTEMS)} paying for ${things} in ${topic}`,
  ]);
  return { q };
}

/** @param {Random} random */
function misspelling(random) {
  const topic = random.pick(TOPICS.filter((topic) => topic.length > 6));
  const at = random.between(1, topic.length - 2);
  const [first, second] = topic.slice(at);
  const slip = random.pick([second + first, second, first + first + second]);
  return { q: `${topic.slice(0, at)}${slip}${topic.slice(at + 2)} ${random.zipf(NOUNS)}` };
}

/**
 * Only filters that the Hub has too, so that the baseline can be asked.
 * @param {Random} random
 */
function filtersOnly(random) {
  return {
    ...random.pick([
      { fundingType: [random.zipf(FUNDING_TYPES)] },
      { ecosystem: [random.zipf(ECOSYSTEMS)] },
      { minAward: random.between(1, 100) * 1000 },
    ]),
    ...random.pick([{ status: ["open"] }, { sort: "postedAt", order: "desc" }, {}]),
  };
}

const KINDS = [keywords, sentence, misspelling, filtersOnly];

/**
 * The arguments of the nth search. The kinds take turns, so any stretch holds an even mix.
 * @param {number} index
 * @returns {object}
 */
export function query(index) {
  // Records have the seeds from zero up.
  return KINDS[index % KINDS.length](new Random(-1 - index));
}

/**
 * The nth search by keywords alone.
 * @param {number} index
 */
export const words = (index) => keywords(new Random(-1 - index)).q;
