import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { faults } from "./hub/index.mjs";
import {
  ageCatalog,
  answeredFrom,
  cacheFiles,
  exportOf,
  failExport,
  rounds,
  serveCatalog,
  splitFences,
  textOf,
  withHeaders,
} from "./support/index.mjs";

const whole = JSON.stringify(exportOf(rounds(20)));
const sent = (body) => faults.reply(200, body, { "cache-control": "max-age=300" });
const cutConnection = (_request, response, serve) =>
  serve(({ status, headers, body }) => {
    response.writeHead(status, headers).write(body.subarray(0, -20), () => response.destroy());
  });

describe("an export is not used, and leaves no database, with", { concurrency: 3 }, () => {
  const cases = {
    "a connection that breaks": cutConnection,
    "a body that stops after the last record": sent(whole.slice(0, -2)),
    "text after its end": sent(`${whole}<html>`),
    "a count too high": sent(exportOf(rounds(20), { count: 21 })),
    "a count too low": sent(exportOf(rounds(20), { count: 19 })),
    "no count": sent(exportOf(rounds(20), { count: undefined })),
    "no records member": sent({ count: 0 }),
    "over a tenth of its records bad": sent(exportOf([...rounds(17), null, {}, 7])),
    "a web page for a body": faults.html(),
    "a 304 that nobody asked for": faults.reply(304),
    "a stated length over 256 MiB": withHeaders({ "content-length": (256 << 20) + 1 }),
  };
  for (const [name, fault] of Object.entries(cases)) {
    test(name, async (t) => {
      const { hub, mcp, stateDir } = await serveCatalog(t);
      failExport(hub, fault);

      const { total, gaps } = answeredFrom("hub", await mcp.search());

      assert.deepEqual([total, gaps[0].code], [1, "catalog_unavailable"]);
      assert.doesNotMatch(gaps[0].message, /still downloading/);
      assert.deepEqual(cacheFiles(stateDir, ".sqlite"), []);
    });
  }
});

describe("an export is used with", { concurrency: 3 }, () => {
  const [first] = rounds(1);
  const cases = [
    ["no records", exportOf([]), 0],
    ["its count last, and unknown members", { opportunities: rounds(2), mood: [{}], count: 2 }, 2],
    ["a date that is not text", exportOf(rounds(2), { generatedAt: 1_790_000_000 }), 2],
    ["unknown enum values", exportOf([{ ...first, fundingType: "prize", status: "paused" }]), 1],
    ["a tenth of its records bad", exportOf([...rounds(18), null, { ...first, title: 7 }]), 18, 2],
    ["an id twice", exportOf([...rounds(19), first]), 19, 1],
    ["half a surrogate pair in one record", whole.replace("Round 7", "\\ud800"), 19, 1],
  ];
  for (const [name, body, total, skipped] of cases) {
    test(name, async (t) => {
      const { hub, mcp } = await serveCatalog(t);
      failExport(hub, sent(body));

      const result = await mcp.search();

      const content = answeredFrom("catalog", result);
      const gap = content.gaps.find(({ code }) => code === "unreadable_records");
      assert.deepEqual([content.total, gap?.count], [total, skipped]);
      if (gap) assert.ok(splitFences(textOf(result)).outside.includes(gap.message));
    });
  }
});

test("skipped records are still counted by the next process", async (t) => {
  const { mcp, another } = await serveCatalog(t, { records: [...rounds(19), { id: "a:half" }] });
  await mcp.search();

  const { gaps } = answeredFrom("catalog", await (await another()).search());

  assert.deepEqual([gaps[0].code, gaps[0].count], ["unreadable_records", 1]);
});

test("a broken export leaves the stored one to be revalidated later", async (t) => {
  const { hub, mcp, stateDir, another } = await serveCatalog(t);
  await mcp.search();
  const databases = cacheFiles(stateDir, ".sqlite");
  ageCatalog(stateDir, 301);
  failExport(hub, sent(whole.slice(0, -2)));

  answeredFrom("hub", await (await another()).search());

  assert.equal(answeredFrom("catalog", await (await another()).search()).total, 1);
  assert.deepEqual(cacheFiles(stateDir, ".sqlite"), databases);
});
