import assert from "node:assert/strict";
import { test } from "node:test";
import { makeDocument } from "./hub/records.mjs";
import {
  assertProblems,
  assertValid,
  operator,
  reportOn,
  reportsOn,
  withDetails,
  withTiers,
} from "./offline/index.mjs";

const TIER = "/fundingDetails/rewardTiers/0";
const paying = (payout) => withTiers([{ severity: "high", payout }]);

/** Each is a title, a document, and all of its problems. */
const CASES = [
  [
    "an empty object is told every required member",
    {},
    {
      "/specVersion": /required.*1\.0\.0, 1\.0\.1/,
      "/id": /required.*string/,
      "/fundingType": /required.*grant, hackathon, bounty, accelerator, vc_fund, rfp/,
      "/title": /required.*string/,
      "/description": /required.*string/,
      "/status": /required.*upcoming, open, closed, archived/,
      "/operatingOrganizations": /required.*array/,
      "/source": /required.*object/,
      "/fundingDetails": /required.*object/,
    },
  ],
  ["a list of documents is not a document", [makeDocument()], { "": /must be an object/ }],
  [
    "unrelated problems come at once, each with what would be accepted",
    makeDocument({
      specVersion: "2.0.0",
      id: "example-org:round 1",
      title: "",
      summary: "s".repeat(501),
      ecosystems: ["Base", "Base"],
      categories: null,
      website: "https://example.org/é",
      opensAt: "2031-03-01T09:00:00+09:00",
      fundingInfo: { budget: "5000", minAward: -1 },
      operatingOrganizations: [operator({ contacts: [{ email: "grants at example.org" }] })],
      sponsoringOrganizations: [{ slug: "Big Sponsor" }],
    }),
    {
      "/specVersion": /1\.0\.0, 1\.0\.1/,
      "/id": /letters, digits and \. _ : -/,
      "/title": /not be empty/,
      "/summary": /at most 500/,
      "/ecosystems": /not repeat/,
      "/categories": /an array$/,
      "/website": /ASCII.*percent-encoded/,
      "/opensAt": /UTC.*ends in Z, such as/,
      "/fundingInfo/budget": /a number or null/,
      "/fundingInfo/minAward": /at least 0/,
      "/operatingOrganizations/0/contacts/0/email": /email address/,
      "/sponsoringOrganizations/0/name": /required/,
      "/sponsoringOrganizations/0/slug": /lowercase/,
    },
  ],
  [
    "a slip gets the nearest spelling, and the allowed members or values",
    makeDocument({
      status: "Open",
      application_url: "https://example.org/apply",
      fundingInfo: { curency: "USD" },
      socialLinks: [{ platform: "myspace", url: "https://example.org" }],
    }),
    {
      "/status": /upcoming, open, closed, archived \(did you mean open\?\)/,
      "/application_url": /did you mean applicationUrl\?.*allowed: specVersion, id, /,
      "/fundingInfo/curency": /mean currency\?.*currency, budget, allocated, minAward, maxAward/,
      "/socialLinks/0/platform": /one of twitter, .*blog$/,
    },
  ],
  ["a pointer escapes / and ~", makeDocument({ "a/b~c": 1 }), { "/a~1b~0c": /not allowed/ }],
  [
    "details are held to the chosen variant alone",
    withDetails("hackathon", { prizes: [{ track: "Wallets" }], reward: 5 }),
    {
      "/fundingDetails/prizes/0/amount": /required.*number/,
      "/fundingDetails/reward": /allowed: fundingType, location, online, tracks, prizes, teamSize$/,
    },
  ],
  [
    "details without a type are held to the document's",
    makeDocument({ fundingType: "rfp", fundingDetails: { scope: 7 } }),
    { "/fundingDetails/fundingType": /required/, "/fundingDetails/scope": /string or null/ },
  ],
  [
    "two types that disagree are one problem",
    makeDocument({ fundingDetails: { fundingType: "rfp", scope: "An audit" } }),
    { "/fundingDetails/fundingType": /must be "grant"/ },
  ],
  [
    "an unknown type chooses no variant",
    withDetails("VC Fund", { thesis: "Infrastructure" }),
    { "/fundingType": /mean vc_fund\?/, "/fundingDetails/fundingType": /mean vc_fund\?/ },
  ],
  [
    "a fixed deadline needs a date, and a rolling one does not",
    makeDocument({
      deadlines: [
        { deadlineType: "rolling" },
        { deadlineType: "fixed" },
        { deadlineType: "fixed", date: null },
      ],
    }),
    { "/deadlines/1/date": /required: a fixed/, "/deadlines/2/date": /null: a fixed/ },
  ],
  [
    "a security bounty pays by tiers",
    withDetails("bounty", { bountyKind: "security", reward: 5 }),
    { "/fundingDetails/reward": /not allowed/, "/fundingDetails/rewardTiers": /required/ },
  ],
  [
    "a task bounty pays something",
    withDetails("bounty", { bountyKind: "task" }),
    { "/fundingDetails/reward": /either reward or rewardTiers/ },
  ],
  [
    "a task bounty pays one way",
    withDetails("bounty", {
      bountyKind: "task",
      reward: 5,
      rewardTiers: [{ label: "Any", payout: { model: "discretionary" } }],
    }),
    { "/fundingDetails/reward": /either reward or rewardTiers/ },
  ],
  [
    "a tier says what it pays for",
    withTiers([{ payout: { model: "discretionary" } }]),
    { [`${TIER}/severity`]: /a severity, an assetType or a label/ },
  ],
  [
    "a payout has the figures of its model and no others",
    paying({ model: "range", amount: 5, min: 1 }),
    { [`${TIER}/payout/amount`]: /takes min and max/, [`${TIER}/payout/max`]: /required/ },
  ],
  [
    "a percentage has a basis and stops at 100",
    paying({ model: "percentage", percent: 100.5, cap: 9 }),
    { [`${TIER}/payout/percent`]: /at most 100/, [`${TIER}/payout/basis`]: /required/ },
  ],
  [
    "a slug that is wrong is not then demanded of the id",
    makeDocument({ operatingOrganizations: [operator({ slug: "Example Org" })] }),
    { "/operatingOrganizations/0/slug": /lowercase/ },
  ],
];

for (const [title, document, problems] of CASES) {
  test(title, async (t) => assertProblems(await reportOn(t, document), "standard", problems));
}

test("the smallest document of each type is valid, in both versions", async (t) => {
  const documents = ["grant", "hackathon", "bounty", "accelerator", "vc_fund", "rfp"].flatMap(
    (fundingType) =>
      ["1.0.0", "1.0.1"].map((specVersion) => makeDocument({ fundingType, specVersion })),
  );

  (await reportsOn(t, documents)).forEach(assertValid);
});

test("no message repeats a value", async (t) => {
  const value = "a private note";
  const document = makeDocument({ id: value, status: value, opensAt: value, source: value });

  const { problems } = await reportOn(t, document);

  assert.ok(problems.length >= 4);
  assert.ok(!JSON.stringify(problems).includes(value));
});
