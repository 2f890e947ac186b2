import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { faults } from "./hub/index.mjs";
import {
  APPROVALS,
  DOCUMENT,
  failed,
  idsOn,
  openSubmitter,
  POSIX_ONLY,
  plantApproval,
  posts,
  readAudit,
  SUBMIT,
  SUBMIT_ROUTE,
  spent,
  succeeded,
  within,
} from "./support/index.mjs";

const signal = (name) => [name, (desk) => desk.child.kill(name), POSIX_ONLY];
const cancel = (desk, requestId) => desk.notify("notifications/cancelled", { requestId });

const INTERRUPTIONS = [
  ["cancellation", cancel],
  ["the end of input", (desk) => desk.child.stdin.end()],
  ["the client's death", ({ child }) => void [child.stdin, child.stdout].map((s) => s.destroy())],
  signal("SIGTERM"),
  signal("SIGINT"),
  signal("SIGHUP"),
];

/** Starts a commit, and returns once the Hub holds the request that `match` names in `fault`. */
async function commitUpTo(t, match, fault) {
  const desk = await openSubmitter(t);
  const approvalId = plantApproval(desk);
  desk.hub.inject(fault, { match });
  const arrival = desk.hub.nextRequest(match);
  const params = { name: SUBMIT, arguments: { document: DOCUMENT, approvalId } };
  const requestId = desk.send("tools/call", params);
  return { desk, approvalId, requestId, request: await within(arrival, match) };
}

const audited = (desk) => readAudit(desk.stateDir).map(({ kind, status }) => `${kind} ${status}`);

describe("a commit that has begun", { concurrency: true }, () => {
  for (const [name, interrupt, options = {}] of INTERRUPTIONS) {
    // Longer than the five seconds that the protocol library would grant.
    test(`waits for its answer and is audited, despite ${name}`, options, async (t) => {
      const { desk, requestId, request } = await commitUpTo(t, SUBMIT_ROUTE, faults.delay(6000));

      interrupt(desk, requestId);
      await desk.close();

      assert.deepEqual(audited(desk), ["commit ok"]);
      assert.deepEqual([request.aborted, posts(desk.hub).length], [false, 1]);
    });
  }

  test("is answered after SIGTERM, and then the server ends by itself", POSIX_ONLY, async (t) => {
    const { desk, requestId } = await commitUpTo(t, SUBMIT_ROUTE, faults.delay(500));

    desk.child.kill("SIGTERM");

    assert.equal(succeeded((await desk.reply(requestId)).result).status, "submitted");
    assert.equal((await within(desk.exited, "the exit")).code, 143);
  });

  test("still reports an uncertain outcome after SIGTERM", POSIX_ONLY, async (t) => {
    const dropLate = (_request, response, serve) =>
      serve(() => setTimeout(() => response.destroy(), 500));
    const { desk, requestId } = await commitUpTo(t, SUBMIT_ROUTE, dropLate);

    desk.child.kill("SIGTERM");

    const text = failed((await desk.reply(requestId)).result, "exec_failed");
    assert.match(text, /may have landed.*has a listing/);
    assert.deepEqual(audited(desk), ["commit exec_failed"]);
  });
});

describe("a commit that has not begun keeps its approval", () => {
  for (const [name, interrupt, options = {}] of [["cancellation", cancel], signal("SIGTERM")]) {
    test(`on ${name}`, options, async (t) => {
      const { desk, approvalId, requestId } = await commitUpTo(t, "GET /v1/me", faults.stall());

      interrupt(desk, requestId);
      await within(desk.close(), "a prompt exit", 10_000);

      assert.deepEqual([posts(desk.hub), idsOn(desk, APPROVALS)], [[], [approvalId]]);
      assert.deepEqual([audited(desk), spent(desk, "commit")], [["preview exec_failed"], 0]);
    });
  }
});
