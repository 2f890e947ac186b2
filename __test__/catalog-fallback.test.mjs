import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { faults } from "./hub/index.mjs";
import {
  answeredFrom,
  exportRequests,
  failExport,
  failed,
  failList,
  holdExport,
  openHub,
  serveCatalog,
  splitFences,
  textOf,
} from "./support/index.mjs";

async function withoutExport(t, fault = faults.serverError()) {
  const served = await serveCatalog(t);
  failExport(served.hub, fault);
  return served;
}

describe("without a catalog", { concurrency: 3 }, () => {
  test("a call waits 8 s, and the download goes on", async (t) => {
    const { hub, mcp } = await serveCatalog(t);
    const release = holdExport(hub);
    const started = performance.now();

    const { total, gaps } = answeredFrom("hub", await mcp.search());

    const waited = performance.now() - started;
    assert.ok(waited > 7900 && waited < 10_000, `${waited} ms`);
    assert.equal(total, 1);
    assert.match(gaps[0].message, /still downloading/);
    release();
    answeredFrom("catalog", await mcp.search());
    assert.equal(exportRequests(hub).length, 1);
  });

  test("both forms say so, and how the meaning differs", async (t) => {
    const { mcp } = await withoutExport(t);

    const result = await mcp.search({ q: "tooling lantern" });

    const { total, gaps } = answeredFrom("hub", result);
    assert.deepEqual([total, gaps.map(({ code }) => code)], [0, ["catalog_unavailable"]]);
    for (const word of ["substring", "currency", "deadline"]) {
      assert.ok(gaps[0].message.includes(word), word);
    }
    assert.ok(splitFences(textOf(result)).outside.includes(gaps[0].message));
    assert.match(textOf(result), /from the Hub/);
  });

  const foreign = {
    "an error's body": faults.reply(403, { error: "FOREIGN", message: "FOREIGN" }),
    "a Retry-After header": faults.rateLimited("FOREIGN"),
    "a redirect": faults.redirect("ftp://127.0.0.1/FOREIGN"),
    "a count": faults.reply(200, { count: "FOREIGN", opportunities: [] }),
  };
  for (const [name, fault] of Object.entries(foreign)) {
    test(`the gap does not repeat ${name}`, async (t) => {
      const { mcp } = await withoutExport(t, fault);

      assert.doesNotMatch(answeredFrom("hub", await mcp.search()).gaps[0].message, /FOREIGN/);
    });
  }

  test("a redirect of the export to another origin is not followed", async (t) => {
    const other = await openHub(t);
    const moved = faults.redirect(`${other.origin}/v1/export/opportunities.json`);
    const { mcp } = await withoutExport(t, moved);

    answeredFrom("hub", await mcp.search());

    assert.deepEqual(other.requests, []);
  });

  test("a failed download is not tried again at once", async (t) => {
    const { hub, mcp } = await withoutExport(t);

    for (let n = 0; n < 3; n++) answeredFrom("hub", await mcp.search());

    assert.equal(exportRequests(hub).length, 1);
  });

  test("another process's download ends the fallback", async (t) => {
    const { hub, mcp, another } = await withoutExport(t);
    answeredFrom("hub", await mcp.search());
    answeredFrom("catalog", await (await another()).search());

    answeredFrom("catalog", await mcp.search());

    assert.equal(exportRequests(hub).length, 2);
  });

  test("a failing list fails the call", async (t) => {
    const { hub, mcp } = await withoutExport(t);
    failList(hub, faults.serverError());

    failed(await mcp.search(), "exec_failed");
  });

  test("an argument that only the catalog knows fails by name", async (t) => {
    const { hub, mcp } = await withoutExport(t);
    const cases = [
      { availability: ["rolling"] },
      { currency: "EUR" },
      { minBudget: 0 },
      { online: false },
      { postedAfter: "2026-01-01" },
      { facets: true },
      { sort: "relevance" },
      { sort: "award" },
      { currency: "EUR", online: true },
    ];
    for (const args of cases) {
      const text = failed(await mcp.search({ q: "tooling", ...args }), "exec_failed");

      for (const name of Object.keys(args)) assert.ok(text.includes(name), `${name}: ${text}`);
      assert.match(text, /drop/);
    }
    assert.equal(hub.requests.length, 1);
    answeredFrom("hub", await mcp.search({ availability: [], facets: false }));
  });
});
