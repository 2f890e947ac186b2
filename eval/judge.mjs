// Asks the server graded queries, and scores its answers.

import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { defer, invocation, withScope } from "../bench/harness/support.mjs";

/** @typedef {{ q: string, kind: string, relevant: Record<string, number> }} GradedQuery */
/** @typedef {GradedQuery & { byRelevance: number, byDefault: number, isHonest: boolean }} Judged */

const DEPTH = 10;
// Two reads a query, and a state directory has 60 a minute.
const QUERIES_PER_SERVER = 30;

/** @param {number[]} grades */
const discountedGain = (grades) =>
  grades.slice(0, DEPTH).reduce((sum, grade, at) => sum + (2 ** grade - 1) / Math.log2(at + 2), 0);

/**
 * @param {{ items: { id: string }[] }} result
 * @param {Record<string, number>} relevant
 */
function ndcg({ items }, relevant) {
  const ideal = discountedGain(Object.values(relevant).sort((left, right) => right - left));
  return discountedGain(items.map(({ id }) => relevant[id] ?? 0)) / ideal;
}

/**
 * @param {Client} client
 * @param {GradedQuery} query
 * @returns {Promise<Judged>}
 */
async function ask(client, query) {
  /** @type {(more: object) => Promise<any>} */
  const search = async (more) => {
    const args = { q: query.q, limit: DEPTH, ...more };
    const result = await client.callTool({ name: "search_opportunities", arguments: args });
    if (result.isError) throw new Error(JSON.stringify(result.content));
    return result.structuredContent;
  };
  const ranked = await search({ sort: "relevance" });
  const namesWords = ranked.gaps.some((/** @type {{ code: string }} */ { code }) =>
    ["unmatched_words", "partial_match"].includes(code),
  );
  return {
    ...query,
    byRelevance: ndcg(ranked, query.relevant),
    byDefault: ndcg(await search({}), query.relevant),
    isHonest: query.kind === "unanswerable" ? ranked.total === 0 || namesWords : ranked.total > 0,
  };
}

/**
 * @param {string} origin
 * @param {GradedQuery[]} queries
 */
export async function judge(origin, queries) {
  /** @type {Judged[]} */
  const judged = [];
  while (judged.length < queries.length) {
    await withScope(async (scope) => {
      const { command, args, env, cwd } = await invocation(scope, { origin });
      const client = new Client({ name: "eval", version: "1.0.0" });
      defer(scope, () => client.close());
      await client.connect(new StdioClientTransport({ command, args, env, cwd, stderr: "ignore" }));
      for (const query of queries.slice(judged.length, judged.length + QUERIES_PER_SERVER)) {
        judged.push(await ask(client, query));
      }
    });
  }
  return judged;
}

/**
 * Means over the answerable queries, by kind and for all.
 * @param {Judged[]} judged
 */
export function summarize(judged) {
  const answerable = judged.filter(({ kind }) => kind !== "unanswerable");
  const kinds = [...new Set(answerable.map(({ kind }) => kind)), "all"];
  const row = (/** @type {string} */ kind) => {
    const group = answerable.filter((query) => kind === "all" || query.kind === kind);
    /** @param {"byRelevance" | "byDefault"} order */
    const mean = (order) =>
      Number((group.reduce((sum, query) => sum + query[order], 0) / group.length).toFixed(3));
    return { queries: group.length, relevance: mean("byRelevance"), default: mean("byDefault") };
  };
  return Object.fromEntries(kinds.map((kind) => [kind, row(kind)]));
}
