// Records and documents for tests. Every organization and programme is invented.

import { bounties } from "./samples/bounties.mjs";
import { grants } from "./samples/grants.mjs";
import { hackathons } from "./samples/hackathons.mjs";
import { daysFromNow } from "./samples/parts.mjs";
import { ventures } from "./samples/ventures.mjs";

export { daysFromNow };

/** A minimal valid document to submit. An override of `undefined` removes that member. */
export function makeDocument(overrides = {}) {
  const fundingType = overrides.fundingType ?? "grant";
  const required = fundingType === "bounty" ? { bountyKind: "task", reward: 500 } : {};
  const document = {
    specVersion: "1.0.0",
    id: "example-org:round-1",
    fundingType,
    title: "Example builder round",
    description: "Support for people who maintain shared libraries.",
    status: "open",
    operatingOrganizations: [{ name: "Example Org", slug: "example-org" }],
    source: {},
    fundingDetails: { fundingType, ...required },
    ...overrides,
  };
  return Object.fromEntries(Object.entries(document).filter(([, value]) => value !== undefined));
}

/** A minimal valid record, as the Hub would serve it. */
export function makeRecord(overrides = {}) {
  return makeDocument({
    id: "example-org:record-1",
    title: "Example listing",
    source: { ingestedVia: "import", verifiedAgainstSource: null },
    createdAt: daysFromNow(-30),
    updatedAt: daysFromNow(-1),
    ...overrides,
  });
}

/** A fresh copy of a small public set with every kind of type, status, amount and deadline. */
export function sampleRecords() {
  return [...grants(), ...hackathons(), ...bounties(), ...ventures()].map((sample) =>
    makeRecord({ createdAt: sample.postedAt ?? daysFromNow(-90), ...sample }),
  );
}
