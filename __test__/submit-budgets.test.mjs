import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { faults, makeDocument } from "./hub/index.mjs";
import {
  APPROVALS,
  approvalIdOf,
  bindingOf,
  COUNTERS,
  DOCUMENT,
  failed,
  failSubmit,
  idsOn,
  KEY,
  openSubmitter,
  plantApproval,
  posts,
  RECORD,
  readCounters,
  SPENT_APPROVALS,
  SUBMIT,
  spent,
  stateWithCounters,
  succeeded,
  thisMinute,
  today,
  WINDOW_MS,
  writePrivate,
} from "./support/index.mjs";

const UNKNOWN_ID = "0".repeat(64);

/** Counts in a window ahead of the clock, which stay whenever the test runs. */
function setCount(desk, period, kind, count) {
  const window = (period === "minute" ? thisMinute() : today()) + 5;
  const content = { minute: {}, day: {}, [period]: { [kind]: { window, count } } };
  writePrivate(join(desk.stateDir, COUNTERS), JSON.stringify(content));
}

const allSpent = (desk) =>
  ["attempt", "preview", "commit", "read"].map((kind) => spent(desk, kind));

describe("the limit", () => {
  const limits = [
    ["attempt", "minute", 20],
    ["attempt", "day", 400],
    ["preview", "minute", 10],
    ["preview", "day", 200],
    ["commit", "minute", 2],
    ["commit", "day", 5],
  ];
  for (const [kind, period, limit] of limits) {
    test(`of ${kind} is ${limit} a ${period}, and a refusal costs no approval`, async (t) => {
      const desk = await openSubmitter(t);
      const use = (document) =>
        kind === "preview"
          ? desk.preview(document)
          : desk.commit(plantApproval(desk, { document }), document);
      setCount(desk, period, kind, limit - 1);
      succeeded(await use(makeDocument({ id: "example-org:first" })));
      const requests = desk.hub.requests.length;

      const text = failed(await use(DOCUMENT), "rate_limited");

      assert.match(text, new RegExp(`Nothing was sent.*${kind}.*${period}`));
      assert.equal(desk.hub.requests.length, requests);
      if (kind === "preview") return;
      rmSync(join(desk.stateDir, COUNTERS));
      succeeded(await desk.commit(approvalIdOf(bindingOf(desk))));
    });
  }
});

test("every call costs an attempt, and only work done costs more", async (t) => {
  const desk = await openSubmitter(t);

  await desk.call(SUBMIT, { nonsense: 1 });
  await desk.preview(makeDocument({ description: "x".repeat(300_000) }));
  await desk.preview(makeDocument({ description: KEY }));
  await desk.commit(UNKNOWN_ID);
  await desk.commit(plantApproval(desk, { ageMs: WINDOW_MS }));
  assert.deepEqual(allSpent(desk), [5, 0, 0, 0]);

  succeeded(await desk.preview());
  assert.deepEqual(allSpent(desk), [6, 1, 0, 0]);

  succeeded(await desk.commit(plantApproval(desk)));
  assert.deepEqual(allSpent(desk), [7, 1, 1, 0]);
});

test("with no attempt left, bad arguments are still called bad, and reads go on", async (t) => {
  const desk = await openSubmitter(t);
  setCount(desk, "minute", "attempt", 20);

  failed(await desk.call(SUBMIT, { document: 7 }), "invalid_input");
  failed(await desk.commit(UNKNOWN_ID), "rate_limited");
  succeeded(await desk.fetch(RECORD.id));
});

test("a commit is reserved, then given back when the claim fails", async (t) => {
  const desk = await openSubmitter(t);
  const id = plantApproval(desk);
  const obstacle = join(desk.stateDir, SPENT_APPROVALS);
  writePrivate(obstacle, "a file where the directory should be");

  assert.match(failed(await desk.commit(id), "policy_denied"), /nothing was sent/i);

  const { minute, day } = readCounters(desk.stateDir);
  assert.deepEqual([minute.commit.count, day.commit.count, posts(desk.hub)], [0, 0, []]);
  rmSync(obstacle);
  succeeded(await desk.commit(id));
});

test("a commit that left is not given back, whatever the answer", async (t) => {
  const desk = await openSubmitter(t);
  for (const fault of [faults.rateLimited(), faults.drop()]) {
    failSubmit(desk.hub, fault);
    assert.ok((await desk.commit(plantApproval(desk))).isError);
  }
  assert.equal(spent(desk, "commit"), 2);
});

test("counters that cannot be read deny both steps", async (t) => {
  const desk = await openSubmitter(t, { stateDir: stateWithCounters(t, "damaged") });
  const id = plantApproval(desk);

  failed(await desk.preview(), "policy_denied");
  failed(await desk.commit(id), "policy_denied");

  assert.deepEqual([desk.hub.requests, idsOn(desk, APPROVALS)], [[], [id]]);
});
