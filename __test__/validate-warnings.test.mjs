import assert from "node:assert/strict";
import { test } from "node:test";
import { daysFromNow, makeDocument } from "./hub/records.mjs";
import {
  assertValid,
  operator,
  reportOn,
  reportsOn,
  times,
  withDetails,
  withTiers,
} from "./offline/index.mjs";

const TIER = "/fundingDetails/rewardTiers/0";
const IN_USD = { fundingInfo: { currency: "USD" } };

const tier = (members) => withTiers([{ payout: { model: "discretionary" }, ...members }], IN_USD);
const paying = (payout, overrides) => withTiers([{ severity: "low", payout }], overrides);
const share = (bounds) => ({ model: "percentage", percent: 10, basis: "value_at_risk", ...bounds });
const awarding = (bounds) => makeDocument({ fundingInfo: { currency: "USD", ...bounds } });
const labelled = (label) => makeDocument({ deadlines: [{ deadlineType: "rolling", label }] });
const due = (days, { deadlineType = "fixed", status = "open" } = {}) =>
  makeDocument({ status, deadlines: [{ deadlineType, date: daysFromNow(days) }] });
const sponsored = (count) =>
  makeDocument({
    sponsoringOrganizations: [operator(), ...times(count, (n) => operator({ slug: `s${n}` }))],
  });

/** Each is the start of a warning, a document that earns it, and near ones that earn none. */
const CASES = [
  [
    "unregistered_deadline_label: /deadlines/0/label: the conventional values are application,",
    labelled("Application"),
    [
      ...["application", "community feedback", "event end", "event start"].map(labelled),
      ...["registration", "submission", null].map(labelled),
    ],
  ],
  [
    "unregistered_program_model: /fundingDetails/programModel:",
    withDetails("grant", { programModel: "fellowship" }),
    ["grant", "incentives", "infra", "program", null].map((programModel) =>
      withDetails("grant", { programModel }),
    ),
  ],
  [
    `unregistered_severity: ${TIER}/severity:`,
    tier({ severity: "High" }),
    ["critical", "high", "medium", "low", "informational"].map((severity) => tier({ severity })),
  ],
  [
    `unregistered_asset_type: ${TIER}/assetType:`,
    tier({ assetType: "bridge" }),
    ["smart_contract", "blockchain_dlt", "websites_and_applications"].map((assetType) =>
      tier({ assetType }),
    ),
  ],
  [
    `payout_bounds_inverted: ${TIER}/payout: min is above max`,
    paying({ model: "range", min: 6, max: 5 }, IN_USD),
    [paying({ model: "range", min: 5, max: 5 }, IN_USD)],
  ],
  [
    `payout_bounds_inverted: ${TIER}/payout: floor is above cap`,
    paying(share({ floor: 6, cap: 5 }), IN_USD),
    [paying(share({ floor: 5, cap: 5 }), IN_USD), paying(share({ floor: 6, cap: null }), IN_USD)],
  ],
  [
    "award_bounds_inverted: /fundingInfo: minAward is above maxAward",
    awarding({ minAward: 5.5, maxAward: 5 }),
    [awarding({ minAward: 5, maxAward: 5 }), awarding({ minAward: 5, maxAward: null })],
  ],
  [
    "deadline_passed: /deadlines/0:",
    due(-2),
    [due(2), due(-2, { status: "closed" }), due(-2, { deadlineType: "rolling" })],
  ],
  ["many_organizations: 11 are named", sponsored(10), [sponsored(9)]],
];

for (const [start, warned, quiet] of CASES) {
  test(`warns of ${start}`, async (t) => {
    const reports = await reportsOn(t, [warned, ...quiet]);

    reports.forEach(assertValid);
    const [warnings, ...others] = reports.map((report) => report.warnings);
    assert.deepEqual(
      warnings.map((warning) => warning.slice(0, start.length)),
      [start],
    );
    assert.deepEqual(others.flat(), []);
  });
}

test("every kind of amount is named when there is no currency, and only then", async (t) => {
  const amounts = [
    ...["budget", "allocated", "minAward", "maxAward"].map((name) => [
      `/fundingInfo/${name}`,
      makeDocument({ fundingInfo: { [name]: 0 } }),
    ]),
    ["/milestones/0/amount", makeDocument({ milestones: [{ amount: 5 }] })],
    ["/fundingDetails/reward", withDetails("bounty", { bountyKind: "task", reward: 5 })],
    ["/fundingDetails/funding", withDetails("accelerator", { funding: 5, batchSize: 9 })],
    ["/fundingDetails/prizes/0/amount", withDetails("hackathon", { prizes: [{ amount: 5 }] })],
    ["/fundingDetails/checkSize/min", withDetails("vc_fund", { checkSize: { min: 5 } })],
    ["/fundingDetails/checkSize/max", withDetails("vc_fund", { checkSize: { max: 5 } })],
    [`${TIER}/payout/amount`, paying({ model: "fixed", amount: 5 })],
    [`${TIER}/payout/min, ${TIER}/payout/max`, paying({ model: "range", min: 1, max: 5 })],
    [`${TIER}/payout/floor, ${TIER}/payout/cap`, paying(share({ floor: 1, cap: 5 }))],
  ];
  const bare = amounts.map(([, document]) => document);
  const denominated = bare.map((document) => ({
    ...document,
    fundingInfo: { ...document.fundingInfo, currency: "ETH" },
  }));

  const warningsOn = async (documents) => (await reportsOn(t, documents)).map((r) => r.warnings);

  assert.deepEqual(
    await warningsOn(bare),
    amounts.map(([paths]) => [`amount_without_currency: ${paths}: set fundingInfo.currency`]),
  );
  assert.deepEqual((await warningsOn(denominated)).flat(), []);
});

test("many findings of one kind make one warning, which counts the rest", async (t) => {
  const milestones = times(100, (amount) => ({ amount }));

  const { warnings } = await reportOn(t, makeDocument({ milestones }));

  assert.equal(warnings.length, 1);
  assert.match(warnings[0], /\/milestones\/2\/amount and 97 more/);
});
