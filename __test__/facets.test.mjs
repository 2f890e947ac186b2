// `facets: true`: counts among the matches.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { catalogOf, gapOf, hackathon, listing, organization, Random } from "./search/index.mjs";
import { splitFences, succeeded, textOf } from "./support/index.mjs";

const pairs = (counts) => counts.map(({ value, count }) => `${value} ${count}`);

describe("facets", () => {
  const [tern, skua] = [organization("Tern"), organization("Skua")];
  const { call, search } = catalogOf([
    listing("a", { title: "Kelp", categories: ["DeFi", "Defi"], operatingOrganizations: [tern] }),
    listing("b", {
      title: "Kelp",
      categories: ["DeFi", "Art"],
      ecosystems: ["Quay"],
      operatingOrganizations: [tern],
      sponsoringOrganizations: [tern, skua],
    }),
    listing("c", { title: "Kelp", operatingOrganizations: [tern], ...hackathon() }),
    listing("d", { categories: Array.from({ length: 40 }, (_, at) => `Tag ${at}`) }),
  ]);

  it("are absent unless asked for", async () => assert.equal((await search({})).facets, undefined));

  it("count each match once, on every page, with spellings merged", async () => {
    const result = await call({ q: "kelp", facets: true, limit: 1, page: 2 });
    const { facets } = succeeded(result);
    assert.deepEqual(pairs(facets.fundingType), ["grant 2", "hackathon 1"]);
    assert.deepEqual(pairs(facets.ecosystem), ["Quay 1"]);
    assert.deepEqual(pairs(facets.category), ["DeFi 2", "Art 1"]);
    assert.deepEqual(pairs(facets.organization), ["tern 3", "skua 1"]);
    assert.match(splitFences(textOf(result)).inside, /^category: DeFi \(2\), Art \(1\)$/m);
  });

  it("keep the commonest values, and count those they cut", async () => {
    const result = await search({ facets: true });
    assert.equal(result.facets.category.length, 12);
    assert.equal(result.facets.category[0].value, "DeFi");
    assert.equal(gapOf(result, "facets_cut").count, 30);
  });

  it("are empty without a match", async () => {
    const { facets } = await search({ q: "xylophone", facets: true });
    assert.deepEqual(Object.values(facets).flat(), []);
  });
});

describe("a facet's count", () => {
  const random = new Random(23);
  const some = (values) => random.several(0, 2, () => random.pick(values));
  const funders = ["Tern", "Tern Foundation", "Skua"].map((name) => organization(name));
  const { search } = catalogOf(
    Array.from({ length: 60 }, (_, at) =>
      listing(`${at}`, {
        title: `${random.pick(["Kelp", "Moss", "Fern"])} ${random.pick(["Survey", "Atlas"])}`,
        status: random.pick(["open", "closed"]),
        ecosystems: some(["Amber Quay", "amberquay", "Öresund", "海"]),
        categories: some(["DeFi", "Defi", "C", "C++", "Art, Music", "🌊"]),
        operatingOrganizations: [random.pick(funders)],
        sponsoringOrganizations: some(funders),
        ...(random.chance(0.3) && hackathon()),
      }),
    ),
  );

  for (const args of [{}, { q: "kelp atlas" }, { q: "moss grants", status: ["open"] }]) {
    it(`is the total of filtering by its value: ${JSON.stringify(args)}`, async () => {
      const { facets } = await search({ ...args, facets: true });
      for (const [argument, counts] of Object.entries(facets)) {
        assert.ok(counts.length > 0, argument);
        for (const { value, count } of counts) {
          const filter = { [argument]: argument === "organization" ? value : [value] };
          assert.equal((await search({ ...args, ...filter })).total, count, value);
        }
      }
    });
  }
});
