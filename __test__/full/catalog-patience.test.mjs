// These wait out real limits, side by side.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { faults } from "../hub/index.mjs";
import { answeredFrom, exportRequests, failExport, serveCatalog } from "../support/index.mjs";

/** Sends half of the body, and the rest after `ms`. */
const pause = (ms) => (_request, response, serve) =>
  serve(({ status, headers, body }) => {
    response.writeHead(status, headers).write(body.subarray(0, body.length >> 1));
    setTimeout(() => response.end(body.subarray(body.length >> 1)), ms).unref();
  });

describe("the download", { concurrency: true }, () => {
  test("rests for 60 s after a failure", async (t) => {
    const { hub, mcp } = await serveCatalog(t);
    failExport(hub, faults.serverError());
    answeredFrom("hub", await mcp.search());

    await sleep(55_000);
    answeredFrom("hub", await mcp.search());
    await sleep(5100);
    answeredFrom("catalog", await mcp.search());

    assert.equal(exportRequests(hub).length, 2);
  });

  test("may take longer than the 20 s of other replies", async (t) => {
    const { hub, mcp } = await serveCatalog(t);
    failExport(hub, pause(23_000));
    answeredFrom("hub", await mcp.search());

    await sleep(13_000);

    answeredFrom("catalog", await mcp.search());
    assert.equal(exportRequests(hub).length, 1);
  });

  test("is not spoilt by a process that grew tired of waiting for it", async (t) => {
    const { hub, mcp, another } = await serveCatalog(t);
    const other = await another();
    failExport(hub, pause(35_000), Number.POSITIVE_INFINITY);
    await Promise.all([mcp.search(), hub.nextRequest().then(() => other.search())]);

    await sleep(29_000);

    answeredFrom("catalog", await mcp.search());
    assert.ok(exportRequests(hub).length <= 2);
  });
});
