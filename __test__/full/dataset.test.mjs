import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { realRecords } from "../support/dataset.mjs";
import { CLIENTS, connect, openHub, recordInText, succeeded, textOf } from "../support/index.mjs";

const records = realRecords();

/** Fewer than the reads that one state directory allows in a minute. */
const BATCH = 55;

async function everyRow(mcp) {
  const rows = [];
  for (let page = 1, pages = 1; page <= pages; page++) {
    const result = succeeded(await mcp.search({ page, limit: 25 }));
    rows.push(...result.items);
    pages = result.totalPages;
  }
  return rows;
}

for (const client of CLIENTS) {
  describe(`the ${client} client, on the Hub's real dataset`, () => {
    test("fetches all 160 records with equal values, in both forms", async (t) => {
      assert.equal(records.length, 160);
      const hub = await openHub(t, { records });

      for (let first = 0; first < records.length; first += BATCH) {
        const mcp = await connect(t, { hub, client });
        for (const record of records.slice(first, first + BATCH)) {
          const result = await mcp.fetch(record.id);
          assert.deepEqual(succeeded(result).opportunity, record);
          assert.deepEqual(recordInText(textOf(result)), record);
        }
      }
    });

    test("finds each record once, with its title and the links that it has", async (t) => {
      const mcp = await connect(t, { hub: await openHub(t, { records }), client });

      const rows = await everyRow(mcp);

      assert.deepEqual(
        rows.map((row) => [row.id, row.title, "applyUrl" in row, "sourceUrl" in row]).sort(),
        records.map((r) => [r.id, r.title, "applicationUrl" in r, "website" in r]).sort(),
      );
    });
  });
}
