import assert from "node:assert/strict";
import { describe, test } from "node:test";
import {
  answeredFrom,
  failed,
  LIST_PATH,
  lastListQuery,
  RECORD,
  requestsTo,
  serve,
  serveCatalog,
  succeeded,
} from "./support/index.mjs";

describe("arguments that are refused", () => {
  // Each case is [why, arguments]; the error must point at the one argument given.
  const refusals = {
    search_opportunities: [
      ["an unknown argument", { keywords: "grant" }],
      ["an unknown argument that is null", { keywords: null }],
      ["a credential", { apiKey: "secret" }],
      ["an object for a string", { q: { text: "grant" } }],
      ["a list for a string", { organization: ["lantern"] }],
      ["a word for a number", { minAward: "plenty" }],
      ["a boolean for a number", { page: true }],
      ["a fraction for an integer", { limit: 2.5 }],
      ["a query of 201 characters", { q: "x".repeat(201) }],
      ["an organization of 201 characters", { organization: "x".repeat(201) }],
      ["an ecosystem of 101 characters", { ecosystem: ["x".repeat(101)] }],
      ["an unknown funding type", { fundingType: ["loan"] }],
      ["an unknown status", { status: ["open", "paused"] }],
      ["an unknown sort key", { sort: "title" }],
      ["an unknown order", { order: "up" }],
      ["page 0", { page: 0 }],
      ["limit 0", { limit: 0 }],
      ["limit 26", { limit: 26 }],
      ["an infinite award", { minAward: "Infinity" }],
      ["a page of 20 digits", { page: 1e19 }],
      ["a date in words", { deadlineAfter: "next week" }],
      ["a day that does not exist", { deadlineBefore: "2031-02-30" }],
    ],
    fetch_opportunity: [
      ["a list for an id", { id: [RECORD.id] }],
      ["an id of two characters", { id: "ab" }],
      ["an empty id, which the Hub answers with the list", { id: "" }],
      ["a blank id", { id: "     " }],
      ["the id that the Hub answers with its schema", { id: "schema" }],
      ["an id that is a path step", { id: ".." }],
      ["an id that is a path step once trimmed", { id: " .. " }],
      ["an id longer than the Hub can route", { id: `lantern:${"x".repeat(93)}` }],
    ],
  };

  for (const [tool, cases] of Object.entries(refusals)) {
    test(`${tool} says which argument is wrong and sends nothing`, async (t) => {
      const { hub, mcp } = await serve(t);
      for (const [why, args] of cases) {
        await t.test(why, async () => {
          const before = hub.requests.length;
          const text = failed(await mcp.call(tool, args), "invalid_input");
          assert.match(text, new RegExp(`^  - /${Object.keys(args)[0]}(/\\d+)?: \\S`, "m"));
          assert.equal(hub.requests.length, before);
        });
      }
      succeeded(await mcp.fetch(RECORD.id));
    });
  }

  test("only the fallback refuses what the Hub's list would split or crash on", async (t) => {
    const [fallback, catalog] = await Promise.all([serve(t), serveCatalog(t)]);
    const cases = [
      ["a comma in a category", { category: ["Tools, Libraries"] }],
      ["a comma in an ecosystem", { ecosystem: ["Ethereum,Base"] }],
      ["NUL in the query", { q: "gr\0ant" }],
      ["NUL in an organization", { organization: "lan\0tern" }],
      ["NUL in a category", { category: ["De\0Fi"] }],
    ];
    for (const [why, args] of cases) {
      await t.test(why, async () => {
        const text = failed(await fallback.mcp.search(args), "invalid_input");
        assert.match(text, new RegExp(`^  - /${Object.keys(args)[0]}(/\\d+)?: \\S`, "m"));
        assert.deepEqual(requestsTo(fallback.hub, LIST_PATH), []);
        answeredFrom("catalog", await catalog.mcp.search(args));
      });
    }
  });

  test("a missing id is named", async (t) => {
    const { mcp } = await serve(t);
    for (const args of [undefined, {}, { id: null }]) {
      assert.match(failed(await mcp.call("fetch_opportunity", args), "invalid_input"), /\bid\b/);
    }
  });

  test("every problem is reported at once, with what would be accepted", async (t) => {
    const { mcp } = await serve(t);

    const result = await mcp.search({ limit: 99, status: ["paused"], keywords: "grant" });

    const text = failed(result, "invalid_input");
    assert.match(text, /^ {2}- \/limit: .*25/m);
    assert.match(text, /^ {2}- \/status\/0: .*upcoming/m);
    assert.match(text, /^ {2}- \/keywords: /m);
  });

  test("the error stays short however much is wrong", async (t) => {
    const { mcp } = await serve(t);
    const floods = [
      Object.fromEntries(Array.from({ length: 5000 }, (_, n) => [`extra${n}`, n])),
      { ["k".repeat(100_000)]: 1 },
      { q: "😀".repeat(100_000) },
      { status: Array(5000).fill("paused") },
      { deadlineAfter: "9".repeat(100_000) },
    ];
    for (const args of floods) failed(await mcp.search(args), "invalid_input");
  });
});

test("arguments reach the Hub in the form that it understands", async (t) => {
  // Each case is [behaviour, arguments, the parameters sent].
  const cases = [
    ["no arguments at all ask for ten rows", undefined, {}],
    ["punctuation is escaped", { q: "c++ & 100% #1" }, { q: "c++ & 100% #1" }],
    ["lengths count characters", { q: "😀".repeat(200) }, { q: "😀".repeat(200) }],
    ["an organization keeps its name", { organization: "lantern" }, { organization: "lantern" }],
    [
      "order and paging keep their names",
      { sort: "postedAt", order: "desc", page: 2, limit: 25 },
      { sort: "postedAt", order: "desc", page: "2", limit: "25" },
    ],
    ["zero is an amount", { minAward: 0, maxAward: 2.5 }, { minAward: "0", maxAward: "2.5" }],
    [
      "lists are joined by commas",
      { fundingType: ["grant", "vc_fund"], category: ["DeFi", "Public Goods"] },
      { fundingType: "grant,vc_fund", category: "DeFi,Public Goods" },
    ],
    ["empty lists are left out", { status: [], ecosystem: [] }, {}],
    ["blank list entries are left out", { status: ["open", ""] }, { status: "open" }],
    [
      "one string stands for a list",
      { status: "open", ecosystem: "Base" },
      { status: "open", ecosystem: "Base" },
    ],
    [
      "enum values may be in any letter case",
      { fundingType: ["RFP"], sort: "POSTEDAT", order: "Desc" },
      { fundingType: "rfp", sort: "postedAt", order: "desc" },
    ],
  ];
  const { hub, mcp } = await serve(t);
  for (const [behaviour, args, sent] of cases) {
    await t.test(behaviour, async () => {
      succeeded(await mcp.call("search_opportunities", args));
      const defaults = { page: "1", limit: "10" };
      assert.deepEqual({ page: "1", ...lastListQuery(hub) }, { ...defaults, ...sent });
    });
  }
});

// The Hub refuses a plain date, and silently drops a filter with an hour-only offset or second 60.
test("dates are sent as UTC instants", async (t) => {
  const cases = [
    ["deadlineAfter", "2031-03-04", /^2031-03-04T00:00:00(\.0+)?Z$/],
    ["deadlineBefore", "2031-03-04", /^2031-03-04T23:59:59\.9+Z$/],
    ["deadlineAfter", "2031-03-04T05:06:07.890Z", /^2031-03-04T05:06:07\.890?Z$/],
    ["deadlineAfter", "2031-03-04T12:00:00+05:30", /^2031-03-04T06:30:00(\.0+)?Z$/],
    ["deadlineBefore", "2031-03-04T12:00:00+09", /^2031-03-04T03:00:00(\.0+)?Z$/],
    ["deadlineAfter", "2031-06-30T23:59:60Z", /^2031-06-30T23:59:59(\.\d+)?Z$/],
  ];
  const { hub, mcp } = await serve(t);
  for (const [name, given, sent] of cases) {
    await t.test(`${name} ${given}`, async () => {
      succeeded(await mcp.search({ [name]: given }));
      assert.match(lastListQuery(hub)[name], sent);
    });
  }
});

// The Hub trims as JavaScript does, which also strips U+FEFF, and takes what is left for no filter.
test("a filter that the Hub would trim to nothing is not sent", async (t) => {
  const { hub, mcp } = await serve(t);

  for (const name of ["q", "organization", "ecosystem", "category"]) {
    await mcp.search({ [name]: "\ufeff" });
  }

  const sent = requestsTo(hub, LIST_PATH).flatMap(({ query }) => [...query]);
  assert.deepEqual(
    sent.filter(([, value]) => value.trim() === ""),
    [],
  );
});
