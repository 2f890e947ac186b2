import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { faults } from "./hub/index.mjs";
import {
  answeredFrom,
  cacheFiles,
  EXPORT_PATH,
  exportRequests,
  failExport,
  holdExport,
  RECORD,
  rounds,
  serveCatalog,
  succeeded,
  textOf,
  until,
  within,
} from "./support/index.mjs";

const SEARCH = { name: "search_opportunities", arguments: {} };
const paths = (hub) => hub.requests.map(({ path }) => path);
const progressOf = (mcp) =>
  mcp.frames().flatMap(({ method, params }) => (method === "notifications/progress" ? params : []));
const isIndexing = (stateDir) =>
  existsSync(`${stateDir}/cache`) && cacheFiles(stateDir, ".sqlite").length > 0;

describe("the export", () => {
  test("is not asked for by start-up or by a fetch", async (t) => {
    const { hub, mcp, stateDir } = await serveCatalog(t);

    await mcp.request("tools/list");
    assert.deepEqual([paths(hub), existsSync(stateDir)], [[], false]);

    succeeded(await mcp.fetch(RECORD.id));
    assert.deepEqual([exportRequests(hub), existsSync(`${stateDir}/cache`)], [[], false]);
  });

  test("is all that searches ask for, once, and both forms name the source", async (t) => {
    const { hub, mcp } = await serveCatalog(t);

    const first = await mcp.search();
    answeredFrom("catalog", await mcp.search({ q: "tooling" }));

    const { source, total, gaps } = answeredFrom("catalog", first);
    assert.deepEqual([source.ageSeconds, total, gaps], [0, 1, []]);
    assert.match(textOf(first), /from the catalog, 0 s old/);
    assert.deepEqual(
      hub.requests.map(({ url }) => url),
      [EXPORT_PATH],
    );
  });

  test("is not asked for by a new process while the stored copy is fresh", async (t) => {
    const { hub, mcp, another } = await serveCatalog(t, { records: rounds(3) });
    const { items } = succeeded(await mcp.search({ q: "lantern" }));
    await mcp.close();

    const result = await (await another()).search({ q: "lantern" });

    assert.deepEqual(answeredFrom("catalog", result).items, items);
    assert.deepEqual(paths(hub), [EXPORT_PATH]);
  });

  for (const chunked of [false, true]) {
    test(`may be over 1 MB, ${chunked ? "without" : "with"} a stated length`, async (t) => {
      const records = rounds(30).map((r) => ({ ...r, description: "Long prose. ".repeat(3500) }));
      const { hub, mcp } = await serveCatalog(t, { records });
      failExport(hub, faults.oversize(2 << 20, { chunked }));

      assert.equal(answeredFrom("catalog", await mcp.search()).total, 30);
    });
  }
});

describe("one download", () => {
  test("serves many calls, and holds up no fetch", async (t) => {
    const { hub, mcp } = await serveCatalog(t);
    const release = holdExport(hub);

    const searches = Array.from({ length: 8 }, () => mcp.search());
    succeeded(await mcp.fetch(RECORD.id));
    release();

    for (const result of await Promise.all(searches)) answeredFrom("catalog", result);
    assert.equal(exportRequests(hub).length, 1);
  });

  test("serves several processes", async (t) => {
    const { hub, mcp, another } = await serveCatalog(t);
    const servers = [mcp, ...(await Promise.all([another(), another(), another()]))];
    failExport(hub, faults.delay(400));

    const results = await Promise.all(servers.map((server) => server.search()));

    for (const result of results) answeredFrom("catalog", result);
    assert.deepEqual(paths(hub), [EXPORT_PATH]);
  });

  test("outlives the call that started it", async (t) => {
    const { hub, mcp } = await serveCatalog(t);
    const release = holdExport(hub);
    const requestId = mcp.send("tools/call", SEARCH);
    await hub.nextRequest();

    mcp.notify("notifications/cancelled", { requestId });
    await mcp.request("ping");
    release();

    answeredFrom("catalog", await mcp.search());
    assert.deepEqual(paths(hub), [EXPORT_PATH]);
  });

  test("does not keep the server alive once its input ends", async (t) => {
    const { hub, mcp, stateDir } = await serveCatalog(t);
    failExport(hub, faults.stallBody());
    const requestId = mcp.send("tools/call", SEARCH);
    await until(() => isIndexing(stateDir), "indexing to start");
    mcp.notify("notifications/cancelled", { requestId });

    const { code } = await within(mcp.close(), "the server to exit", 5000);

    assert.deepEqual([code, mcp.stderr().includes("panic")], [0, false]);
  });

  test("is taken over, and its remains removed, when its process is killed", async (t) => {
    const { hub, mcp, stateDir, another } = await serveCatalog(t);
    failExport(hub, faults.stallBody());
    mcp.send("tools/call", SEARCH);
    await until(() => isIndexing(stateDir), "indexing to start");
    const waiting = (await another()).search();

    mcp.child.kill("SIGKILL");

    assert.equal(answeredFrom("catalog", await waiting).total, 1);
    assert.equal(cacheFiles(stateDir, ".sqlite").length, 1);
  });
});

describe("progress", () => {
  test("rises during a download, and is not sent for a catalog at hand", async (t) => {
    const { hub, mcp } = await serveCatalog(t);
    const release = holdExport(hub);
    const search = (progressToken) =>
      mcp.request("tools/call", { ...SEARCH, _meta: { progressToken } });

    const reply = search("cold");
    await until(() => progressOf(mcp).length >= 2, "two notifications");
    release();
    answeredFrom("catalog", (await reply).result);
    await search("warm");
    await sleep(50);

    const [first, second] = progressOf(mcp);
    assert.ok(second.progress > first.progress);
    assert.match(first.message, /catalog/);
    assert.ok(progressOf(mcp).every(({ progressToken }) => progressToken === "cold"));
  });

  test("is not sent unasked", async (t) => {
    const { hub, mcp } = await serveCatalog(t);
    failExport(hub, faults.delay(100));

    answeredFrom("catalog", await mcp.search());

    assert.deepEqual(progressOf(mcp), []);
  });
});
