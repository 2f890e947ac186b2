import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { faults } from "./hub/index.mjs";
import {
  ageCatalog,
  answeredFrom,
  cacheFiles,
  exportRequests,
  failExport,
  RECORD,
  rounds,
  serveCatalog,
  succeeded,
  withHeaders,
} from "./support/index.mjs";

const titles = (result) => answeredFrom("catalog", result).items.map(({ title }) => title);

describe("a stored catalog", { concurrency: 3 }, () => {
  const lasting = (seconds, age) => ({ "cache-control": `public, max-age=${seconds}`, age });
  const cases = [
    ["within max-age", lasting(100), 80, "fresh"],
    ["past max-age", lasting(100), 101, "stale"],
    ["within max-age less Age", lasting(100, 60), 20, "fresh"],
    ["past max-age less Age", lasting(100, 60), 41, "stale"],
    ["with an Age over its max-age", lasting(100, 500), 0, "stale"],
    ["with an Age too large for 32 bits", lasting(100, 2 ** 32), 0, "stale"],
    ["within 300 s of a day's max-age", lasting(86_400), 280, "fresh"],
    ["past 300 s of a day's max-age", lasting(86_400), 301, "stale"],
    ["dated in the future", lasting(300), -3600, "stale"],
    ["sent with no-cache", { "cache-control": "max-age=300, no-cache" }, 0, "stale"],
    ["sent without a lifetime", { "cache-control": undefined }, 0, "stale"],
  ];
  for (const [name, headers, seconds, expected] of cases) {
    test(`${name} is ${expected}`, async (t) => {
      const { hub, mcp, stateDir, another } = await serveCatalog(t);
      failExport(hub, withHeaders(headers));
      answeredFrom("catalog", await mcp.search());
      ageCatalog(stateDir, seconds);

      answeredFrom("catalog", await (await another()).search());

      assert.equal(exportRequests(hub).length === 1 ? "fresh" : "stale", expected);
    });
  }

  test("states an age that includes its time in a proxy", async (t) => {
    const { hub, mcp, stateDir, another } = await serveCatalog(t);
    failExport(hub, withHeaders({ age: 60 }));
    await mcp.search();
    ageCatalog(stateDir, 100);

    const { ageSeconds } = succeeded(await (await another()).search()).source;

    assert.ok(ageSeconds >= 160 && ageSeconds < 180, `${ageSeconds} s`);
  });
});

describe("a stale catalog", { concurrency: 3 }, () => {
  test("is revalidated by its ETag, and then is fresh for every process", async (t) => {
    const { hub, mcp, stateDir, another } = await serveCatalog(t);
    await mcp.search();
    const databases = cacheFiles(stateDir, ".sqlite");
    ageCatalog(stateDir, 301);

    const { source, total } = answeredFrom("catalog", await (await another()).search());
    answeredFrom("catalog", await (await another()).search());

    const [first, second, ...more] = exportRequests(hub).map((r) => r.headers["if-none-match"]);
    assert.deepEqual([first, more, source.ageSeconds, total], [undefined, [], 0, 1]);
    assert.match(second, /^W\/"/);
    assert.deepEqual(cacheFiles(stateDir, ".sqlite"), databases);
  });

  test("is downloaded again when it came without an ETag", async (t) => {
    const { hub, mcp } = await serveCatalog(t, { exportMaxAge: 0 });
    failExport(hub, withHeaders({ etag: undefined }));
    await mcp.search();

    answeredFrom("catalog", await mcp.search());

    assert.equal(exportRequests(hub)[1].headers["if-none-match"], undefined);
  });

  test("shows removals and changes as soon as its lifetime ends, in every process", async (t) => {
    const [kept, removed] = rounds(2);
    const { hub, mcp, stateDir, another } = await serveCatalog(t, {
      records: [kept, removed],
      exportMaxAge: 2,
    });
    const other = await another();
    await mcp.search();
    hub.setRecords([{ ...kept, title: "Beacon Fellowship" }]);
    assert.deepEqual(titles(await other.search()), [kept.title, removed.title]);

    await sleep(2000);

    assert.deepEqual(titles(await mcp.search()), ["Beacon Fellowship"]);
    assert.deepEqual(titles(await other.search({ q: "beacon" })), ["Beacon Fellowship"]);
    assert.equal(exportRequests(hub).length, 2);
    // Windows keeps a database that another process had open, until a later sweep.
    if (process.platform !== "win32") assert.equal(cacheFiles(stateDir, ".sqlite").length, 1);
  });

  test("is not used when the Hub cannot vouch for it", async (t) => {
    const { hub, mcp } = await serveCatalog(t, { exportMaxAge: 0 });
    await mcp.search();
    hub.setRecords([]);
    failExport(hub, faults.serverError());

    assert.equal(answeredFrom("hub", await mcp.search()).total, 0);
  });
});

test("a fetch asks the Hub even beside a fresh catalog", async (t) => {
  const { hub, mcp } = await serveCatalog(t);
  await mcp.search();
  hub.setRecords([{ ...RECORD, status: "closed" }]);

  assert.equal(succeeded(await mcp.fetch(RECORD.id)).opportunity.status, "closed");
});
