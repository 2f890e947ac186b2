// The fake Hub's list against the real Hub's answers over the real dataset.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, it } from "node:test";
import { startHub } from "../hub/index.mjs";

const SHARED = new URL("../../../shared/", import.meta.url);
const readShared = (path) => JSON.parse(readFileSync(new URL(path, SHARED)));

const oracle = readShared("hub/filter-oracle.json");
const { opportunities } = readShared("hub/export.json");

describe("the fake Hub filters, sorts and pages as the real one did", () => {
  let hub;
  before(async () => {
    hub = await startHub({ records: opportunities, now: () => Date.parse(oracle.now) });
  });
  after(() => hub.close());

  it("has cases to compare", () => assert.ok(oracle.cases.length > 0));

  for (const { query, params: _, ...expected } of oracle.cases) {
    it(`?${query}`, async () => {
      const response = await fetch(`${hub.origin}/v1/opportunities?${query}`);
      assert.equal(response.status, 200);
      const { items, ...paging } = await response.json();
      assert.deepEqual({ ...paging, ids: items.map(({ id }) => id) }, expected);
    });
  }
});
