// The order of results, by default and with each `sort`.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { sampleRecords } from "./hub/index.mjs";
import {
  catalogOf,
  daysFromNow,
  fixed,
  listing,
  paying,
  Random,
  rolling,
} from "./search/index.mjs";

const SORTS = ["relevance", "award", "nextDeadlineAt", "opensAt", "postedAt", "createdAt"];
const CLOSED = { status: "closed" };

describe("with q", () => {
  const { ordered } = catalogOf([
    listing("a-closed", { title: "Spring Orchard Care Round", ...CLOSED }),
    listing("b-passed", { title: "Summer Orchard Care Round", deadlines: [fixed(undefined, -1)] }),
    listing("c-open", { title: "Autumn Orchard Care Round" }),
    listing("named", { title: "Thistle Builder Fund", ...CLOSED }),
    listing("longer", {
      title: "Thistle Builder Fund Alumni Travel Support",
      summary: "For each builder whom the Thistle Builder Fund has backed.",
    }),
    listing("season-2", { title: "Juniper Season 2", ...CLOSED }),
    listing("season-3", { title: "Juniper Season 3", summary: "It follows Juniper Season 2." }),
    listing("acronym", { title: "Willow Access Programme (WAP)", ...CLOSED }),
    listing("alumni", { title: "Alumni Travel", summary: "For WAP alumni, by the WAP office." }),
    listing("brand", { title: "Bramblewood: Community Tooling Grants, Winter Wave", ...CLOSED }),
    listing("fan", { title: "Hedge Round", summary: "Run like Bramblewood, by Bramblewood fans." }),
    listing("generic", { title: "Web3 Startup Program", ...CLOSED }),
    listing("lookalike", { title: "Foxglove Web3 Startup Program for Students" }),
    listing("twin-1", { title: "Larch Fellowship", ...CLOSED }),
    listing("twin-2", { title: "Larch Fellowship" }),
  ]);

  it("relevance goes by text alone", async () => {
    const expected = ["a-closed", "b-passed", "c-open"];
    assert.deepEqual(await ordered({ q: "orchard", sort: "relevance" }), expected);
  });

  it("the default prefers what can still be applied to", async () => {
    assert.deepEqual(await ordered({ q: "orchard" }), ["c-open", "a-closed", "b-passed"]);
  });

  const names = [
    ["Thistle Builder Fund", "named"],
    ["thistel builder fund", "named"],
    ['"Thistle Builder Fund"', "named"],
    ["tell me about the Thistle Builder Fund", "named"],
    ["Thistle Builder Fund deadline", "named"],
    ["Juniper Season 2", "season-2"],
    ["WAP", "acronym"],
    ["Bramblewood", "brand"],
    ["Web3 Startup Program", "generic"],
  ];
  for (const [q, closed] of names) {
    it(`a closed programme comes first when named: ${q}`, async () => {
      assert.equal((await ordered({ q }))[0], closed);
    });
  }

  it("of two with that name, the open one leads", async () => {
    assert.deepEqual(await ordered({ q: "Larch Fellowship" }), ["twin-2", "twin-1"]);
  });
});

describe("without q", () => {
  const { ordered } = catalogOf([
    listing("a-closed", { ...CLOSED, deadlines: [fixed("application", 1)] }),
    listing("b-passed", { deadlines: [fixed("application", -1), fixed("event start", 1)] }),
    listing("c-upcoming", { status: "upcoming" }),
    listing("e-undated"),
    listing("d-rolling", { deadlines: [rolling()] }),
    listing("f-later", { deadlines: [fixed("event start", 1), fixed("application", 9)] }),
    listing("g-sooner", { deadlines: [fixed("registration", 3)] }),
  ]);

  it("the nearest apply-by date leads, then rolling and undated, upcoming, the rest", async () => {
    const open = ["g-sooner", "f-later", "d-rolling", "e-undated"];
    assert.deepEqual(await ordered({}), [...open, "c-upcoming", "a-closed", "b-passed"]);
  });
});

describe("an explicit sort", () => {
  const { ordered } = catalogOf([
    listing("none"),
    listing("pool", { ...paying({ currency: "USD", budget: 9e6 }), postedAt: daysFromNow(-1) }),
    listing("rupees", paying({ currency: "INR", maxAward: 8e6 })),
    listing("small", { ...paying({ currency: "USD", maxAward: 10 }), postedAt: daysFromNow(-2) }),
    listing("large", paying({ currency: "USDC", minAward: 1, maxAward: 500 })),
  ]);

  const cases = [
    [{ sort: "award" }, "large small none pool rupees"],
    [{ sort: "award", order: "asc" }, "small large none pool rupees"],
    [{ sort: "award", currency: "INR" }, "rupees"],
    [{ sort: "postedAt" }, "small pool large none rupees"],
    [{ sort: "postedAt", order: "desc" }, "pool small large none rupees"],
  ];
  for (const [args, expected] of cases) {
    it(`puts what it cannot compare last: ${JSON.stringify(args)}`, async () => {
      assert.deepEqual(await ordered(args), expected.split(" "));
    });
  }
});

describe("ties", () => {
  const names = [..."gcaehbfd"];
  const { ordered } = catalogOf(names.map((name) => listing(name, { title: "Same Round" })));

  for (const sort of [undefined, "updatedAt", ...SORTS]) {
    it(`break by id across pages, sorted by ${sort ?? "default"}`, async () => {
      assert.deepEqual(await ordered({ q: "round", sort, limit: 3 }), names.toSorted());
    });
  }
});

describe("any sort", () => {
  const records = sampleRecords();
  const { found } = catalogOf(records);

  it("reorders the same set", async () => {
    const random = new Random(11);
    const words = records.flatMap(({ title, description }) => `${title} ${description}`.split(" "));
    for (let round = 0; round < 20; round++) {
      const q = random.several(1, 3, () => random.pick(words)).join(" ");
      const args = { q, sort: random.pick(SORTS), order: random.pick(["asc", "desc"]), limit: 7 };
      assert.deepEqual(await found(args), await found({ q }), JSON.stringify(args));
    }
  });
});
