import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import {
  chmodSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import {
  ageCatalog,
  answeredFrom,
  cacheFiles,
  exportRequests,
  modeOf,
  openHub,
  POSIX_ONLY,
  rawSession,
  rounds,
  scratchDir,
  serveCatalog,
  writePrivate,
} from "./support/index.mjs";

const QUERY = { q: "lantern round" };
const records = rounds(5);
const rowsOf = async (mcp) => answeredFrom("catalog", await mcp.search(QUERY)).items;

function edit(path, change) {
  writeFileSync(path, change(readFileSync(path, "latin1")), "latin1");
}
const misspell = (path) => edit(path, (bytes) => bytes.replaceAll("Lantern", "Lbntern"));

test("the cache is private", POSIX_ONLY, async (t) => {
  const { mcp, stateDir } = await serveCatalog(t);
  await mcp.search();

  assert.equal(modeOf(join(stateDir, "cache")), 0o700);
  assert.deepEqual(new Set(cacheFiles(stateDir).map(modeOf)), new Set([0o600]));
});

describe("the cache is rebuilt after", { concurrency: 3 }, () => {
  const cases = [
    ["a truncated database", ".sqlite", (path) => truncateSync(path, statSync(path).size >> 1)],
    ["an empty database", ".sqlite", (path) => truncateSync(path)],
    ["a missing database", ".sqlite", rmSync],
    ["changed bytes that still parse", ".sqlite", misspell],
    ["a database of noise", ".sqlite", (path) => edit(path, (all) => "\xa5".repeat(all.length))],
    ["a garbage stamp", ".json", (path) => writeFileSync(path, "\0\xff{")],
    ["a stamp of another shape", ".json", (path) => writeFileSync(path, "[]")],
    ["a missing stamp", ".json", rmSync],
    ["a database open to others", ".sqlite", (path) => chmodSync(path, 0o666), POSIX_ONLY],
    ["a stamp open to others", ".json", (path) => chmodSync(path, 0o666), POSIX_ONLY],
  ];
  for (const [name, suffix, damage, options = {}] of cases) {
    test(name, options, async (t) => {
      const { hub, mcp, stateDir, another } = await serveCatalog(t, { records });
      const rows = await rowsOf(mcp);
      await mcp.close();

      damage(cacheFiles(stateDir, suffix)[0]);

      assert.deepEqual(await rowsOf(await another()), rows);
      assert.deepEqual(await rowsOf(await another()), rows);
      assert.equal(exportRequests(hub).length, 2);
      assert.equal(cacheFiles(stateDir, ".sqlite").length, 1);
    });
  }
});

describe("under a running server", POSIX_ONLY, () => {
  const cases = {
    "the cache may be deleted": (dir) => rmSync(join(dir, "cache"), { recursive: true }),
    "the database may be truncated": (dir) => truncateSync(cacheFiles(dir, ".sqlite")[0], 4096),
  };
  for (const [name, damage] of Object.entries(cases)) {
    test(name, async (t) => {
      const { mcp, stateDir } = await serveCatalog(t, { records, exportMaxAge: 0 });
      await mcp.search();

      damage(stateDir);

      assert.equal((await rowsOf(mcp)).length, records.length);
    });
  }
});

test("a database that was only touched is kept", async (t) => {
  const { hub, mcp, stateDir, another } = await serveCatalog(t, { records });
  const rows = await rowsOf(mcp);

  utimesSync(cacheFiles(stateDir, ".sqlite")[0], 1e9, 1e9);

  assert.deepEqual(await rowsOf(await another()), rows);
  assert.equal(exportRequests(hub).length, 1);
});

describe("memory takes over when", () => {
  async function assertServedFromMemory(hub, mcp) {
    assert.equal((await rowsOf(mcp)).length, records.length);
    const requests = hub.requests.length;
    assert.equal((await rowsOf(mcp)).length, records.length);
    assert.equal(hub.requests.length, requests);
  }

  test("cache is a file", async (t) => {
    const { hub, mcp, stateDir } = await serveCatalog(t, { records });
    mkdirSync(stateDir, { mode: 0o700 });
    writePrivate(join(stateDir, "cache"), "mine");

    await assertServedFromMemory(hub, mcp);

    assert.equal(readFileSync(join(stateDir, "cache"), "utf8"), "mine");
  });

  test("cache is a link, which is not followed", POSIX_ONLY, async (t) => {
    const { hub, mcp, stateDir } = await serveCatalog(t, { records });
    const elsewhere = scratchDir(t);
    mkdirSync(stateDir, { mode: 0o700 });
    symlinkSync(elsewhere, join(stateDir, "cache"));

    await assertServedFromMemory(hub, mcp);

    assert.deepEqual(readdirSync(elsewhere), []);
  });

  test("the disk refuses the database", { skip: process.platform !== "linux" }, async (t) => {
    const { hub, mcp, stateDir } = await serveCatalog(t, { records });
    execFileSync("prlimit", [`--pid=${mcp.child.pid}`, "--fsize=8192"]);

    await assertServedFromMemory(hub, mcp);

    assert.deepEqual(cacheFiles(stateDir, ".sqlite"), []);
  });
});

describe("one directory", () => {
  test("keeps a catalog for each origin", async (t) => {
    const stateDir = scratchDir(t);
    const hubs = [await openHub(t, { records: rounds(2) }), await openHub(t, { records })];

    const totals = [];
    for (const hub of [...hubs, ...hubs]) {
      totals.push((await rowsOf(await rawSession(t, { hub, stateDir }))).length);
    }

    assert.deepEqual(totals, [2, 5, 2, 5]);
    for (const hub of hubs) assert.equal(hub.requests.length, 1);
  });

  test("keeps the files of another version", async (t) => {
    const { hub, mcp, stateDir, another } = await serveCatalog(t);
    await mcp.search();
    const theirs = cacheFiles(stateDir, ".sqlite")[0].replace(/-\d+\.\d+\.\d+-/, "-9.9.9-");
    writePrivate(theirs, "theirs");
    ageCatalog(stateDir, 301);
    hub.setRecords(records);

    assert.equal((await rowsOf(await another())).length, records.length);

    assert.equal(readFileSync(theirs, "utf8"), "theirs");
  });
});
