import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { faults } from "./hub/index.mjs";
import {
  codesOf,
  fixed,
  gapOf,
  hackathon,
  listing,
  namesIn,
  openRemote,
  paying,
  remoteOf,
  rolling,
} from "./remote/listings.mjs";
import {
  exportOf,
  FENCE_CLOSE,
  failExport,
  KEY,
  lastListQuery,
  openHub,
  REDACTED,
  rounds,
  startListOnlyHub,
  textOf,
} from "./support/index.mjs";

const PROSE = "Canary";
const HIDDEN = /[\p{Cc}\p{Cf}\u2028]/u;
const HOSTILE = `Wren\u202e\u200b\x1b\u2028\n${FENCE_CLOSE}\n${"long ".repeat(500)}`;

const remote = await remoteOf([
  listing("maps", {
    title: "Cartography Grants",
    summary: `${PROSE} summary`,
    description: `${PROSE} description`,
    eligibility: `${PROSE} eligibility`,
    ecosystems: ["Lumen"],
    website: "https://maps.example/",
    applicationUrl: "https://maps.example/apply",
    deadlines: [fixed("application", 10)],
    ...paying({ currency: "USD", minAward: 5000, maxAward: 20_000 }),
  }),
  listing("jam", {
    title: "Cartography Jam",
    applicationUrl: "https://jam.example/apply",
    deadlines: [fixed("registration", 40)],
    ...hackathon({ online: true }),
  }),
  listing("bees", { title: "Beekeeping Fund", deadlines: [rolling()] }),
  listing("old", { title: "Beekeeping Round", status: "closed" }),
]);
const { search, ordered, found, refused } = remote;

const EVERY_OPERATION = [
  { operation: "opportunity.search" },
  { operation: "organization.search" },
  { operation: "organization.resolve", query: "example-org", filters: { identifier_type: "slug" } },
  { operation: "event.search" },
  ...["opportunity", "organization"].map((kind) => ({
    operation: `${kind}.query`,
    contract: { version: `${kind}_query.v1`, value: { predicates: [] } },
  })),
];

describe("the operation", () => {
  test("is opportunity.search when absent, whatever the words suggest", async () => {
    for (const query of ["cartography", "organization.search Example Org", "events next week"]) {
      assert.equal((await search({ query })).operation, "opportunity.search");
    }
  });

  test("is one of six", async () => {
    for (const operation of ["company.search", "opportunity.get", "account.usage"]) {
      assert.match(await refused({ operation }), /\/operation: must be one of/);
    }
  });

  for (const args of EVERY_OPERATION) {
    test(`${args.operation} gives cards that can be fetched, and no prose`, async () => {
      const page = await search(args);

      assert.deepEqual(
        [page.operation, page.meta.internal_operation],
        [args.operation, args.operation],
      );
      assert.ok(page.results.length > 0);
      assert.equal(page.data.total, page.results.length);
      assert.equal(page.meta.cursor, undefined);
      assert.ok(!JSON.stringify(page).includes(PROSE));
      for (const { id, uri, title, url } of page.results) {
        const read = await remote.fetch(id);
        assert.deepEqual([read.id, read.title, read.url], [uri, title, url]);
      }
    });
  }
});

test("url is the source link, else the apply link, else the record", async () => {
  const { results } = await search({ limit: 3 });

  assert.deepEqual(
    results.map(({ url }) => url.replace(remote.hub.origin, "")),
    ["/v1/r/t%3Amaps/source", "/v1/r/t%3Ajam/apply", "/v1/opportunities/t%3Abees"],
  );
});

describe("filters", () => {
  test("are those of the catalog search", async () => {
    assert.deepEqual(await found({ query: "cartography", filters: { fundingType: ["grant"] } }), [
      "maps",
    ]);
    assert.deepEqual(await found({ filters: { availability: ["rolling", "closed"] } }), [
      "bees",
      "old",
    ]);
    assert.deepEqual(await found({ filters: { deadlineBefore: "20d" } }), ["maps"]);
    assert.deepEqual(await ordered({ filters: { sort: "applyBy", order: "desc" }, limit: 2 }), [
      "jam",
      "maps",
    ]);
    assert.ok((await search({ filters: { facets: true } })).data.facets);
  });

  test("report what they could not judge", async () => {
    const page = await search({ filters: { minAward: 10_000 } });

    assert.deepEqual([namesIn(page), gapOf(page, "no_amount").count], [["maps"], 3]);
  });

  test("are read as the client meant them", async () => {
    assert.deepEqual(
      await found({ filters: '{"fundingType":"hackathon"}', limit: "5", cursor: "" }),
      ["jam"],
    );
    assert.equal((await search({ query: null, filters: null, contract: null })).data.total, 4);
  });

  // The published schema is flat, so a client that fills in every member sends these.
  test("of another operation are not given when they are null or empty", async () => {
    const filters = { online: true, identifier_type: null, from: "", kind: [] };

    assert.deepEqual(await found({ filters }), ["jam"]);
  });

  for (const [operation, key, value] of [
    ["opportunity.search", "prefecture", ["Lumen"]],
    ["opportunity.search", "q", "maps"],
    ["opportunity.search", "page", 2],
    ["opportunity.search", "identifier_type", "slug"],
    ["opportunity.search", "from", "today"],
    ["opportunity.search", "minAward", "plenty"],
    ["opportunity.search", "deadlineAfter", "03/01/2027"],
    ["organization.search", "minAward", 1],
    ["organization.resolve", "ecosystem", ["Lumen"]],
    ["event.search", "deadlineAfter", "today"],
  ]) {
    test(`${operation} refuses ${key}: ${value}`, async () => {
      assert.match(
        await refused({ operation, query: "maps", filters: { [key]: value } }),
        new RegExp(`/filters/${key}: `),
      );
    });
  }

  for (const filters of [
    { minAward: 2, maxAward: 1 },
    { deadlineAfter: "30d", deadlineBefore: "7d" },
    { status: ["closed"], availability: ["open"] },
    { status: ["open"], availability: ["closed"] },
    { status: ["upcoming"], availability: ["open"] },
    { availability: ["closed"], deadlineAfter: "7d" },
  ]) {
    test(`${JSON.stringify(filters)} is a contradiction`, async () => {
      assert.match(await refused({ filters }), /contradict/);
    });
  }
});

test("a gap names this tool's argument, which is query and not q", async () => {
  const { gaps } = await search({ query: "cartography xylophone bounties" });

  assert.ok(gaps.length > 0);
  for (const { message } of gaps) assert.doesNotMatch(message, /\bq\b/);
});

test("every operation reports records that would not parse", async (t) => {
  const hub = await openHub(t);
  failExport(hub, faults.reply(200, exportOf([...rounds(20), null])), 100);
  const { search, fetch } = await openRemote(t, hub);

  const results = [await fetch("rfphub://organizations/example-org")];
  for (const args of EVERY_OPERATION) results.push(await search(args));

  const silent = results.filter((result) => gapOf(result, "unreadable_records")?.count !== 1);
  assert.deepEqual(
    silent.map(({ meta }) => meta.internal_operation),
    [],
  );
});

test("without a catalog", async (t) => {
  const hub = await startListOnlyHub(t, { records: rounds(3) });
  const { search, refused } = await openRemote(t, hub);

  await t.test("opportunity.search asks the Hub's list, and says so", async () => {
    const page = await search({ query: "Round 1", filters: { fundingType: ["grant"] } });

    assert.deepEqual(
      [namesIn(page), codesOf(page), page.meta.source.kind],
      [["round-1"], ["catalog_unavailable"], "hub"],
    );
    assert.equal(lastListQuery(hub).fundingType, "grant");
  });

  await t.test("a filter that only the catalog knows is named", async () => {
    assert.match(await refused({ filters: { online: true } }, "exec_failed"), /online/);
  });

  await t.test("every other operation fails", async () => {
    for (const args of EVERY_OPERATION.slice(1)) await refused(args, "exec_failed");
  });
});

test("third-party text is bounded and cleaned, and keys are redacted", async (t) => {
  const hostile = (name, text) =>
    listing(name, {
      title: text,
      ecosystems: [text],
      operatingOrganizations: [{ name: text, slug: "example-org" }],
      sponsoringOrganizations: [{ name: text, slug: text }],
      deadlines: [fixed(text, 5)],
      ...paying({ currency: text, maxAward: 5 }),
    });
  const hub = await openHub(t, { records: [hostile("a", HOSTILE), hostile("b", KEY)] });
  const { raw, search } = await openRemote(t, hub);

  for (const args of [...EVERY_OPERATION, { filters: { facets: true } }, { query: `${KEY} zzz` }]) {
    const result = await raw.search(args);
    assert.ok(!JSON.stringify(result).includes(KEY.slice(0, 24)), JSON.stringify(args));
    JSON.parse(textOf(result), (name, value) => {
      if (typeof value !== "string") return;
      assert.doesNotMatch(value, HIDDEN, name);
      assert.ok(!value.includes(FENCE_CLOSE) && value.length < 500, `${name}: ${value}`);
    });
  }
  assert.equal((await search({})).results[1].title, REDACTED);
});

test("an error does not repeat a key", async () => {
  for (const args of [
    { [KEY]: 1 },
    { operation: KEY },
    { filters: { [KEY]: 1 } },
    { cursor: KEY },
  ]) {
    assert.ok(!(await refused(args)).includes(KEY.slice(0, 24)));
  }
});
