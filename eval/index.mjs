// `npm run eval`: ranking quality through the real tool, over the Hub's dataset in ../shared.
// `--worst N` also lists each set's N weakest queries.

import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { defer, startHub, withScope } from "../bench/harness/support.mjs";
import { judge, summarize } from "./judge.mjs";

/** @param {string} path */
const read = (path) => JSON.parse(readFileSync(new URL(path, import.meta.url), "utf8"));

const SETS = {
  shared: "../../shared/search/queries.json",
  tuning: "tuning.json",
  "held-out": "held-out.json",
};

const { values, positionals } = parseArgs({
  options: { worst: { type: "string", default: "0" } },
  allowPositionals: true,
});
const chosen = Object.entries(SETS).filter(
  ([name]) => positionals.length === 0 || positionals.includes(name),
);

await withScope(async (scope) => {
  const hub = await startHub({ records: read("../../shared/hub/export.json").opportunities });
  defer(scope, hub.close);
  for (const [name, path] of chosen) {
    const judged = await judge(hub.origin, read(path).queries);
    console.log(`\n${name} (model-labelled): nDCG@10, gain 2^grade - 1`);
    console.table(summarize(judged));
    for (const { q, isHonest } of judged) {
      if (!isHonest) console.log(`Neither answered nor explained: ${q}`);
    }
    const answerable = judged.filter((query) => query.kind !== "unanswerable");
    answerable.sort((left, right) => left.byRelevance - right.byRelevance);
    for (const { q, byRelevance } of answerable.slice(0, Number(values.worst))) {
      console.log(`${byRelevance.toFixed(2)}  ${q}`);
    }
  }
});
