import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { faults } from "./hub/index.mjs";
import {
  DOCUMENT,
  failed,
  failSubmit,
  openHub,
  openSubmitter,
  pasteInTerminal,
  plantApproval,
  receipt,
  SUBMIT_ROUTE,
  splitFences,
  within,
} from "./support/index.mjs";

const FOLLOW_UP = "GET /v1/me/opportunities";

/** Commits into `fault`, asserts what every uncertain outcome shares, and returns its text. */
async function uncertain(desk, fault) {
  failSubmit(desk.hub, fault);
  const id = plantApproval(desk);

  const text = failed(await desk.commit(id), "exec_failed");

  for (const words of ["may have landed", "UNKNOWN", FOLLOW_UP])
    assert.ok(text.includes(words), text);
  assert.doesNotMatch(text, /nothing was sent|stored nothing/i);
  failed(await desk.commit(id), "confirmation_invalid");
  const asked = desk.hub.requests.map(({ method, path }) => `${method} ${path}`);
  const followUp = `${FOLLOW_UP}/${encodeURIComponent(DOCUMENT.id)}`;
  assert.deepEqual(asked, ["GET /v1/me", SUBMIT_ROUTE, followUp]);
  return text;
}

// The stalls come first, so that the rest run while they wait out the deadline.
describe("it may have landed, and is not sent again, after", { concurrency: 5 }, () => {
  const outcomes = {
    silence: faults.stall(),
    "a stalled body": faults.stallBody(),
    "a trickle": faults.drip(),
    "a dropped connection": faults.drop(),
    "a connection dropped after the write": faults.dropAfterServing(),
    "a 200 that is not JSON": faults.html(),
    "a 403 that is not JSON": faults.html(403),
    "a 400 with no body": faults.reply(400),
    "a 408 with a phrase for a code": faults.reply(408, { error: "Request Timeout" }),
    "an oversize body": faults.oversize(),
    "an oversize body of no stated length": faults.oversize(undefined, { chunked: true }),
    "a 303": faults.redirect("/v1/opportunities", 303),
    "a 307 within the origin": faults.redirect("/v1/opportunities", 307),
    "a coded 500": faults.serverError(),
    "a 503 that asks for a retry": faults.reply(503, "", { "retry-after": "0" }),
    "a 500 with a whole result": receipt({}, 500),
    "an empty 200": faults.reply(200),
    "a 200 with {}": faults.reply(200, {}),
    "a 204": faults.reply(204),
    "an unknown duplicateCheck": receipt({ duplicateCheck: "deferred" }),
    "an unknown reviewStatus": receipt({ reviewStatus: "escalated" }),
    "a result without isListed": receipt({ isListed: undefined }),
  };
  for (const [name, fault] of Object.entries(outcomes)) {
    test(name, async (t) => void (await uncertain(await openSubmitter(t), fault)));
  }

  test("a redirect elsewhere, whose target is named and never asked", async (t) => {
    const [desk, elsewhere] = await Promise.all([openSubmitter(t), openHub(t)]);
    const target = `${elsewhere.origin}/v1/opportunities`;

    const text = await uncertain(desk, faults.redirect(target, 308));

    assert.ok(splitFences(text).inside.includes(target));
    assert.deepEqual(elsewhere.requests, []);
  });

  test("a write that the Hub then shows, with its time", async (t) => {
    const desk = await openSubmitter(t);
    const text = await uncertain(desk, faults.dropAfterServing());
    assert.ok(text.includes(`since ${desk.hub.submissions[0].document.createdAt}`), text);
  });

  test("a write that the Hub does not show, which is no proof", async (t) => {
    assert.match(await uncertain(await openSubmitter(t), faults.drop()), /not proof/);
  });

  test("a Hub that is asked for 3 s and does not say", async (t) => {
    const desk = await openSubmitter(t);
    desk.hub.inject(faults.stall(), { match: FOLLOW_UP });
    const outcome = uncertain(desk, faults.drop());
    await desk.hub.nextRequest(FOLLOW_UP);

    assert.match(await within(outcome, "the report", 5500), /did not answer/);
  });
});

test("the check that the person is sent to is a command that works as pasted", async (t) => {
  const desk = await openSubmitter(t);
  const text = await uncertain(desk, faults.dropAfterServing());
  const command = /^.* submissions$/m.exec(text)?.[0];
  assert.ok(command, `no command in: ${text}`);

  const terminal = await pasteInTerminal(t, command, { hub: desk.hub, key: desk.key });

  assert.ok((await terminal.exit()).output.includes(DOCUMENT.id));
});
