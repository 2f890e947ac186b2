// What the Hub keeps of a document, which is never quite what it was sent.

import { isDeepStrictEqual } from "node:util";

const DROPPED = ["$schema", "@context", "@type"];
const SERVER_OWNED = ["specVersion", "source", "createdAt", "updatedAt"];
const TIMESTAMPS = ["opensAt", "postedAt"];

export function storedForm(document, { specVersion, publisher, submittedBy, originalId, at }) {
  return {
    specVersion,
    ...contentOf(document),
    source: {
      publisher,
      submittedBy,
      submittedAt: at,
      ingestedVia: "publisher_api",
      ...(originalId !== undefined && { originalId }),
      verifiedAgainstSource: null,
    },
    createdAt: at,
    updatedAt: at,
  };
}

export function isRepeat(document, stored) {
  // The Hub compares amounts as text, and its database spells these without the exponent.
  const hasExponent = Object.values(document.fundingInfo ?? {}).some(
    (value) => typeof value === "number" && String(value).includes("e"),
  );
  return !hasExponent && isDeepStrictEqual(contentOf(document), contentOf(stored));
}

/** The publisher's own members, sorted so that no client can rely on their order. */
function contentOf(document) {
  const members = Object.entries(document)
    .filter(([name]) => !DROPPED.includes(name) && !SERVER_OWNED.includes(name))
    .map(([name, value]) => [name, normalized(name, value)])
    .filter(([, value]) => !isEmpty(value))
    .sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(members);
}

function normalized(name, value) {
  if (value === null) return null;
  if (TIMESTAMPS.includes(name)) return new Date(value).toJSON();
  if (name === "fundingInfo") {
    return Object.fromEntries(Object.entries(value).filter(([, member]) => member !== null));
  }
  return typeof value === "string" ? value.toWellFormed() : value;
}

function isEmpty(value) {
  return value === null || (typeof value === "object" && Object.keys(value).length === 0);
}
