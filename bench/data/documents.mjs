import { writer } from "./prose.mjs";
import { Random } from "./random.mjs";
import { TOPICS } from "./vocabulary.mjs";

const LARGEST_BODY = 256 * 1024;
const LONGEST_DESCRIPTION = 50_000;
const MOST_ENTRIES = 100;

/**
 * The required members alone.
 * @param {number} index
 */
function smallest(index) {
  return {
    specVersion: "1.0.0",
    id: `example-org:small-${index}`,
    fundingType: "rfp",
    title: `Example ${TOPICS[index % TOPICS.length]} request`,
    description: "Support for people who maintain shared libraries.",
    status: "open",
    operatingOrganizations: [{ name: "Example Org", slug: "example-org" }],
    source: {},
    fundingDetails: { fundingType: "rfp" },
  };
}

/**
 * Prose up to the last byte that the Hub takes.
 * @param {number} index
 */
function largest(index) {
  const write = writer(new Random(index), { funder: "Example Org", topics: TOPICS.slice(0, 4) });
  /** @param {number} length */
  const prose = (length) => {
    const sentences = Math.ceil(length / 40);
    return `${write(sentences, sentences).slice(0, length - 1)}.`;
  };
  const requirements = Array.from({ length: MOST_ENTRIES }, () => prose(1_800));
  const document = {
    ...smallest(index),
    id: `example-org:large-${index}`,
    description: prose(LONGEST_DESCRIPTION),
    fundingDetails: { fundingType: "rfp", requirements, scope: "" },
  };
  const room = LARGEST_BODY - Buffer.byteLength(JSON.stringify(document));
  const scope = prose(room);
  // A few letters take more than one byte.
  document.fundingDetails.scope = scope.slice(Buffer.byteLength(scope) - room);
  return document;
}

/** Each makes its nth document, which has an id of its own. */
export const DOCUMENTS = { "smallest document": smallest, "256 KB document": largest };
