import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { faults } from "./hub/index.mjs";
import {
  failed,
  failFetch,
  KEY,
  openHub,
  RECORD,
  REDACTED,
  rawSession,
  recordInText,
  runCli,
  serve,
  statelessMeta,
  succeeded,
  textOf,
} from "./support/index.mjs";

/** Asserts that nothing shaped like a key, or like the tail of `KEY`, is in `output`. */
function assertNoKey(output) {
  const text = typeof output === "string" ? output : JSON.stringify(output);
  assert.doesNotMatch(text, /rfph_[A-Za-z0-9_-]{4,}|test0000|k{10}/);
}

describe("in what the Hub returns", () => {
  test("a key is masked in values and member names, and nothing else changes", async (t) => {
    const planted = (secret) => ({
      ...RECORD,
      description: `before${secret} between ${secret}. rfph_abc is too short to be one`,
      extra: [{ [secret]: { deeper: secret } }],
    });
    const { mcp } = await serve(t, { records: [planted(KEY)] });

    const result = await mcp.fetch(RECORD.id);

    assert.deepEqual(succeeded(result).opportunity, planted(REDACTED));
    assert.deepEqual(recordInText(textOf(result)), planted(REDACTED));
  });

  test("a key written with JSON escapes is masked", async (t) => {
    const { hub, mcp } = await serve(t);
    const body = JSON.stringify({ ...RECORD, summary: KEY }).replace("rfph_", "\\u0072fph\\u005f");
    failFetch(hub, faults.reply(200, body));

    const result = await mcp.fetch(RECORD.id);

    assert.equal(succeeded(result).opportunity.summary, REDACTED);
    assertNoKey(result);
  });

  // The quotes are escaped once in the structured form and twice in the text.
  for (const key of ["an-oddly-shaped.secret", 'a-"quoted"-oddly-shaped.secret']) {
    test(`the configured key is masked whatever its shape: ${key}`, async (t) => {
      const records = [{ ...RECORD, title: `Leaked ${key}` }];
      const { mcp } = await serve(t, { records, key: ` ${key}\n` });

      const results = [await mcp.fetch(RECORD.id), await mcp.search()];

      assert.equal(succeeded(results[0]).opportunity.title, `Leaked ${REDACTED}`);
      assert.doesNotMatch(JSON.stringify(results), /oddly/);
    });
  }

  test("a configured key under eight characters does not mask ordinary words", async (t) => {
    const { mcp } = await serve(t, { key: "Tooling" });
    assert.deepEqual(succeeded(await mcp.fetch(RECORD.id)).opportunity, RECORD);
  });

  test("a key is masked in every member of a search row", async (t) => {
    const record = {
      ...RECORD,
      id: `lantern:${KEY}`,
      title: KEY,
      ecosystems: [KEY],
      operatingOrganizations: [{ name: KEY, slug: KEY }],
      fundingInfo: { currency: KEY, budget: 5 },
    };
    const { mcp } = await serve(t, { records: [record] });

    const result = await mcp.search();

    assert.equal(succeeded(result).items[0].title, REDACTED);
    assertNoKey(result);
  });

  test("cleaning a title does not put a split key back together", async (t) => {
    const title = KEY.replace("rfph", "rf\u200bph");
    const { mcp } = await serve(t, { records: [{ ...RECORD, title }] });

    assertNoKey(await mcp.search());
  });

  test("cutting a title does not leave part of the configured key", async (t) => {
    const key = "an-oddly-shaped.secret.that.the.cut.divides";
    const records = [{ ...RECORD, title: `${"x".repeat(110)} ${key}` }];
    const { mcp } = await serve(t, { records, key });

    assert.doesNotMatch(JSON.stringify(succeeded(await mcp.search())), /oddly/);
  });

  test("a key is masked in the Hub's errors and headers", async (t) => {
    const { hub, mcp } = await serve(t);
    const elsewhere = await openHub(t);
    const cases = [
      [faults.reply(400, { error: KEY, message: KEY, errors: [KEY] }), "invalid_input"],
      [faults.reply(200, KEY, { "content-type": `text/${KEY}` }), "exec_failed"],
      [faults.redirect(`${elsewhere.origin}/${KEY}`), "exec_failed"],
    ];
    for (const [fault, code] of cases) {
      failFetch(hub, fault);
      assertNoKey(failed(await mcp.fetch(RECORD.id), code));
    }
  });
});

describe("in what the client sends", () => {
  test("a key comes back nowhere: not on stdout, on stderr or in a state file", async (t) => {
    const session = await rawSession(t, { hub: await openHub(t), key: KEY });

    failed(await session.call(KEY, {}), "tool_not_found");
    failed(await session.search({ [KEY]: 1, status: [KEY], deadlineAfter: KEY }), "invalid_input");
    failed(await session.fetch(KEY), "invalid_input");
    // The protocol library answers these itself, and quotes what it was given.
    await session.request(KEY);
    await session.request("tools/call", { name: "fetch_opportunity", arguments: KEY });
    await session.request("tools/list", { _meta: statelessMeta(KEY) });
    session.notify(KEY);
    session.writeLine(`{"broken": ${KEY}`);
    session.writeLine(JSON.stringify({ jsonrpc: "2.0", id: KEY, method: "ping" }));
    await session.close();

    assertNoKey(session.stdout());
    assertNoKey(session.stderr());
    const files = readdirSync(session.stateDir, { withFileTypes: true }).filter((e) => e.isFile());
    assert.ok(files.length > 0);
    for (const { name } of files) assertNoKey(readFileSync(join(session.stateDir, name), "utf8"));
  });

  test("a key in a first message that is no handshake stays off stderr", async () => {
    const messages = [{ id: 1, method: KEY }, { method: KEY }, { id: 2, result: { key: KEY } }];
    for (const message of messages) {
      const input = `${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`;
      assertNoKey(await runCli([], { input }));
    }
  });

  test("a key on the command line is masked in the usage error", async () => {
    for (const args of [[KEY], [`--${KEY}`], [`--api-key=${KEY}`]]) {
      const run = await runCli(args);
      assert.equal(run.code, 2);
      assertNoKey(run);
    }
  });
});
