import assert from "node:assert/strict";
import { createServer } from "node:http";
import { describe, test } from "node:test";
import { faults } from "./hub/index.mjs";
import {
  connect,
  failed,
  failFetch,
  failList,
  listen,
  openHub,
  pageOf,
  RECORD,
  recordPath,
  requestsTo,
  serve,
  succeeded,
  until,
} from "./support/index.mjs";

const BODY_CAP = 1_048_576;
const HTML = { "content-type": "text/html" };
const attempts = (hub) => requestsTo(hub, recordPath(RECORD.id)).length;
const refusal = (status, error) => faults.reply(status, { error, message: "Refused." });

/** `RECORD`, padded so that its JSON takes exactly `bytes`. */
function recordOfSize(bytes) {
  const padding = bytes - Buffer.byteLength(JSON.stringify({ ...RECORD, description: "" }));
  return { ...RECORD, description: "x".repeat(padding) };
}

test("a bad reply gives a coded error without a retry, and the next call works", async (t) => {
  const cases = [
    ["an HTML page", faults.html(), "exec_failed"],
    ["an empty object", faults.reply(200, {}), "exec_failed"],
    ["an empty body", faults.reply(200, ""), "exec_failed"],
    ["204", faults.reply(204, ""), "exec_failed"],
    ["half a record", faults.reply(200, JSON.stringify(RECORD).slice(0, 80)), "exec_failed"],
    ["a list", faults.reply(200, pageOf([RECORD])), "exec_failed"],
    ["another record", faults.reply(200, { ...RECORD, id: "lantern:other" }), "exec_failed"],
    ["a record with no title", faults.reply(200, { ...RECORD, title: null }), "exec_failed"],
    [
      "a record with no operators",
      faults.reply(200, { ...RECORD, operatingOrganizations: undefined }),
      "exec_failed",
    ],
    ["JSON nested 100,000 deep", faults.reply(200, "[".repeat(100_000)), "exec_failed"],
    ["2 MB", faults.oversize(), "exec_failed"],
    ["a dropped connection", faults.drop(), "exec_failed"],
    ["400", refusal(400, "bad_request"), "invalid_input"],
    ["401", refusal(401, "unauthorized"), "policy_denied"],
    ["403", refusal(403, "forbidden"), "policy_denied"],
    ["404 with no body", faults.reply(404, ""), "invalid_input"],
    ["404 in HTML, which is not the Hub's", faults.reply(404, "<h1>No</h1>", HTML), "exec_failed"],
    ["403 in HTML, which is not the Hub's", faults.reply(403, "<h1>No</h1>", HTML), "exec_failed"],
    ["418", refusal(418, "teapot"), "exec_failed"],
    ["500", faults.serverError(), "exec_failed"],
    ["500 with a record", faults.reply(500, RECORD), "exec_failed"],
    ["a redirect to nowhere", faults.reply(302, ""), "exec_failed"],
  ];
  const { hub, mcp } = await serve(t);
  for (const [name, fault, code] of cases) {
    await t.test(`${name} is ${code}`, async () => {
      const before = attempts(hub);
      failFetch(hub, fault);

      failed(await mcp.fetch(RECORD.id), code);

      assert.equal(attempts(hub), before + 1);
      succeeded(await mcp.fetch(RECORD.id));
    });
  }
});

test("search meets a bad Hub with the same codes", async (t) => {
  const { hub, mcp } = await serve(t);
  for (const fault of [faults.html(), faults.oversize(), faults.serverError()]) {
    failList(hub, fault);
    failed(await mcp.search(), "exec_failed");
    succeeded(await mcp.search());
  }
});

test("a 400 passes on what the Hub found wrong", async (t) => {
  const { hub, mcp } = await serve(t);
  const issues = [{ path: "/somewhere", message: "first finding" }];
  failFetch(hub, faults.reply(400, { error: "bad_request", issues }));
  failFetch(hub, faults.reply(400, { error: "bad_request", errors: ["second finding"] }));

  assert.match(failed(await mcp.fetch(RECORD.id), "invalid_input"), /somewhere.*first finding/);
  assert.match(failed(await mcp.fetch(RECORD.id), "invalid_input"), /second finding/);
});

test("a Hub that has gone away is exec_failed, with the cause", async (t) => {
  const { hub, mcp } = await serve(t);
  await hub.close();

  assert.match(failed(await mcp.fetch(RECORD.id), "exec_failed"), /refused/i);
});

describe("the size cap", () => {
  test("lets exactly 1 MB through, and not a byte more", async (t) => {
    const { hub, mcp } = await serve(t);

    failFetch(hub, faults.reply(200, recordOfSize(BODY_CAP)));
    assert.deepEqual(succeeded(await mcp.fetch(RECORD.id)).opportunity, recordOfSize(BODY_CAP));

    failFetch(hub, faults.reply(200, recordOfSize(BODY_CAP + 1)));
    assert.match(failed(await mcp.fetch(RECORD.id), "exec_failed"), /1 Mi?B/);
  });

  // The body has no declared length and no end, so only a cap applied while reading can name it.
  test("applies while reading, and hangs up", async (t) => {
    let hungUp = false;
    const server = createServer((_, response) => {
      response.on("close", () => {
        hungUp = true;
      });
      response.writeHead(200, { "content-type": "application/json" });
      response.write(" ".repeat(2 * BODY_CAP));
    });
    const mcp = await connect(t, { origin: `http://127.0.0.1:${await listen(t, server)}` });

    assert.match(failed(await mcp.fetch(RECORD.id), "exec_failed"), /1 Mi?B/);
    await until(() => hungUp, "the connection to close");
  });
});

describe("a 429", { concurrency: true }, () => {
  const waits = [
    ["seconds", "0"],
    ["a date", new Date(0).toUTCString()],
    ["nonsense", "soon"],
    ["an hour, which is cut short", "3600"],
  ];
  for (const [name, retryAfter] of waits) {
    test(`is retried when Retry-After is ${name}`, async (t) => {
      const { hub, mcp } = await serve(t);
      failFetch(hub, faults.rateLimited(retryAfter));

      succeeded(await mcp.fetch(RECORD.id));

      assert.equal(attempts(hub), 2);
    });
  }

  test("is not retried before the Hub said", async (t) => {
    const { hub, mcp } = await serve(t);
    failFetch(hub, faults.rateLimited("2"));
    const started = performance.now();

    succeeded(await mcp.fetch(RECORD.id));

    assert.ok(performance.now() - started > 1500);
  });

  test("is retried only once, and is then rate_limited", async (t) => {
    const { hub, mcp } = await serve(t);
    failFetch(hub, faults.rateLimited("0"), 2);

    failed(await mcp.fetch(RECORD.id), "rate_limited");

    assert.equal(attempts(hub), 2);
    succeeded(await mcp.fetch(RECORD.id));
  });
});

describe("a redirect", () => {
  test("within the origin is followed three times, and no more", async (t) => {
    const { hub, mcp } = await serve(t);
    const again = faults.redirect(recordPath(RECORD.id));

    failFetch(hub, again, 3);
    succeeded(await mcp.fetch(RECORD.id));

    failFetch(hub, again, 4);
    assert.match(failed(await mcp.fetch(RECORD.id), "exec_failed"), /redirect/);
    assert.equal(attempts(hub), 8);
  });

  test("to another origin is not followed", async (t) => {
    const elsewhere = await openHub(t);
    const { hub, mcp } = await serve(t);
    const target = elsewhere.origin + recordPath(RECORD.id);

    for (const location of [target, target.replace("http:", "")]) {
      failFetch(hub, faults.redirect(location));
      assert.match(failed(await mcp.fetch(RECORD.id), "exec_failed"), /redirect/);
    }

    assert.deepEqual(elsewhere.requests, []);
    succeeded(await mcp.fetch(RECORD.id));
  });
});
