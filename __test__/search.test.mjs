import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { faults } from "./hub/index.mjs";
import { daysFromNow, makeRecord, sampleRecords } from "./hub/records.mjs";
import {
  failed,
  failList,
  pageOf,
  RECORD,
  serve,
  serveLive,
  splitFences,
  succeeded,
  textOf,
} from "./support/index.mjs";

const fixed = (date, label = "application") => ({ deadlineType: "fixed", date, label });
const rolling = { deadlineType: "rolling", label: "application" };
const numbered = (count) =>
  Array.from({ length: count }, (_, n) => ({ ...RECORD, id: `lantern:round-${n}` }));

/** One subtest for each `[name, overrides, expected]`: a record's row has that `member`. */
async function checkRows(t, member, cases) {
  const records = cases.map(([, overrides], n) => makeRecord({ id: `case:${n}`, ...overrides }));
  const { mcp } = await serveLive(t, { records });
  const { items } = succeeded(await mcp.search({ limit: 25 }));
  for (const [n, [name, , expected]] of cases.entries()) {
    await t.test(name, () => {
      assert.deepEqual(items.find((row) => row.id === records[n].id)[member], expected);
    });
  }
}

describe("a row", () => {
  const deadline = daysFromNow(30);
  const record = makeRecord({
    id: "lantern:wallets:round-2",
    title: "Wallet Safety Round",
    fundingType: "grant",
    status: "open",
    summary: "PROSE in the summary",
    description: "PROSE in the description",
    eligibility: "PROSE in the eligibility",
    operatingOrganizations: [{ name: "Lantern Guild", slug: "lantern", description: "PROSE" }],
    sponsoringOrganizations: [{ name: "Quiet Sponsor", slug: "quiet-sponsor" }],
    ecosystems: ["Ethereum", "Gnosis"],
    fundingInfo: { currency: "USD", maxAward: 500 },
    deadlines: [fixed(deadline)],
    applicationUrl: "https://lantern.example/apply",
    website: "https://lantern.example/",
  });

  test("has the members that 0.1 gave it", async (t) => {
    const { hub, mcp } = await serveLive(t, { records: [record] });

    const [row] = succeeded(await mcp.search()).items;

    assert.deepEqual(row, {
      ...row,
      id: record.id,
      namespace: "lantern",
      title: "Wallet Safety Round",
      fundingType: "grant",
      status: "open",
      organizations: [{ name: "Lantern Guild", slug: "lantern" }],
      ecosystems: ["Ethereum", "Gnosis"],
      ecosystemsOmitted: 0,
      nextDeadline: deadline,
      awardSummary: "up to 500 USD per award",
      applyUrl: `${hub.origin}/v1/r/lantern%3Awallets%3Around-2/apply`,
      sourceUrl: `${hub.origin}/v1/r/lantern%3Awallets%3Around-2/source`,
    });
  });

  test("holds no publisher prose and no publisher URL, in either form", async (t) => {
    const { mcp } = await serveLive(t, { records: [record] });

    const result = await mcp.search({ q: "prose" });

    assert.equal(succeeded(result).total, 1);
    assert.doesNotMatch(JSON.stringify(result), /PROSE|lantern\.example/);
  });

  test("has the same facts in the text form, inside the fence", async (t) => {
    const { mcp } = await serveLive(t, { records: [record] });

    const { inside } = splitFences(textOf(await mcp.search()));

    const facts = [record.id, record.title, "grant", "open", "Lantern Guild", "Gnosis", "500 USD"];
    for (const fact of [...facts, deadline.slice(0, 10)]) assert.ok(inside.includes(fact), fact);
  });

  test("sums up the award", (t) => {
    const usd = (amounts) => ({ fundingInfo: { currency: "USD", ...amounts } });
    return checkRows(t, "awardSummary", [
      ["a range", usd({ minAward: 10, maxAward: 50, budget: 900 }), "10–50 USD per award"],
      ["a ceiling", usd({ maxAward: 50, budget: 900 }), "up to 50 USD per award"],
      ["a floor", usd({ minAward: 10, budget: 900 }), "from 10 USD per award"],
      ["a pool", usd({ budget: 900 }), "900 USD total budget"],
      ["a fraction", usd({ maxAward: 0.25 }), "up to 0.25 USD per award"],
      ["zero", usd({ minAward: 0, maxAward: 50 }), "0–50 USD per award"],
      ["no currency", { fundingInfo: { budget: 900 } }, "900 (currency unstated) total budget"],
      ["no amount", usd({ allocated: 5 }), null],
      ["no funding information", { fundingInfo: undefined }, null],
    ]);
  });

  test("gives the next fixed deadline", (t) => {
    const [past, soon, later] = [-3, 5, 40].map(daysFromNow);
    const terse = `${soon.slice(0, 19)}Z`;
    return checkRows(t, "nextDeadline", [
      ["the earliest to come", { deadlines: [later, past, soon].map((d) => fixed(d)) }, soon],
      ["as written", { deadlines: [fixed(terse)] }, terse],
      ["beside a rolling one", { deadlines: [rolling, fixed(later)] }, later],
      ["none when all are past", { deadlines: [fixed(past)] }, null],
      ["none when rolling", { deadlines: [rolling] }, null],
      ["none without deadlines", { deadlines: undefined }, null],
    ]);
  });

  test("has an empty namespace when the id has no colon", (t) =>
    checkRows(t, "namespace", [["no colon", { id: "standalone" }, ""]]));

  for (const [member, source] of [
    ["applyUrl", "applicationUrl"],
    ["sourceUrl", "website"],
  ]) {
    test(`has no ${member} that the Hub would answer with 404`, (t) =>
      checkRows(t, member, [
        [`no ${source}`, { [source]: undefined }, undefined],
        ["not a web address", { [source]: "mailto:grants@lantern.example" }, undefined],
      ]));
  }
});

describe("a result", () => {
  test("has ten rows by default, and pages that do not overlap", async (t) => {
    const { mcp } = await serveLive(t, { records: numbered(12) });

    const first = succeeded(await mcp.search());
    const second = succeeded(await mcp.search({ page: 2 }));

    assert.deepEqual(first, { ...first, total: 12, page: 1, limit: 10, totalPages: 2 });
    assert.deepEqual([first.items.length, second.items.length, second.page], [10, 2, 2]);
    assert.equal(new Set([...first.items, ...second.items].map((row) => row.id)).size, 12);
  });

  test("is a success when nothing matches or the page is past the end", async (t) => {
    const { mcp } = await serveLive(t);

    const none = succeeded(await mcp.search({ q: "xylophone" }));
    const beyond = succeeded(await mcp.search({ page: 9 }));

    assert.deepEqual([none.items, none.total, none.totalPages], [[], 0, 1]);
    assert.deepEqual([beyond.items, beyond.total], [[], 1]);
  });

  test("says once how to get the details", async (t) => {
    const { mcp } = await serveLive(t, { records: numbered(3) });

    const result = await mcp.search();

    const { detailHint, items } = succeeded(result);
    assert.match(detailHint, /fetch_opportunity/);
    assert.ok(items.every((row) => !("detailHint" in row)));
    assert.match(splitFences(textOf(result)).outside, /fetch_opportunity/);
  });

  test("gives the link pattern once in its text", async (t) => {
    const { hub, mcp } = await serveLive(t, { records: numbered(5) });

    const text = textOf(await mcp.search());

    assert.deepEqual(
      text.match(/http:\S+\/(apply|source)/g),
      ["apply", "source"].map((page) => `${hub.origin}/v1/r/<id>/${page}`),
    );
  });

  test("marks the rows that lack a link in its text", async (t) => {
    const { hub, mcp } = await serveLive(t);
    const links = { applicationUrl: "https://a.example/", website: "https://b.example/" };
    async function rowText(overrides) {
      hub.setRecords([{ ...RECORD, ...links, ...overrides }]);
      return splitFences(textOf(await mcp.search())).inside;
    }

    assert.doesNotMatch(await rowText({}), /no (apply|source|links)/i);
    assert.match(await rowText({ applicationUrl: undefined }), /no apply/i);
    assert.match(await rowText({ website: undefined }), /no source/i);
  });
});

test("the catalog and the Hub's list give the same rows", async (t) => {
  const records = sampleRecords();
  async function rowsFrom(start) {
    const { hub, mcp } = await start(t, { records });
    const { items } = succeeded(await mcp.search({ limit: 25, status: ["open"] }));
    return items.map((row) => JSON.stringify(row).replaceAll(hub.origin, "")).sort();
  }

  assert.deepEqual(await rowsFrom(serveLive), await rowsFrom(serve));
});

describe("a page from the Hub", () => {
  async function searchPage(t, page) {
    const { hub, mcp } = await serve(t);
    failList(hub, faults.reply(200, page));
    return mcp.search();
  }

  test("may have members and enum values that this version does not know", async (t) => {
    const item = { ...RECORD, fundingType: "fellowship", status: "paused", mood: "sunny" };

    const [row] = succeeded(await searchPage(t, { ...pageOf([item]), cursor: "next" })).items;

    assert.deepEqual([row.fundingType, row.status], ["fellowship", "paused"]);
  });

  test("keeps a row whose optional members are null", async (t) => {
    const item = { ...RECORD, ecosystems: null, fundingInfo: null, deadlines: null, website: null };

    const [row] = succeeded(await searchPage(t, pageOf([item]))).items;

    assert.deepEqual([row.ecosystems, row.awardSummary, row.nextDeadline], [[], null, null]);
  });

  test("loses only its malformed rows, and both forms count them", async (t) => {
    const result = await searchPage(t, pageOf([{ ...RECORD, title: 7 }, RECORD, null]));

    const { items, gaps } = succeeded(result);
    assert.deepEqual(
      items.map((row) => row.id),
      [RECORD.id],
    );
    const gap = gaps.find(({ code }) => code === "unreadable_records");
    assert.equal(gap.count, 2);
    assert.ok(splitFences(textOf(result)).outside.includes(gap.message));
  });

  test("fails when it is not a page", async (t) => {
    const { hub, mcp } = await serve(t);
    const replies = {
      "an empty object": {},
      "a bare list": [RECORD],
      "a single record": RECORD,
      "no readable row": pageOf([{}, { id: "lantern:half" }]),
      "items that are no list": { ...pageOf([]), items: null },
      "no total": { ...pageOf([RECORD]), total: undefined },
      "a negative total": { ...pageOf([RECORD]), total: -1 },
      "page 0": { ...pageOf([RECORD]), page: 0 },
      "no pages": { ...pageOf([]), totalPages: 0 },
    };
    for (const [name, reply] of Object.entries(replies)) {
      await t.test(name, async () => {
        failList(hub, faults.reply(200, reply));
        failed(await mcp.search(), "exec_failed");
      });
    }
    assert.equal(succeeded(await mcp.search()).total, 1);
  });

  test("cannot flood the result with more rows than were asked for", async (t) => {
    const result = await searchPage(t, pageOf(numbered(100)));
    assert.ok(result.isError || succeeded(result).items.length <= 10);
  });
});
