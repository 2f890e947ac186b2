// The seed fixes when each kill is sent. Where that finds the server is up to the machine.
import assert from "node:assert/strict";
import { existsSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { makeDocument } from "../hub/index.mjs";
import {
  APPROVALS,
  COUNTERS,
  COUNTERS_LOCK,
  canonical,
  failed,
  fileOf,
  openDesk,
  plantApproval,
  posts,
  readAudit,
  readCounters,
  runCli,
  SPENT_APPROVALS,
  SUBMIT,
  serveDesk,
  sha256,
  succeeded,
  writePrivate,
} from "../support/index.mjs";

const ROUNDS = 200;
const SEED = "kill -9";

/** In [0, 1), and the same on every run. */
const fraction = (round) => Number.parseInt(sha256(`${SEED} ${round}`).slice(0, 8), 16) / 2 ** 32;

/** Finer than a timer, and lets the Hub in this process go on answering. */
async function pause(ms) {
  const end = performance.now() + ms;
  while (performance.now() < end) await nextTurn();
}

/** Stands in for a day's wait: budgets refill and an abandoned lock grows old. Mends nothing. */
function letTimePass({ stateDir }) {
  const lock = join(stateDir, COUNTERS_LOCK);
  if (existsSync(lock)) utimesSync(lock, new Date(0), new Date(0));
  const counts = readCounters(stateDir);
  for (const counter of Object.values(counts).flatMap(Object.values)) counter.window = 0;
  writePrivate(join(stateDir, COUNTERS), JSON.stringify(counts));
}

test(`kill -9 in ${ROUNDS} commits: no second POST, and nothing to repair`, async (t) => {
  const desk = await openDesk(t, { pendingLimit: 1000, submitsPerMinute: 1000 });
  const approved = (name) => {
    const document = makeDocument({ id: `example-org:${name}` });
    return { document, approvalId: plantApproval(desk, { document }) };
  };
  const postsOf = ({ document }) =>
    posts(desk.hub).filter(({ body }) => String(body) === canonical(document)).length;
  const commitOn = (server, args) => server.call(SUBMIT, args);
  const deaths = { "before the claim": 0, "between claim and answer": 0, "after the answer": 0 };
  const rounds = [];
  let locksLeft = 0;
  let server = await serveDesk(t, desk);
  succeeded(await commitOn(server, approved("first")));
  // The range of the kills follows the machine: it shrinks when they come too late.
  let spanMs = 20;

  for (let round = 0; round < ROUNDS; round++) {
    letTimePass(desk);
    const args = approved(`round-${round}`);
    const requestId = server.send("tools/call", { name: SUBMIT, arguments: args });
    await pause(fraction(round) * spanMs);
    server.child.kill("SIGKILL");
    await server.exited;

    const answered = server.frames().some(({ id }) => id === requestId);
    const claimed = !existsSync(fileOf(desk, APPROVALS, args.approvalId));
    deaths[Object.keys(deaths)[Number(claimed) + Number(answered)]] += 1;
    spanMs *= answered ? 0.85 : 1.02;
    locksLeft += Number(existsSync(join(desk.stateDir, COUNTERS_LOCK)));
    assert.equal(existsSync(fileOf(desk, SPENT_APPROVALS, args.approvalId)), claimed);
    if (!claimed) assert.equal(postsOf(args), 0, `round ${round} sent before its claim`);

    // The survivor is the next round's victim, with its scope check already made.
    letTimePass(desk);
    server = await serveDesk(t, desk);
    const retry = await commitOn(server, args);
    if (claimed) failed(retry, "confirmation_invalid");
    else succeeded(retry);
    rounds.push(args);
  }

  t.diagnostic(`${JSON.stringify(deaths)}; ${locksLeft} left the lock behind`);
  assert.deepEqual(
    rounds.filter((args) => postsOf(args) > 1),
    [],
  );
  for (const [when, count] of Object.entries(deaths)) assert.ok(count > 0, `no kill came ${when}`);
  assert.ok(readAudit(desk.stateDir).length > ROUNDS, "every audit line is whole");
  assert.match((await runCli(["pending"], desk)).stdout, /^Nothing is waiting/);
  succeeded(await server.preview());
});
