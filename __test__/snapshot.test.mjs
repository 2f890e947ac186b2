import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { daysFromNow } from "./hub/index.mjs";
import {
  answeredFrom,
  CLIENTS,
  connect,
  exportOf,
  failed,
  openHub,
  RECORD,
  rawSession,
  recordInText,
  rounds,
  runCli,
  scratchDir,
  splitFences,
  succeeded,
  textOf,
} from "./support/index.mjs";

const SAVED = {
  ...RECORD,
  id: "lantern:cafe",
  title: "Café 灯籠 Fund",
  summary: "Kept 🏮",
  mood: 1,
};
const pretty = (members) => JSON.stringify(exportOf([SAVED], members), null, 2);

function save(t, content) {
  const file = join(scratchDir(t), "saved export.json");
  if (content !== undefined) writeFileSync(file, content);
  return file;
}

async function serveSnapshot(t, file, open = rawSession, options = {}) {
  const hub = await openHub(t);
  return { hub, mcp: await open(t, { hub, args: ["--snapshot", file], ...options }) };
}

describe("a snapshot", { concurrency: 3 }, () => {
  for (const client of CLIENTS) {
    test(`alone answers the ${client} client's search and fetch`, async (t) => {
      const { hub, mcp } = await serveSnapshot(t, save(t, pretty()), connect, { client });

      const { items } = answeredFrom("snapshot", await mcp.search({ q: "cafe", facets: true }));
      const fetched = await mcp.fetch(items[0].id);

      assert.deepEqual(answeredFrom("snapshot", fetched).opportunity, SAVED);
      assert.deepEqual(recordInText(textOf(fetched)), SAVED);
      assert.deepEqual([hub.requests, existsSync(join(mcp.stateDir, "cache"))], [[], false]);
    });
  }

  for (const [generatedAt, words, seconds] of [
    [daysFromNow(-0.25), "6 hours old", 21_600],
    [daysFromNow(-40), "40 days old", 3_456_000],
    [undefined, "unknown age"],
    ["last week", "unknown age"],
  ]) {
    test(`dated ${generatedAt} is "${words}" in both tools`, async (t) => {
      const { mcp } = await serveSnapshot(t, save(t, pretty({ generatedAt })));

      for (const result of [await mcp.search(), await mcp.fetch(SAVED.id)]) {
        const { ageSeconds } = succeeded(result).source;
        assert.ok(seconds ? Math.abs(ageSeconds - seconds) < 120 : ageSeconds === undefined);
        assert.ok(splitFences(textOf(result)).outside.includes(words), textOf(result));
      }
    });
  }

  const utf16 = () => Buffer.from(`\ufeff${pretty()}`, "utf16le");
  for (const [name, content] of Object.entries({
    "a byte-order mark": `\ufeff${pretty()}`,
    CRLF: `${pretty()}\n`.replaceAll("\n", "\r\n"),
    "UTF-16LE": utf16(),
    "UTF-16BE": utf16().swap16(),
  })) {
    test(`may be saved with ${name}`, async (t) => {
      const { mcp } = await serveSnapshot(t, save(t, content));

      assert.deepEqual(succeeded(await mcp.fetch(SAVED.id)).opportunity, SAVED);
    });
  }

  test("may be named relative to the working directory", async (t) => {
    const cwd = dirname(save(t, pretty()));
    const { mcp } = await serveSnapshot(t, "saved export.json", rawSession, { cwd });

    assert.equal(answeredFrom("snapshot", await mcp.search()).total, 1);
  });

  test("does not ask the Hub for a record that it lacks", async (t) => {
    const { hub, mcp } = await serveSnapshot(t, save(t, pretty()));

    assert.match(failed(await mcp.fetch(RECORD.id), "invalid_input"), /snapshot/);
    assert.deepEqual(hub.requests, []);
  });

  test("counts the records that it skips", async (t) => {
    const { mcp } = await serveSnapshot(t, save(t, JSON.stringify(exportOf([...rounds(9), {}]))));

    const { total, gaps } = answeredFrom("snapshot", await mcp.search());

    assert.deepEqual([total, gaps[0].code, gaps[0].count], [9, "unreadable_records", 1]);
  });
});

describe("both tools fail, name the file and leave the Hub alone, for", { concurrency: 3 }, () => {
  for (const [name, content] of Object.entries({
    "a missing file": undefined,
    "an empty file": "",
    "a web page": "<!doctype html>",
    "a bare list": JSON.stringify([SAVED]),
    "a single record": JSON.stringify(SAVED),
    "half an export": pretty().slice(0, 300),
    "a wrong count": pretty({ count: 2 }),
  })) {
    test(name, async (t) => {
      const file = save(t, content);
      const { hub, mcp } = await serveSnapshot(t, file);

      for (const result of [await mcp.search(), await mcp.fetch(RECORD.id)]) {
        assert.match(failed(result, "exec_failed"), /saved export\.json.*--snapshot/s);
      }
      assert.deepEqual(hub.requests, []);

      writeFileSync(file, pretty());
      answeredFrom("snapshot", await mcp.search());
    });
  }
});

test("--snapshot without a file is a usage error", async () => {
  const { code, stderr } = await runCli(["--snapshot"]);

  assert.equal(code, 2);
  assert.match(stderr, /--snapshot/);
});
