// Ranking over the Hub's real records, with model-labelled queries.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { judge, summarize } from "../../eval/judge.mjs";
import { catalogOf } from "../search/index.mjs";
import { realRecords } from "../support/dataset.mjs";
import { openHub } from "../support/index.mjs";

const QUERIES = new URL("../../../shared/search/queries.json", import.meta.url);
const LEAST_NDCG = 0.85;

describe("over the real records", () => {
  const records = realRecords();
  const { search } = catalogOf(records);
  const titles = new Map(records.map(({ id, title }) => [id, title]));

  it("each title finds its record first in the default order", async () => {
    const missed = [];
    for (const q of new Set(titles.values())) {
      const first = titles.get((await search({ q, limit: 1 })).items[0]?.id);
      if (first !== q) missed.push({ q, first });
    }
    assert.deepEqual(missed, []);
  });

  it("the graded queries", async (t) => {
    const hub = await openHub(t, { records });
    const judged = await judge(hub.origin, JSON.parse(readFileSync(QUERIES, "utf8")).queries);

    await t.test("are answered, or if unanswerable are empty or name their unmatched words", () => {
      assert.deepEqual(
        judged.filter(({ isHonest }) => !isHonest).map(({ q }) => q),
        [],
      );
    });

    await t.test(`score an nDCG@10 of at least ${LEAST_NDCG}`, () => {
      const { relevance } = summarize(judged).all;
      assert.ok(relevance >= LEAST_NDCG, `${relevance}`);
    });
  });
});
