import assert from "node:assert/strict";
import { describe, test } from "node:test";
import {
  daysFromNow,
  fixed,
  gapOf,
  hackathon,
  listing,
  namesIn,
  organization,
  paying,
  remoteOf,
  rolling,
} from "./remote/listings.mjs";

const by = (name) => ({ operatingOrganizations: [organization(name)] });
const award = (amount, currency = "USD") =>
  paying({ currency, minAward: amount, maxAward: amount });

const remote = await remoteOf([
  listing("small", {
    title: "Cartography Microgrants",
    ecosystems: ["Tide"],
    postedAt: daysFromNow(-3),
    deadlines: [fixed("application", 10)],
    ...by("Wren"),
    ...award(1100),
  }),
  listing("large", {
    title: "Beekeeping Grants",
    ecosystems: ["Moss"],
    postedAt: daysFromNow(-30),
    deadlines: [fixed("application", 20)],
    ...by("Wren"),
    ...award(50_000),
  }),
  listing("euro", {
    title: "Pruning Fund",
    ecosystems: ["Moss"],
    deadlines: [rolling()],
    ...by("Alder"),
    ...award(9000, "EUR"),
  }),
  listing("jam", {
    title: "Cartography and Beekeeping Jam",
    status: "closed",
    sponsoringOrganizations: [organization("Quillon")],
    ...by("Emberjam"),
    ...hackathon({ online: true }),
    ...paying({ currency: "USD", budget: 2_000_000 }),
  }),
]);

const is = (type, operator, value) => ({ type, operator, value });
const measured = (type) => (metric, operator, value) => ({ type, metric, operator, value });
const [money, date, count] = ["financial_metric", "date", "count"].map(measured);
const contractOf = (kind) => (predicates, requested_output) => {
  const version = `${kind}_query.v1`;
  const value = { contract_version: version, predicates, requested_output };
  return { operation: `${kind}.query`, contract: { version, value } };
};
const [listings, funders] = ["opportunity", "organization"].map(contractOf);
const titleOf = (predicates) =>
  predicates
    .map((predicate) =>
      Object.values(predicate)
        .map((part) => JSON.stringify(part))
        .join(" "),
    )
    .join(" and ")
    .replaceAll('"', "");

describe("opportunity.query", () => {
  for (const [predicates, names] of [
    [[is("funding_type", "eq", "hackathon")], ["jam"]],
    [[is("status", "neq", "closed"), is("availability", "not_in", ["open"])], ["euro"]],
    [
      [is("ecosystem", "in", ["tide", "moss"]), is("organization", "eq", "Wren")],
      ["large", "small"],
    ],
    [[is("text", "matches", "cartography"), is("text", "matches", "beekeeping")], ["jam"]],
    [[is("online", "eq", true)], ["jam"]],
    [
      [money("award", "gte", { amount: 1.1, currency: "USD", unit: "thousand" })],
      ["large", "small"],
    ],
    [[money("award", "gt", 1100)], ["large"]],
    [[money("award", "lt", 50_000)], ["small"]],
    [[money("award", "eq", { amount: 9000, currency: "eur" })], ["euro"]],
    [[money("budget", "gte", { amount: 2, unit: "million" })], ["jam"]],
    [[date("apply_by", "gte", "5d"), date("apply_by", "lt", "15d")], ["small"]],
    [[date("posted_at", "gte", "-7d")], ["small"]],
    // As the postedAfter filter reads it.
    [[date("posted_at", "gte", "7d")], ["small"]],
    [[{ ...money("award", "gt", 1100), period: { latest: true } }], ["large"]],
    [[{ ...money("award", "gt", 1100), period: null }], ["large"]],
  ]) {
    test(titleOf(predicates), async () => {
      const page = await remote.search(listings(predicates));

      assert.deepEqual([namesIn(page).sort(), page.data.status], [names, "complete"]);
    });
  }

  test("sorts and limits as asked, and never reads raw_request", async () => {
    const sort = [
      { type: "financial_metric", metric: "award", direction: "desc", period: { latest: true } },
    ];
    const args = listings([], { limit: 2, sort });
    args.contract.value.raw_request = "only hackathons, the smallest first";

    const page = await remote.search(args);

    assert.deepEqual([namesIn(page), page.data.total], [["large", "small"], 4]);
  });

  test("counts the records that a predicate could not judge", async () => {
    const page = await remote.search(listings([money("award", "gte", 1)]));

    assert.deepEqual([gapOf(page, "other_currency").count, gapOf(page, "pool_only").count], [1, 1]);
  });

  test("a date to apply by that is past is a gap, since only dates to come are compared", async () => {
    const page = await remote.search(listings([date("apply_by", "lt", "yesterday")]));

    assert.equal(page.data.status, "partial");
  });
});

describe("what the data cannot answer is a gap, and the rest still applies", () => {
  const grants = is("funding_type", "eq", "grant");

  for (const predicate of [
    money("revenue", "gte", { amount: 1e10, currency: "JPY", unit: "absolute" }),
    money("budget", "lte", 5),
    { ...money("award", "gte", 5), period: { year: 2020 } },
    date("posted_at", "lt", "today"),
    count("listings", "gte", 2),
    is("prefecture", "eq", "Lumen"),
  ]) {
    test(titleOf([predicate]), async () => {
      const page = await remote.search(listings([grants, predicate]));

      assert.deepEqual(page.data, { status: "partial", total: 3 });
      assert.match(
        gapOf(page, "unsupported").values.join(),
        new RegExp(`^predicates/1: ${predicate.type}`),
      );
    });
  }

  test("a sort key", async () => {
    const sort = [{ type: "financial_metric", metric: "return_on_equity", direction: "desc" }];

    const page = await remote.search(listings([grants], { sort }));

    assert.deepEqual(gapOf(page, "unsupported").values, [
      "requested_output/sort/0: financial_metric return_on_equity",
    ]);
  });
});

describe("organization.query", () => {
  test("matches funders through their listings, and by how many match", async () => {
    const grants = is("funding_type", "eq", "grant");

    assert.deepEqual(await remote.found(funders([grants])), ["alder", "wren"]);
    assert.deepEqual(await remote.found(funders([grants, count("listings", "gt", 1)])), ["wren"]);
    assert.deepEqual(await remote.found(funders([count("open_listings", "eq", 0)])), [
      "emberjam",
      "quillon",
    ]);
  });

  test("an organization predicate is about the funder, not its partners", async () => {
    assert.deepEqual(await remote.found(funders([is("organization", "eq", "emberjam")])), [
      "emberjam",
    ]);
    assert.deepEqual(await remote.found(funders([is("organization", "neq", "quillon")])), [
      "alder",
      "emberjam",
      "wren",
    ]);
  });

  test("a funder to leave out that does not exist is a gap", async () => {
    const { gaps } = await remote.search(funders([is("organization", "not_in", ["Wrenn"])]));

    assert.deepEqual([gaps[0].code, gaps[0].values], ["unknown_value", ["wren"]]);
  });

  test("sorts by each key in turn", async () => {
    const sort = [
      { type: "count", metric: "open_listings" },
      { type: "name", direction: "desc" },
    ];

    assert.deepEqual(await remote.ordered(funders([], { sort })), [
      "wren",
      "alder",
      "quillon",
      "emberjam",
    ]);
  });

  test("a key after relevance does not override it", async () => {
    const sort = [{ type: "relevance" }, { type: "name" }];

    const slugs = await remote.ordered(funders([is("text", "matches", "beekeeping")], { sort }));

    assert.equal(slugs[0], "wren");
  });
});

describe("is refused:", () => {
  for (const predicates of [
    [{ type: "status", value: "open" }],
    [is("status", "gte", "open")],
    [is("funding_type", "eq", "lottery")],
    [is("ecosystem", "in", [])],
    [is("date", "gte", "today")],
    [date("apply_by", "gte", "03/01/2027")],
    [money("award", "gte", { amount: 1, unit: "dozen" })],
  ]) {
    test(`the malformed ${titleOf(predicates)}`, async () => {
      assert.match(
        await remote.refused(listings(predicates)),
        /\/contract\/value\/predicates\/0: /,
      );
    });
  }

  for (const [predicates, query = listings] of [
    [[money("award", "gte", 10), money("award", "lte", 5)]],
    [[money("award", "gte", 10), money("budget", "gte", { amount: 5, currency: "EUR" })]],
    [[date("apply_by", "gte", "30d"), date("apply_by", "lte", "7d")]],
    [[is("online", "eq", true), is("online", "neq", true)]],
    [[is("funding_type", "eq", "grant"), is("funding_type", "eq", "hackathon")]],
    [[is("status", "eq", "closed"), is("availability", "eq", "open")]],
    [[count("listings", "gte", 5), count("listings", "lte", 2)], funders],
  ]) {
    test(`the contradictory ${titleOf(predicates)}`, async () => {
      assert.match(await remote.refused(query(predicates)), /\/contract\/value\/predicates/);
    });
  }

  const good = listings([], { limit: 2 });
  const withValue = (members) => ({
    ...good.contract,
    value: { ...good.contract.value, ...members },
  });
  for (const [what, change, path] of [
    ["no contract", { contract: undefined }, "/contract"],
    ["a contract with another operation", { operation: "event.search" }, "/contract"],
    ["the other operation's contract", { operation: "organization.query" }, "/contract/version"],
    [
      "two versions",
      { contract: withValue({ contract_version: "opportunity_query.v2" }) },
      "/contract/value/contract_version",
    ],
    ["an unknown member", { contract: withValue({ where: [] }) }, "/contract/value/where"],
    ["filters beside it", { filters: { online: true } }, "/filters"],
    ["a query beside it", { query: "maps" }, "/query"],
    ["two limits", { limit: 3 }, "/limit"],
  ]) {
    test(what, async () => {
      assert.match(await remote.refused({ ...good, ...change }), new RegExp(`${path}: `));
    });
  }
});
