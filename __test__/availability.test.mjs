// The facts that a row derives: availability, the apply-by date and the award line.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { catalogOf, daysFromNow, fixed, listing, paying, rolling } from "./search/index.mjs";
import { openHub, rawSession, succeeded, textOf } from "./support/index.mjs";

const APPLY = "application";
const dated = (...deadlines) => ({ deadlines });
const rowOf = ({ items }, at) => items.find(({ id }) => id === listing(`${at}`).id);

describe("availability and applyBy", () => {
  // What the record has, its members, its availability, and the days until its applyBy.
  const cases = [
    ["an application date", dated(fixed(APPLY, 5)), "open", 5],
    ["a label in another case", dated(fixed("REGISTRATION", 5)), "open", 5],
    [
      "several dates",
      dated(fixed(APPLY, 9), fixed(APPLY, -1), fixed("Registration", 4)),
      "open",
      4,
    ],
    ["an earlier submission date", dated(fixed("submission", 2), fixed(APPLY, 5)), "open", 5],
    ["only a submission date", dated(fixed("Submission", 6), fixed(undefined, 2)), "open", 6],
    ["only an unlabelled date", dated(fixed("event start", 1), fixed(undefined, 7)), "open", 7],
    ["only event dates", dated(fixed("event start", 3), fixed("event end", 4)), "undated"],
    ["only a past event", dated(fixed("event end", -4)), "undated"],
    ["no deadline", {}, "undated"],
    ["a rolling deadline", dated(rolling()), "rolling"],
    ["a rolling deadline without a label", dated({ deadlineType: "rolling" }), "rolling"],
    ["a past date and a rolling one", dated(fixed(APPLY, -3), rolling()), "rolling"],
    ["a coming date and a rolling one", dated(rolling(), fixed(APPLY, 3)), "open", 3],
    ["a rolling intake and a submission date", dated(rolling(), fixed("submission", 3)), "rolling"],
    ["a past date", dated(fixed(APPLY, -1)), "deadline_passed"],
    [
      "a past date, then an event",
      dated(fixed(APPLY, -1), fixed("event end", 9)),
      "deadline_passed",
    ],
    [
      "a past registration, then a submission date",
      dated(fixed("registration", -1), fixed("submission", 9)),
      "deadline_passed",
    ],
    ["the status upcoming", { status: "upcoming", ...dated(fixed(APPLY, 40)) }, "upcoming", 40],
    ["an opening date to come", { opensAt: daysFromNow(5) }, "upcoming"],
    ["upcoming, but past", { status: "upcoming", ...dated(fixed(APPLY, -1)) }, "deadline_passed"],
    ["the status closed", { status: "closed", ...dated(fixed(APPLY, 5)) }, "closed"],
    ["the status archived", { status: "archived", ...dated(rolling()) }, "closed"],
  ];
  const { everyPage } = catalogOf(cases.map(([, members], at) => listing(`${at}`, members)));

  for (const [at, [what, members, availability, days]] of cases.entries()) {
    it(`with ${what}: ${availability}`, async () => {
      const row = rowOf(await everyPage({ availability: [availability] }), at);
      assert.equal(row?.availability, availability);
      assert.equal(row.applyBy, days === undefined ? null : daysFromNow(days));
      assert.equal(row.status, members.status ?? "open");
    });
  }

  it("are worked out at each call, not when the catalog is built", async (t) => {
    const hub = await openHub(t);
    const mcp = await rawSession(t, { hub });
    const closes = Date.now() + 2000;
    const date = new Date(closes).toISOString();
    hub.setRecords([listing("soon", dated({ ...fixed(APPLY, 0), date }))]);
    assert.equal(succeeded(await mcp.search()).items[0].availability, "open");

    await sleep(closes - Date.now() + 20);
    assert.match(textOf(await mcp.search()), /deadline_passed, status open/);
    assert.equal(hub.requests.length, 1);
  });
});

describe("the award line", () => {
  const usd = (amounts) => paying({ currency: "USD", ...amounts });
  const task = { fundingType: "bounty", bountyKind: "task", reward: 70 };
  const cases = [
    [usd({ minAward: 5, maxAward: 20 }), "5–20 USD per award"],
    [usd({ maxAward: 20 }), "up to 20 USD per award"],
    [usd({ minAward: 5 }), "from 5 USD per award"],
    [usd({ budget: 900 }), "900 USD total budget"],
    [usd({ maxAward: 30, budget: 800 }), "up to 30 USD per award", "800 USD total budget"],
    [paying({ maxAward: 0.5 }), "up to 0.5 (currency unstated) per award"],
    [{ ...usd({}), fundingType: "bounty", fundingDetails: task }, "70–70 USD per award"],
    [{}, null],
  ];
  const { call } = catalogOf(cases.map(([members], at) => listing(`${at}`, members)));

  for (const [at, [, award, pool]] of cases.entries()) {
    it(`reads ${award}`, async () => {
      const result = await call({});
      const row = rowOf(succeeded(result), at);
      assert.deepEqual([row.awardSummary, row.poolSummary], [award, pool]);
      assert.ok(textOf(result).includes([award, pool].filter(Boolean).join("; ")));
    });
  }
});
