// Every token here is paid for by the user, in each conversation or on each search.
import assert from "node:assert/strict";
import { test } from "node:test";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { realRecords } from "../support/dataset.mjs";
import { answeredFrom, openHub, rawSession, textOf } from "../support/index.mjs";

function assertAtMost(t, limit, what, text) {
  const tokens = countTokens(text);
  t.diagnostic(`${what}: ${tokens} tokens of ${limit}`);
  assert.ok(tokens <= limit, `${what} takes ${tokens} tokens, over its limit of ${limit}`);
}

test("tools/list without a key fits its token budget", async (t) => {
  const session = await rawSession(t);

  const { result } = await session.request("tools/list");

  assertAtMost(t, 1700, "tools/list", JSON.stringify(result));
});

for (const sort of [undefined, "relevance"]) {
  test(`ten rows for "grant", in ${sort ?? "default"} order, fit their token budgets`, async (t) => {
    const session = await rawSession(t, { hub: await openHub(t, { records: realRecords() }) });

    const result = await session.search({ q: "grant", sort });

    assert.equal(answeredFrom("catalog", result).items.length, 10);
    assertAtMost(t, 1000, "the text", textOf(result));
    assertAtMost(t, 1850, "the structured content", JSON.stringify(result.structuredContent));
  });
}
