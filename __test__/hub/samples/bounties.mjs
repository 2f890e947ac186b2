// Paid work: bounties and requests for proposals.

import { daysFromNow, fixed, links, organization, rolling } from "./parts.mjs";

const security = (...tiers) => ({
  fundingType: "bounty",
  bountyKind: "security",
  rewardTiers: tiers.map(([severity, payout]) => ({
    severity,
    assetType: "smart_contract",
    payout,
  })),
});

export const bounties = () => [
  {
    id: "orrery-exchange:bug-bounty",
    fundingType: "bounty",
    title: "Orrery Bug Bounty",
    summary: "Rewards for vulnerabilities in the exchange's pools and router.",
    description: "Report a security flaw in private, with a proof of concept on a local fork.",
    operatingOrganizations: [organization("Orrery Exchange", "protocol")],
    ecosystems: ["Ethereum", "Arbitrum"],
    // The real data spells this category in two ways as well.
    categories: ["Defi", "Security"],
    ...links("orrery/security"),
    fundingInfo: { currency: "USD", minAward: 1000, maxAward: 1_000_000 },
    postedAt: daysFromNow(-300),
    deadlines: [rolling()],
    fundingDetails: security(
      ["critical", { model: "percentage", percent: 10, basis: "value_at_risk", cap: 1_000_000 }],
      ["high", { model: "range", min: 10_000, max: 50_000 }],
      ["low", { model: "fixed", amount: 1000 }],
    ),
  },
  {
    id: "tidewrack:bug-bounty",
    fundingType: "bounty",
    title: "Tidewrack Bug Bounty",
    description:
      "Covers the deposit and withdrawal contracts. A security council sets each reward.",
    operatingOrganizations: [organization("Tidewrack", "protocol")],
    ecosystems: ["Ethereum"],
    categories: ["Security", "Staking"],
    applicationUrl: "https://example.org/tidewrack/security/report",
    deadlines: [rolling()],
    fundingDetails: security(["critical", { model: "discretionary" }]),
  },
  {
    id: "brindle-network:translate-docs",
    fundingType: "bounty",
    title: "Translate the Brindle Docs into Japanese",
    description: "Translate twelve guides (日本語), and keep their code samples running.",
    operatingOrganizations: [organization("Brindle Network", "protocol")],
    ecosystems: ["Base"],
    categories: ["Documentation"],
    ...links("brindle/translation"),
    fundingInfo: { currency: "USDC", minAward: 800, maxAward: 800 },
    postedAt: daysFromNow(-4),
    deadlines: [fixed("submission", 13)],
    fundingDetails: { fundingType: "bounty", bountyKind: "task", reward: 800 },
  },
  {
    id: "kestrelmoor:treasury-audit",
    fundingType: "rfp",
    title: "Kestrelmoor Treasury Audit RFP",
    summary: "Seeking one firm to audit a new timelock and its vesting contracts.",
    description: "Proposals should name the reviewers, a fixed price and the earliest start date.",
    operatingOrganizations: [organization("Kestrelmoor", "dao")],
    ecosystems: ["Ethereum"],
    categories: ["Security", "Governance"],
    ...links("kestrelmoor/audit"),
    fundingInfo: { currency: "USD", budget: 140_000 },
    postedAt: daysFromNow(-8),
    deadlines: [fixed("submission", 19)],
    fundingDetails: {
      fundingType: "rfp",
      scope: "About 2,400 lines of Solidity.",
      requirements: ["Three published audit reports", "A review of the fixes"],
    },
  },
  {
    id: "lumen-foundation:explorer-rfp",
    fundingType: "rfp",
    title: "Lumen Block Explorer RFP",
    description: "A two-year contract to host an open-source explorer. A vendor has been chosen.",
    status: "closed",
    operatingOrganizations: [organization("Lumen Foundation", "foundation")],
    ecosystems: ["Optimism"],
    categories: ["Infrastructure"],
    website: "https://example.org/lumen-foundation/explorer",
    fundingInfo: { currency: "USD", maxAward: 200_000 },
    postedAt: daysFromNow(-95),
    deadlines: [fixed("submission", -50)],
  },
];
