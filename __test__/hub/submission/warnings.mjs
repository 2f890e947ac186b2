// The Hub's six advisory checks, in its order. None of them stops a write.

const DEADLINE_LABELS = [
  "application",
  "community feedback",
  "event end",
  "event start",
  "registration",
  "submission",
];
const PROGRAM_MODELS = ["grant", "incentives", "infra", "program"];
const SEVERITIES = ["critical", "high", "informational", "low", "medium"];
const ASSET_TYPES = ["blockchain_dlt", "smart_contract", "websites_and_applications"];

const BOUNDS = [
  ["min", "max"],
  ["floor", "cap"],
];

export function warningsFor(document) {
  const { deadlines = [], fundingDetails, fundingInfo } = document;
  const { programModel, rewardTiers: tiers = [] } = fundingDetails;
  return [
    ...deadlines.map(({ label }) =>
      unregistered("deadline label", label, DEADLINE_LABELS, "labels"),
    ),
    unregistered("programModel", programModel, PROGRAM_MODELS),
    ...tiers.map(({ severity }) => unregistered("reward tier severity", severity, SEVERITIES)),
    ...tiers.map(({ assetType }) => unregistered("reward tier assetType", assetType, ASSET_TYPES)),
    ...(fundingInfo?.currency ? [] : amountsOf(document).map(undenominated)),
    ...tiers.flatMap(({ payout }) => BOUNDS.map((bounds) => inverted(payout, bounds))),
  ].filter(Boolean);
}

function unregistered(subject, value, known, noun = "values") {
  if (typeof value !== "string" || known.includes(value)) return undefined;
  return `${subject} '${value}' is not registered; conventional ${noun} are ${known.join(", ")}`;
}

/** Every amount as "<where> <value>". */
function amountsOf({ fundingInfo, fundingDetails: details, milestones = [] }) {
  const payouts = details.rewardTiers?.map(({ payout }) => payout) ?? [];
  const places = [
    ["fundingInfo.", [fundingInfo], ["budget", "allocated", "minAward", "maxAward"]],
    ["bounty ", [details], ["reward"]],
    ["reward tier payout.", payouts, ["amount", "min", "max", "floor", "cap"]],
    ["accelerator ", [details], ["funding"]],
    ["prize ", details.prizes ?? [], ["amount"]],
    ["checkSize.", [details.checkSize], ["min", "max"]],
    ["milestone ", milestones, ["amount"]],
  ];
  return places.flatMap(([prefix, holders, names]) =>
    holders.flatMap((holder) =>
      names
        .filter((name) => typeof holder?.[name] === "number")
        .map((name) => `${prefix}${name} ${holder[name]}`),
    ),
  );
}

function undenominated(amount) {
  return (
    `${amount} has no fundingInfo.currency to denominate it; ` +
    "every monetary amount in the document must be denominated in the envelope currency"
  );
}

function inverted(payout, [low, high]) {
  if (!(payout?.[low] > (payout?.[high] ?? Infinity))) return undefined;
  const bounds = `${low} ${payout[low]} is above ${high} ${payout[high]}`;
  return `reward tier payout ${bounds}; no amount satisfies the bound`;
}
