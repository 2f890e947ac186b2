// Both sides of the limits in docs/limits.md that the tests of each feature leave out.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { gzipSync } from "node:zlib";
import { faults, makeDocument } from "./hub/index.mjs";
import { startServe } from "./remote/index.mjs";
import {
  answeredFrom,
  EXPORT_PATH,
  exportOf,
  failExport,
  failed,
  failFetch,
  openHub,
  RECORD,
  rawSession,
  requestsTo,
  rounds,
  runCli,
  serve,
  serveCatalog,
  succeeded,
} from "./support/index.mjs";

const MIB = 1 << 20;
const text = (length) => "x".repeat(length);
const list = (length, item = "base") => Array(length).fill(item);

test("a line on stdio may have 10 MiB, and not a byte more", async (t) => {
  const session = await rawSession(t);
  const ping = (id, size) => {
    session.writeLine(JSON.stringify({ jsonrpc: "2.0", id, method: "ping" }).padEnd(size));
    return session.reply(id);
  };

  assert.deepEqual((await ping("at", 10 * MIB)).result, {});
  assert.match((await ping("over", 10 * MIB + 1)).error.message, /longer than 10 MiB/);
});

test("validate reads a file of exactly 10 MiB", async () => {
  const input = JSON.stringify(makeDocument()).padEnd(10 * MIB);

  assert.equal((await runCli(["validate", "-"], { input })).code, 0);
});

test("a record of 1 MiB is indexed, and a larger one is skipped and counted", async (t) => {
  const { hub, mcp } = await serveCatalog(t);
  const sized = (record, size) => {
    const bare = Buffer.byteLength(JSON.stringify({ ...record, padding: "" }));
    return { ...record, padding: text(size - bare) };
  };
  const [at, over, ...others] = rounds(20);
  failExport(hub, faults.reply(200, exportOf([sized(at, MIB), sized(over, MIB + 1), ...others])));

  const { total, gaps } = answeredFrom("catalog", await mcp.search());

  assert.deepEqual([total, gaps[0].code, gaps[0].count], [19, "unreadable_records", 1]);
});

test("compression is not asked for, and a compressed reply is never unpacked", async (t) => {
  const { hub, mcp } = await serveCatalog(t);
  const packed = (value) =>
    faults.reply(200, gzipSync(JSON.stringify(value)), { "content-encoding": "gzip" });
  failExport(hub, packed(exportOf([RECORD])));
  failFetch(hub, packed(RECORD));

  answeredFrom("hub", await mcp.search());
  failed(await mcp.fetch(RECORD.id), "exec_failed");

  assert.equal(requestsTo(hub, EXPORT_PATH)[0].headers["accept-encoding"], undefined);
});

test("the fallback refuses filters too long for the Hub's request line", async (t) => {
  const { mcp } = await serve(t);
  // Each of these characters takes nine bytes in a URL.
  const names = (count) => Array.from({ length: count }, (_, n) => `${n}${"灯".repeat(98)}`);

  succeeded(await mcp.search({ ecosystem: names(16) }));
  assert.match(failed(await mcp.search({ ecosystem: names(17) }), "invalid_input"), /fewer/);
});

describe("an argument passes at its limit, and is refused beyond it,", () => {
  async function tryEdges(t, search, code, cases) {
    for (const [name, limit, args] of cases) {
      await t.test(`${name}: ${limit}`, async () => {
        succeeded(await search(args(limit)));
        assert.match(failed(await search(args(limit + 1)), code), RegExp(`${limit}`));
      });
    }
  }

  test("on stdio", async (t) => {
    const { mcp } = await serveCatalog(t);

    await tryEdges(t, mcp.search, "invalid_input", [
      ["organization", 200, (n) => ({ organization: text(n) })],
      ["ecosystems", 50, (n) => ({ ecosystem: list(n) })],
      ["an ecosystem", 100, (n) => ({ ecosystem: [text(n)] })],
      ["categories", 50, (n) => ({ category: list(n) })],
      ["a category", 100, (n) => ({ category: [text(n)] })],
      ["currency", 16, (n) => ({ currency: text(n) })],
      ["page", 1_000_000, (page) => ({ page })],
      ["limit", 25, (limit) => ({ limit })],
    ]);
  });

  test("on serve", async (t) => {
    const server = await startServe(t, { hub: await openHub(t) });
    const contract = (terms) => ({
      operation: "opportunity.query",
      contract: { version: "opportunity_query.v1", value: { predicates: [], ...terms } },
    });
    const clause = { type: "unheard_of" };

    await tryEdges(t, (args) => server.call("search", args), "invalid_arguments", [
      ["query", 500, (n) => ({ query: text(n) })],
      ["limit", 25, (limit) => ({ limit })],
      ["raw_request", 2000, (n) => contract({ raw_request: text(n) })],
      ["predicates", 20, (n) => contract({ predicates: list(n, clause) })],
      ["a predicate's type", 64, (n) => contract({ predicates: [{ type: text(n) }] })],
      ["a metric", 64, (n) => contract({ predicates: [{ ...clause, metric: text(n) }] })],
      ["sort keys", 5, (n) => contract({ requested_output: { sort: list(n, clause) } })],
    ]);
  });
});
