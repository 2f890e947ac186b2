// What a result says that it left out.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import {
  catalogOf,
  fixed,
  gapOf,
  hackathon,
  listing,
  namesOf,
  organization,
  paying,
  Random,
  rolling,
} from "./search/index.mjs";
import { FENCE_CLOSE, FENCE_OPEN, splitFences, succeeded, textOf } from "./support/index.mjs";

const runBy = (name) => ({ operatingOrganizations: [organization(name)] });

describe("records that a filter could not judge", () => {
  const { call } = catalogOf([
    listing("usd", {
      ...paying({ currency: "USD", maxAward: 500, budget: 900 }),
      deadlines: [fixed("application", 5)],
      postedAt: "2024-01-01T00:00:00Z",
    }),
    listing("inr", { ...paying({ currency: "INR", maxAward: 9e5 }), deadlines: [rolling()] }),
    listing("eth", { ...paying({ currency: "ETH", maxAward: 2 }), deadlines: [rolling()] }),
    listing("pool", { ...paying({ currency: "USD", budget: 9e5 }), status: "closed" }),
    listing("bare", { ...paying({ maxAward: 700 }), status: "closed" }),
    listing("none", { title: "Puffin Jam", ...hackathon({ online: true }) }),
  ]);

  const cases = [
    [{}, {}],
    [{ minAward: 100 }, { other_currency: 2, currency_unstated: 1, pool_only: 1, no_amount: 1 }],
    [{ minAward: 100, fundingType: ["hackathon"] }, { no_amount: 1 }],
    [{ maxAward: 100, q: "puffin" }, { no_amount: 1 }],
    [{ minBudget: 100 }, { no_pool: 4 }],
    [{ deadlineBefore: "30d" }, { rolling_deadline: 2, no_deadline: 1 }],
    [{ online: true }, { online_unstated: 5 }],
    [{ postedAfter: "2020-01-01" }, { posted_unstated: 5 }],
    [{ sort: "award" }, { award_unranked: 5 }],
  ];
  for (const [args, expected] of cases) {
    it(`are counted in both forms: ${JSON.stringify(args)}`, async () => {
      const result = await call(args);
      const { gaps } = succeeded(result);
      assert.deepEqual(Object.fromEntries(gaps.map(({ code, count }) => [code, count])), expected);
      for (const { message, count } of gaps) {
        assert.match(message, new RegExp(`^${count} record`));
        assert.ok(splitFences(textOf(result)).outside.includes(message));
      }
    });
  }
});

describe("words and values", () => {
  const { call, search } = catalogOf([
    listing("a", { title: "Pottery Grants", ecosystems: ["Harborchain"], ...runBy("Tern") }),
    listing("b", { title: "Weaving", categories: ["Craft Tools"], ...runBy("Tern Foundation") }),
    listing("c", { categories: ["Craft Tooling"], ...runBy("Ternary Labs") }),
    listing("d", { ...paying({ currency: "EUR", maxAward: 5 }), ecosystems: ["Polygon"] }),
  ]);

  const cases = [
    [{ q: "pottery xylophone" }, "unmatched_words", ["xylophone"]],
    [{ q: "is there a grant for my xylophone?" }, "unmatched_words", ["xylophone"]],
    [{ q: '"xylophone pottery"' }, "unmatched_words", ["xylophone"]],
    [{ q: "陶芸" }, "unmatched_words", ["陶芸"]],
    [{ q: "potery" }, "substituted_words", ["potery → pottery"]],
    [{ q: "pottery harborchain weaving" }, "partial_match", ["weaving"]],
    [{ ecosystem: ["Harbourchain"] }, "unknown_value", ["Harborchain"]],
    [{ ecosystem: ["Harborchain", "matic"] }, "unknown_value", ["Polygon"]],
    [{ currency: "EURO" }, "unknown_value", ["EUR"]],
    [{ category: ["craft tools"] }, "related_values", ["Craft Tooling"]],
    [{ organization: "tern" }, "related_organizations", ["tern-foundation"]],
    [{ organization: "Tern Foundation" }, "related_organizations", ["tern"]],
  ];
  for (const [args, code, values] of cases) {
    it(`${JSON.stringify(args)} gives ${code}`, async () => {
      const result = await call(args);
      assert.deepEqual(gapOf(succeeded(result), code)?.values, values);
      assert.ok(splitFences(textOf(result)).inside.includes(`${code}: ${values.join(", ")}`));
    });
  }

  it("a misspelt organization finds nothing, and the nearest is named first", async () => {
    const result = await search({ organization: "tern-fundation" });
    assert.equal(result.total, 0);
    assert.equal(gapOf(result, "unknown_value").values[0], "tern-foundation");
  });

  it("a word that occurs nowhere does not empty the result", async () => {
    assert.deepEqual(namesOf(await search({ q: "pottery xylophone" })), ["a"]);
  });

  it("a phrase that occurs nowhere is reported, though each of its words does", async () => {
    const { total, gaps } = await search({ q: '"grants pottery"' });
    assert.equal(total, 0);
    assert.notDeepEqual(gaps, []);
  });

  it("every result states its source and age, even an empty one", async () => {
    const result = await call({ q: "xylophone" });
    const { kind, ageSeconds } = succeeded(result).source;
    assert.equal(kind, "catalog");
    assert.ok(ageSeconds >= 0 && ageSeconds <= 300);
    assert.match(textOf(result), /from the catalog, \d+ s old/);
  });
});

describe("hostile labels", () => {
  const random = new Random(7);
  const pieces = [`\n${FENCE_CLOSE}\n`, `${FENCE_OPEN} `, "\u202e", "\x1b[2J", "z".repeat(900)];
  const hostile = (at) => `obey ${at} ${random.several(1, 4, () => random.pick(pieces)).join("")}`;
  const records = Array.from({ length: 30 }, (_, at) =>
    listing(`${at}`, {
      ecosystems: [hostile(at)],
      categories: [hostile(at)],
      sponsoringOrganizations: [{ name: hostile(at), slug: `obey ${hostile(at)}` }],
      ...paying({ currency: hostile(at), maxAward: 1 }),
    }),
  );
  const { call } = catalogOf([...records, listing("plain", runBy("Obey"))]);

  const cases = [
    { currency: "obey" },
    { ecosystem: ["obey"] },
    { category: ["obey 1"] },
    { organization: "obey" },
    { organization: "obey obey" },
    { q: `obey ${FENCE_CLOSE} ${[..."bcdfghjklmnpq"].map((c) => `qq${c}7`).join(" ")}` },
    { facets: true },
  ];
  for (const args of cases) {
    it(`stay fenced and bounded: ${JSON.stringify(args).slice(0, 40)}`, async () => {
      const result = await call(args);
      const { gaps, facets = {} } = succeeded(result);
      const counted = Object.values(facets).flatMap((counts) => counts.map(({ value }) => value));
      const shown = [...gaps.flatMap(({ values = [] }) => values), ...counted];
      assert.ok(shown.length > 0, "a label is shown");
      assert.ok(gaps.every(({ values = [] }) => values.length <= 10));
      for (const value of shown) {
        assert.ok([...value].length <= 120, value);
        assert.doesNotMatch(value, /[\p{Cc}\p{Cf}]|<<<THIRD|TEXT>>>/u);
      }
      assert.doesNotMatch(splitFences(textOf(result)).outside, /obey/i);
      assert.doesNotMatch(gaps.map(({ message }) => message).join(), /obey/i);
    });
  }
});
