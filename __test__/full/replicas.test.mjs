// Two servers that share a ledger, and one account that calls both at once.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { startIssuer, startServe } from "../remote/index.mjs";
import { openHub, scratchDir, succeeded, textOf, within } from "../support/index.mjs";
import { startPostgres } from "./postgres.mjs";

const CALLS = 1000;
const CREDITS = 100;
/** Calls in flight in a race that is interrupted. With all at once, it would come too late. */
const IN_FLIGHT = 40;
const AUDIENCE = "rfphub-replicas";
const REFUSED = "credit_balance_insufficient";
const NO_ANSWER = "no answer";

/** Starts two replicas at once on an empty ledger: a database's `url`, or SQLite in `stateDir`. */
async function startReplicas(t, { url, env, stateDir }) {
  const [hub, issuer] = [await openHub(t), await startIssuer(t)];
  const policy = join(scratchDir(t), "policy.json");
  const defaults = { perMinute: 10 * CALLS, perDay: 10 * CALLS, monthlyCredits: CREDITS };
  writeFileSync(policy, JSON.stringify({ defaults }));
  const args = ["--audience", AUDIENCE, "--policy", policy, ...(url ? ["--ledger", url] : [])];
  const another = () => startServe(t, { hub, issuer, args, env, stateDir });
  const replicas = await Promise.all([another(), another()]);
  const tokenOf = (sub) => issuer.token(AUDIENCE, { sub });
  const [token, bystander] = [await tokenOf("racer"), await tokenOf("bystander")];
  // So that neither is still waiting for its keys or its catalog when the other has spent it all.
  for (const replica of replicas) assert.equal(await search(replica, bystander), "served");
  return { replicas, another, token, bystander };
}

/** How a search ended: "served", an error's code, or `NO_ANSWER`. */
async function search(replica, token) {
  const reply = await replica
    .post("search", { query: "lantern" }, { token })
    .then((response) => response.json())
    .catch(() => undefined);
  if (!reply) return NO_ANSWER;
  assert.ok(reply.result, JSON.stringify(reply));
  if (reply.result.isError) return textOf(reply.result).match(/^\[(\w+)\]/)[1];
  assert.equal(reply.result.structuredContent.results.length, 1);
  return "served";
}

/**
 * Makes `CALLS` searches, `width` at a time, and counts each outcome. `midway` is called with the
 * replica that serves the twentieth result, as that arrives.
 */
async function race({ replicas, token }, { width = CALLS, midway } = {}) {
  const counts = {};
  let interruption;
  const lane = async (_, index) => {
    const replica = replicas[index % replicas.length];
    for (let left = CALLS / width; left > 0; left--) {
      const outcome = await search(replica, token);
      counts[outcome] = (counts[outcome] ?? 0) + 1;
      if (outcome === "served" && counts.served === 20) interruption = midway?.(replica);
    }
  };
  await within(Promise.all(Array.from({ length: width }, lane)), "the race to end");
  await interruption;
  return counts;
}

async function creditsOf(replica, token) {
  const result = await replica.call("fetch", { id: "rfphub://account/credits" }, { token });
  const { balance, monthly, granted } = succeeded(result).data;
  return { balance, used: monthly.used, granted };
}

async function assertAllSpent({ replicas, token }) {
  for (const replica of replicas) {
    assert.deepEqual(await creditsOf(replica, token), { balance: 0, used: CREDITS, granted: 0 });
  }
}

/**
 * After an interruption, every result was paid for, and exactly what is left can still be spent.
 * A charge may have lost its answer, but only among the calls that ended as `cutOff`.
 */
async function assertResumes(t, service, counts, cutOff) {
  const { used } = await creditsOf(service.replicas[0], service.token);
  t.diagnostic(`${JSON.stringify(counts)}, charged ${used}`);
  const { served, [cutOff]: lost, [REFUSED]: _, ...others } = counts;
  assert.deepEqual(others, {});
  assert.ok(lost > 0, "the interruption met no call");
  assert.ok(served <= used && used <= CREDITS, `${served} served, ${used} charged`);
  assert.ok(used - served <= Math.min(lost, IN_FLIGHT), `${used - served} paid for nothing`);

  const { served: servedLater = 0, ...refusals } = await race(service, { width: 50 });
  assert.deepEqual(refusals, { [REFUSED]: CALLS - servedLater });
  assert.equal(servedLater, CREDITS - used);
  await assertAllSpent(service);
  for (const replica of service.replicas) {
    assert.equal(await search(replica, service.bystander), "served");
  }
}

async function spendsExactly(t, ledger) {
  const service = await startReplicas(t, ledger);

  assert.deepEqual(await race(service), { served: CREDITS, [REFUSED]: CALLS - CREDITS });

  await assertAllSpent(service);
  assert.equal((await creditsOf(service.replicas[0], service.bystander)).used, 2);
}

async function survivesKill(t, ledger) {
  const service = await startReplicas(t, ledger);
  let killed;
  const midway = (replica) => {
    killed = replica;
    replica.child.kill("SIGKILL");
    return replica.exited;
  };

  const counts = await race(service, { width: IN_FLIGHT, midway });

  const survivor = service.replicas.find((replica) => replica !== killed);
  assert.equal((await creditsOf(survivor, service.token)).balance, 0, "the survivor went on");
  service.replicas = [survivor, await service.another()];
  await assertResumes(t, service, counts, NO_ANSWER);
}

async function survivesRestart(t, cluster, mode) {
  const service = await startReplicas(t, await cluster.newDatabase());

  const counts = await race(service, { width: IN_FLIGHT, midway: () => cluster.stop(mode) });
  const whileDown = await Promise.all(service.replicas.map((r) => search(r, service.bystander)));
  await cluster.start();

  assert.deepEqual(whileDown, ["unavailable", "unavailable"], "nothing is served unmetered");
  for (const replica of service.replicas) {
    for (let tries = 1; (await search(replica, service.bystander)) !== "served"; tries++) {
      assert.ok(tries < 50, `a replica did not resume: ${replica.stderr().slice(-500)}`);
      await sleep(100);
    }
  }
  await assertResumes(t, service, counts, "unavailable");
}

const RACE = "1,000 concurrent calls against 100 credits spend exactly 100";
const KILL = "a replica killed midway overdraws nothing, and the other goes on";

test("two replicas on PostgreSQL", async (t) => {
  const cluster = await startPostgres(t);

  await t.test(RACE, async (t) => spendsExactly(t, await cluster.newDatabase()));
  await t.test(KILL, async (t) => survivesKill(t, await cluster.newDatabase()));
  for (const mode of ["fast", "immediate"]) {
    await t.test(`a database stopped midway (${mode}) overdraws nothing, and both resume`, (t) =>
      survivesRestart(t, cluster, mode),
    );
  }
});

test("two replicas on SQLite", async (t) => {
  await t.test(RACE, (t) => spendsExactly(t, { stateDir: scratchDir(t) }));
  await t.test(KILL, (t) => survivesKill(t, { stateDir: scratchDir(t) }));
});
