import { writer } from "./prose.mjs";
import { Random } from "./random.mjs";
import { CITIES, ECOSYSTEMS, NAMES, TOPICS } from "./vocabulary.mjs";

/** @import { Write } from "./prose.mjs" */

const DAY_MS = 86_400_000;
// Dates count from today, so that the share of past deadlines is the same in every run.
const TODAY = Math.floor(Date.now() / DAY_MS) * DAY_MS;

// In order of frequency, like the vocabulary.
const STATUSES = ["open", "closed", "upcoming", "archived"];
const CURRENCIES = ["USD", "USD", "USD", "USDC", "ETH", "OP", "ARB", "EUR", "INR"];
const ORGANIZATION_KINDS = ["Foundation", "Labs", "DAO", "Collective", "Ventures"];

/** @type {Record<string, { title: string, details: (random: Random, write: Write) => object }>} */
const TYPES = {
  bounty: {
    title: "Bug Bounty",
    details: (random) => ({
      bountyKind: "security",
      rewardTiers: ["critical", "high", "medium", "low"].map((severity, rank) => ({
        severity,
        assetType: "smart_contract",
        payout: { model: "range", min: 1000, max: random.between(2, 9) * 10 ** (6 - rank) },
      })),
    }),
  },
  grant: {
    title: "Grants",
    details: (random) => ({ programModel: "grant", recurring: random.chance(0.5) }),
  },
  hackathon: {
    title: "Hackathon",
    details: (random) => ({ online: random.chance(0.3), location: random.zipf(CITIES) }),
  },
  rfp: {
    title: "Request for Proposals",
    details: (_, write) => ({ scope: write(4, 10), requirements: [write(1, 1), write(1, 2)] }),
  },
  accelerator: {
    title: "Accelerator",
    details: (random) => ({ online: random.chance(0.5), batchSize: random.between(6, 20) }),
  },
  vc_fund: {
    title: "Fund",
    details: (_, write) => ({ stages: ["pre-seed", "seed"], thesis: write(2, 4) }),
  },
};

export const FUNDING_TYPES = Object.keys(TYPES);

/** @param {number} days */
const fromToday = (days) => new Date(TODAY + days * DAY_MS).toISOString();

/** @param {string} text */
const capitalized = (text) => text.replace(/(^| )\w/g, (start) => start.toUpperCase());

/** @param {Random} random */
function organization(random) {
  // A few funders run many programmes, and many run one.
  const word = random.chance(0.5) ? random.zipf(NAMES) : random.pick(NAMES);
  const name = `${word} ${random.zipf(ORGANIZATION_KINDS)}`;
  const slug = name.toLowerCase().replace(" ", "-");
  return { name, slug, website: `https://${slug}.example/` };
}

/** @param {Random} random */
function fundingInfo(random) {
  const currency = random.zipf(CURRENCIES);
  const amount = random.between(1, 20) * 10 ** random.between(3, 5);
  return random.pick([
    { currency, maxAward: amount },
    { currency, minAward: amount / 10, maxAward: amount },
    { currency, budget: amount * 10 },
    { currency, budget: amount * 10, maxAward: amount },
    undefined,
  ]);
}

/**
 * @param {Random} random
 * @param {string} status
 */
function deadlines(random, status) {
  const isOver = status === "closed" || status === "archived";
  const day = isOver ? random.between(-300, -10) : random.between(-10, 180);
  /** @type {(label: string, days: number) => object} */
  const fixed = (label, days) => ({ label, deadlineType: "fixed", date: fromToday(days) });
  return random.pick([
    [{ label: "application", deadlineType: "rolling" }],
    [fixed("application", day)],
    [fixed("registration", day), fixed("event start", day + 3), fixed("event end", day + 5)],
    undefined,
  ]);
}

/**
 * A fictional record of 5 to 6 KB on average, like the Hub's. It depends on `index` alone, so a
 * small dataset is the start of a large one, and any process can tell its ids.
 * @param {number} index
 */
export function record(index) {
  const random = new Random(index);
  const operator = organization(random);
  const topics = [...new Set(random.several(2, 4, () => random.zipf(TOPICS)))];
  const write = writer(random, { funder: operator.name, topics });
  const fundingType = random.zipf(FUNDING_TYPES);
  const { title, details } = TYPES[fundingType];
  const status = random.zipf(STATUSES);
  const posted = random.between(-900, -310);
  return {
    specVersion: "1.0.0",
    id: `${operator.slug}:${fundingType}-${index}`,
    fundingType,
    title: `${operator.name} ${capitalized(topics[0])} ${title}`,
    summary: write(1, 2),
    description: random.several(2, 8, () => write(3, 8)).join("\n\n"),
    status,
    operatingOrganizations: [{ ...operator, description: write(1, 3) }],
    sponsoringOrganizations: random.chance(0.3) ? [organization(random)] : undefined,
    source: { ingestedVia: "import", verifiedAgainstSource: null },
    ecosystems: [...new Set(random.several(1, 3, () => random.zipf(ECOSYSTEMS)))],
    categories: topics.map(capitalized),
    eligibility: write(2, 5),
    prerequisites: write(1, 4),
    additionalReferences: write(3, 8),
    applicationUrl: random.chance(0.9) ? `${operator.website}apply/${index}` : undefined,
    website: operator.website,
    fundingInfo: fundingInfo(random),
    deadlines: deadlines(random, status),
    postedAt: fromToday(posted),
    createdAt: fromToday(posted + 1),
    updatedAt: fromToday(random.between(posted + 1, -1)),
    fundingDetails: { fundingType, ...details(random, write) },
  };
}

/** @param {number} count */
export const records = (count) => Array.from({ length: count }, (_, index) => record(index));
