// Money for companies: accelerators and funds.

import { daysFromNow, fixed, links, organization, rolling } from "./parts.mjs";

export const ventures = () => [
  {
    id: "halyard-works:cohort-5",
    fundingType: "accelerator",
    title: "Halyard Accelerator, Cohort 5",
    summary: "Twelve weeks of mentoring for pre-seed teams, ending in a demo day.",
    description: "Ten startups building payments or consumer apps get an investment and a desk.",
    operatingOrganizations: [organization("Halyard Works", "company")],
    sponsoringOrganizations: [organization("Brindle Network", "protocol")],
    ecosystems: ["Base", "Ethereum"],
    categories: ["Payments", "Consumer"],
    ...links("halyard/cohort-5"),
    fundingInfo: { currency: "USD", minAward: 150_000, maxAward: 150_000 },
    postedAt: daysFromNow(-22),
    deadlines: [fixed("application", 38), fixed("event start", 70), fixed("event end", 154)],
    fundingDetails: {
      fundingType: "accelerator",
      programDurationWeeks: 12,
      batchSize: 10,
      equity: "6%",
      funding: 150_000,
      stage: "pre-seed",
      location: "Tallinn, Estonia",
      online: false,
    },
  },
  {
    // Its only date is not a date to apply by.
    id: "fernhollow:founder-residency",
    fundingType: "accelerator",
    title: "Fernhollow Founder Residency",
    description:
      "A remote residency for climate founders, with a living grant and no equity taken.",
    status: "upcoming",
    operatingOrganizations: [organization("Fernhollow", "foundation")],
    ecosystems: ["Celo"],
    categories: ["Climate"],
    website: "https://example.org/fernhollow/residency",
    opensAt: daysFromNow(40),
    postedAt: daysFromNow(-1),
    deadlines: [fixed("event start", 100)],
    fundingDetails: { fundingType: "accelerator", programDurationWeeks: 8, online: true },
  },
  {
    id: "ninefold-tern:seed-fund",
    fundingType: "vc_fund",
    title: "Ninefold Tern Seed Fund",
    description: "First cheques for rollup, storage and cryptography companies. No intro needed.",
    operatingOrganizations: [organization("Ninefold Tern", "company")],
    ecosystems: ["Ethereum"],
    categories: ["Infrastructure"],
    ...links("ninefold-tern"),
    fundingInfo: { currency: "USD", budget: 40_000_000, minAward: 250_000, maxAward: 2_000_000 },
    postedAt: daysFromNow(-130),
    deadlines: [rolling()],
    fundingDetails: {
      fundingType: "vc_fund",
      checkSize: { min: 250_000, max: 2_000_000 },
      stages: ["pre-seed", "seed"],
      contactMethod: "form",
      activelyInvesting: true,
    },
  },
];
