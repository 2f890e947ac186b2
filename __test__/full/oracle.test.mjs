// The catalog against the real Hub's answers, for the filters that mean the same in both.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { catalogOf } from "../search/index.mjs";
import { realRecords } from "../support/dataset.mjs";

const ORACLE = new URL("../../../shared/hub/filter-oracle.json", import.meta.url);
const LISTS = ["fundingType", "status", "ecosystem"];
const SORTING = ["sort", "order"];
const PAGING = ["page", "limit"];

function isComparable([name, value]) {
  if (name === "organization") return /^[\w-]+$/.test(value);
  return [...LISTS, ...SORTING, ...PAGING].includes(name);
}

/** The Hub takes a list as repeated parameters, or with commas. */
function argumentsOf(params) {
  const args = {};
  for (const [name, value] of params.filter(([name]) => !PAGING.includes(name))) {
    const values = value.split(",").filter(Boolean);
    args[name] = LISTS.includes(name) ? [...(args[name] ?? []), ...values] : value;
  }
  return args;
}

describe("the catalog finds what the real Hub found", () => {
  const { everyPage } = catalogOf(realRecords());
  const { cases } = JSON.parse(readFileSync(ORACLE, "utf8"));
  const comparable = cases.filter(({ params }) => params.every(isComparable));

  it("has cases to compare", () => assert.ok(comparable.length >= 50));

  for (const { query, params, total, ids } of comparable) {
    it(`?${query}`, async () => {
      const result = await everyPage(argumentsOf(params));
      const ours = new Set(result.items.map(({ id }) => id));
      assert.deepEqual([result.total, result.items.length, ours.size], [total, total, total]);
      assert.deepEqual(
        ids.filter((id) => !ours.has(id)),
        [],
      );
    });
  }
});
