import assert from "node:assert/strict";
import { describe, test } from "node:test";
import {
  codesOf,
  gapOf,
  hackathon,
  listing,
  namesIn,
  organization,
  remoteOf,
} from "./remote/listings.mjs";

const by = (name, more) => ({ operatingOrganizations: [{ ...organization(name), ...more }] });

const remote = await remoteOf([
  listing("a", {
    title: "Cartography Grants",
    ecosystems: ["Tide"],
    ...by("Lumen Foundation", { website: "https://www.lumen.example/" }),
  }),
  listing("b", { title: "Lumen Builder Round", ...by("Lumen Foundation") }),
  listing("c", { title: "Security Reviews", status: "closed", ...by("Lumen") }),
  listing("d", {
    title: "Cartography Jam",
    ...hackathon(),
    ...by("Emberjam", { website: "https://forge.example/emberjam" }),
    sponsoringOrganizations: [organization("Quillon Labs")],
  }),
  listing("e", {
    title: "Beekeeping Fund",
    ...by("Orchard", { slug: "orchard-north", website: "https://orchard.example" }),
  }),
  listing("f", {
    title: "Pruning Fund",
    ...by("Orchard", { slug: "orchard-south", website: "https://orchard.example" }),
  }),
]);

describe("organization.search", () => {
  const operation = "organization.search";

  test("finds funders by what they fund, operators before sponsors", async () => {
    const slugs = await remote.ordered({ operation, query: "who funds cartography" });

    assert.deepEqual(slugs.toSorted(), ["emberjam", "lumen-foundation", "quillon-labs"]);
    assert.equal(slugs.at(-1), "quillon-labs");
  });

  test("finds a sponsor by name, ahead of the operator that it sponsors", async () => {
    assert.equal((await remote.ordered({ operation, query: "Quillon" }))[0], "quillon-labs");
  });

  test("puts first the one whose whole name was asked for", async () => {
    assert.equal(
      (await remote.ordered({ operation, query: "Lumen Foundation" }))[0],
      "lumen-foundation",
    );
    assert.equal((await remote.ordered({ operation, query: "Lumen" }))[0], "lumen");
  });

  test("counts all of a funder's listings, and those that matched", async () => {
    const { results } = await remote.search({ operation, filters: { ecosystem: ["Tide"] } });

    const [{ uri, title, url, operates, sponsors, open, matching, matchingOpen }] = results;
    assert.deepEqual(
      [results.length, uri, title],
      [1, "rfphub://organizations/lumen-foundation", "Lumen Foundation"],
    );
    assert.equal(url, `${remote.hub.origin}/v1/opportunities?organization=lumen-foundation`);
    assert.deepEqual([operates, sponsors, open, matching, matchingOpen], [2, 0, 2, 1, 1]);
  });

  test("filters by type and availability", async () => {
    assert.deepEqual(await remote.found({ operation, filters: { fundingType: ["hackathon"] } }), [
      "emberjam",
      "quillon-labs",
    ]);
    assert.deepEqual(await remote.found({ operation, filters: { availability: ["closed"] } }), [
      "lumen",
    ]);
  });

  test("names the words that found nothing", async () => {
    const page = await remote.search({ operation, query: "xylophone" });

    assert.deepEqual([page.results, gapOf(page, "unmatched_words").values], [[], ["xylophone"]]);
  });
});

describe("organization.resolve", () => {
  const operation = "organization.resolve";
  const resolve = (identifier_type, query, more) =>
    remote.search({ operation, query, filters: { identifier_type }, ...more });

  for (const [type, query, status, slugs] of [
    ["slug", "lumen", "resolved", ["lumen"]],
    ["slug", "Quillon-Labs", "resolved", ["quillon-labs"]],
    ["slug", "Quillon Labs", "not_found", []],
    ["name", "the lumen foundation", "resolved", ["lumen-foundation"]],
    ["name", "Emberjam", "resolved", ["emberjam"]],
    ["name", "Lumen", "ambiguous", ["lumen", "lumen-foundation"]],
    ["name", "Orchard", "ambiguous", ["orchard-north", "orchard-south"]],
    ["name", "Quillon", "ambiguous", ["quillon-labs"]],
    ["name", "Foundation", "not_found", []],
    ["name", "???", "not_found", []],
    ["domain", "lumen.example", "resolved", ["lumen-foundation"]],
    ["domain", "https://WWW.Lumen.example/grants", "resolved", ["lumen-foundation"]],
    ["domain", "grants.lumen.example", "ambiguous", ["lumen-foundation"]],
    ["domain", "orchard.example", "ambiguous", ["orchard-north", "orchard-south"]],
    ["domain", "forge.example", "ambiguous", ["emberjam"]],
    ["domain", "notlumen.example", "not_found", []],
    ["domain", "example", "not_found", []],
  ]) {
    test(`the ${type} ${query} is ${status}`, async () => {
      const page = await resolve(type, query);

      assert.deepEqual([page.data.status, namesIn(page)], [status, slugs]);
      assert.equal(codesOf(page).includes("needs_human"), status === "ambiguous");
      assert.equal(codesOf(page).includes("not_found"), status === "not_found");
    });
  }

  test("a page of one does not settle an ambiguous name", async () => {
    const { data, meta } = await resolve("name", "Orchard", { limit: 1 });

    assert.deepEqual(data, { status: "ambiguous", total: 2 });
    assert.ok(meta.cursor);
  });

  test("names the brand's other slugs, and the nearest spelling", async () => {
    assert.deepEqual(gapOf(await resolve("slug", "lumen"), "related_organizations").values, [
      "lumen-foundation",
    ]);
    assert.deepEqual(gapOf(await resolve("name", "Embrejam"), "not_found").values, ["emberjam"]);
  });

  test("an unknown domain counts the organizations that state no website", async () => {
    const page = await resolve("domain", "quillon.example");

    assert.equal(gapOf(page, "website_unstated")?.count, 2);
  });

  test("needs both the identifier and its type", async () => {
    assert.match(
      await remote.refused({ operation, query: "lumen" }),
      /\/filters\/identifier_type: .*slug, name, domain/,
    );
    assert.match(
      await remote.refused({ operation, query: " ", filters: { identifier_type: "slug" } }),
      /\/query: is required/,
    );
    await remote.refused({
      operation,
      query: "7203",
      filters: { identifier_type: "securities_code" },
    });
  });
});
