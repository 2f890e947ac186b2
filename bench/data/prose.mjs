import { ADJECTIVES, CITIES, ECOSYSTEMS, NAMES, NOUNS, VERBS } from "./vocabulary.mjs";

/** @import { Random } from "./random.mjs" */
/** @typedef {(min: number, max: number) => string} Write Writes `min` to `max` sentences. */

const SENTENCES = [
  "{funder} offers funding for {adjective} {nouns} that {verb} {topic} on {ecosystem}.",
  "Applicants should {verb} the {noun} and {verb} their {nouns} before the {noun} closes.",
  "The {noun} is open to {adjective} teams working on {topic}, {nouns} or {nouns}.",
  "Each {noun} is judged on its {adjective} {noun}, its {nouns} and its value to {topic}.",
  "Past recipients include {name}, {name} and {name}, who went on to {verb} {adjective} {nouns}.",
  "Rewards are paid after {number} days, once {funder} has been able to {verb} every {noun}.",
  "We are looking for people who can {verb} {nouns} and make {topic} more {adjective}.",
  "{name} will {verb} the {adjective} {nouns} together with {name} in {city}.",
  "Work on {topic} is in scope; {adjective} {nouns} and {nouns} without any {noun} are not.",
  "Proposals must explain how they {verb} the {noun}, with {nouns} for the first {number} weeks.",
  "Priority goes to {nouns} that {verb} {adjective} {nouns} for the {ecosystem} community.",
  "Since its last {noun}, {funder} has helped {number} {nouns} to {verb} and {verb} {nouns}.",
  "If the {noun} is {adjective}, reviewers may ask you to {verb} it with the {name} {noun}.",
  "Grants cover {nouns}, {nouns} and the cost of {adjective} {nouns}, but no {noun}.",
  "Anyone with experience in {topic} may apply, whether or not they {verb} {nouns} today.",
  "See the {name} {noun} for {adjective} {nouns} and answers about {topic}.",
];

/** @param {string} noun */
export function plural(noun) {
  if (/[^aeiou]y$/.test(noun)) return `${noun.slice(0, -1)}ies`;
  return /(s|x|ch)$/.test(noun) ? `${noun}es` : `${noun}s`;
}

/**
 * Returns a writer for one record. Its funder and topics recur, as a real listing's subject does.
 * @param {Random} random
 * @param {{ funder: string, topics: string[] }} subject
 * @returns {Write}
 */
export function writer(random, { funder, topics }) {
  /** @type {Record<string, () => string>} */
  const slots = {
    funder: () => funder,
    topic: () => random.pick(topics),
    noun: () => random.zipf(NOUNS),
    nouns: () => plural(random.zipf(NOUNS)),
    verb: () => random.zipf(VERBS),
    adjective: () => random.zipf(ADJECTIVES),
    name: () => random.zipf(NAMES),
    ecosystem: () => random.zipf(ECOSYSTEMS),
    city: () => random.zipf(CITIES),
    number: () => String(random.between(2, 90)),
  };
  const sentence = () => random.pick(SENTENCES).replace(/\{(\w+)\}/g, (_, slot) => slots[slot]());
  return (min, max) => random.several(min, max, sentence).join(" ");
}
