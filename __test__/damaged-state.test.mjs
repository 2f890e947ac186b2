// State that vanishes, is cut short or is dated by a wrong clock, often under a running server.
import assert from "node:assert/strict";
import {
  copyFileSync,
  existsSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
} from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { startIssuer, startServe } from "./remote/index.mjs";
import {
  APPROVALS,
  ageCatalog,
  answeredFrom,
  COUNTERS,
  cacheFiles,
  counters,
  failed,
  fileOf,
  openHub,
  openSubmitter,
  POSIX_ONLY,
  PREVIEWS,
  plantApproval,
  posts,
  RECORD,
  rawSession,
  rounds,
  runCli,
  SPENT_APPROVALS,
  scratchDir,
  serveCatalog,
  stateWithCounters,
  succeeded,
  thisMinute,
  today,
  writePrivate,
} from "./support/index.mjs";

const DAY_MS = 86_400_000;
const cut = (path, share) => truncateSync(path, Math.floor(statSync(path).size * share));

function backdate(path, days) {
  const then = new Date(Date.now() - days * DAY_MS);
  utimesSync(path, then, then);
}

async function metered(t) {
  const [hub, issuer] = [await openHub(t), await startIssuer(t)];
  const server = await startServe(t, { hub, issuer });
  const token = await issuer.token(server.audience);
  return { ...server, search: () => server.call("search", {}, { token }) };
}

describe("a state directory that vanishes", POSIX_ONLY, () => {
  test("takes its approvals with it, spent or not", async (t) => {
    const desk = await openSubmitter(t);
    const id = plantApproval(desk);
    succeeded(await desk.commit(id));
    plantApproval(desk);

    rmSync(desk.stateDir, { recursive: true });

    failed(await desk.commit(id), "confirmation_required");
    assert.equal(posts(desk.hub).length, 1);
    succeeded(await desk.preview());
  });

  test("does not keep serve from following the Hub", async (t) => {
    const hub = await openHub(t, { exportMaxAge: 0 });
    const server = await startServe(t, { hub });
    succeeded(await server.call("search", {}));

    rmSync(server.stateDir, { recursive: true });
    hub.setRecords(rounds(3));

    assert.equal(succeeded(await server.call("search", {})).results.length, 3);
    assert.equal(cacheFiles(server.stateDir, ".sqlite").length, 1);
  });

  test("does not leave serve charging a ledger that nobody can see", async (t) => {
    const { search, stateDir } = await metered(t);
    succeeded(await search());

    rmSync(stateDir, { recursive: true });
    const result = await search();

    if (result.isError) failed(result, "unavailable");
    else assert.match((await runCli(["accounts"], { stateDir })).stdout, /calls today: 1 /);
  });
});

describe("a file that is cut short", () => {
  test("is no preview and no approval, and a new preview replaces it", async (t) => {
    const desk = await openSubmitter(t);
    const { approvalId } = succeeded(await desk.preview());
    plantApproval(desk);
    for (const shelf of [PREVIEWS, APPROVALS]) cut(fileOf(desk, shelf, approvalId), 0.9);

    failed(await desk.commit(approvalId), "confirmation_required");

    assert.deepEqual(posts(desk.hub), []);
    succeeded(await desk.preview());
    assert.ok((await runCli(["pending"], desk)).stdout.includes(approvalId.slice(0, 8)));
  });

  test("still marks an approval as spent", async (t) => {
    const desk = await openSubmitter(t);
    const id = plantApproval(desk);
    succeeded(await desk.commit(id));

    cut(fileOf(desk, SPENT_APPROVALS, id), 0);

    failed(await desk.commit(id), "confirmation_invalid");
  });

  for (const share of [0.5, 0.97]) {
    test(`to ${share} of an open catalog changes no answer`, POSIX_ONLY, async (t) => {
      const { mcp, stateDir } = await serveCatalog(t, { records: rounds(300) });
      answeredFrom("catalog", await mcp.search({ limit: 1 }));

      cut(cacheFiles(stateDir, ".sqlite")[0], share);

      assert.equal(answeredFrom("catalog", await mcp.search({ q: '"round 7"' })).total, 1);
    });
  }

  test("as the ledger is refused with its name and a remedy", POSIX_ONLY, async (t) => {
    const { search, child, exited, stateDir } = await metered(t);
    succeeded(await search());
    child.kill("SIGTERM");
    await exited;

    cut(join(stateDir, "ledger.sqlite"), 0.4);

    const { code, stderr } = await runCli(["accounts"], { stateDir });
    assert.notEqual(code, 0);
    assert.match(stderr, /ledger\.sqlite/);
    assert.match(stderr, /restore|delete|move/i);
  });
});

describe("a clock that", () => {
  test("was once a year ahead is named in the refusal that follows", async (t) => {
    const minute = [thisMinute() + 365 * 24 * 60, 60];
    const stateDir = stateWithCounters(t, counters({ minute, day: [today() + 365, 60] }));
    const session = await rawSession(t, { hub: await openHub(t), stateDir });

    assert.match(failed(await session.fetch(RECORD.id), "rate_limited"), /clock/);
  });

  test("jumps past the pruning of a spent approval does not revive it", async (t) => {
    const desk = await openSubmitter(t);
    const id = plantApproval(desk);
    succeeded(await desk.commit(id));
    backdate(fileOf(desk, SPENT_APPROVALS, id), 31);
    succeeded(await desk.preview());
    assert.ok(!existsSync(fileOf(desk, SPENT_APPROVALS, id)));

    failed(await desk.commit(id), "confirmation_required");

    assert.equal(posts(desk.hub).length, 1);
  });
});

describe("a server that only searches removes a killed process's month-old draft of", () => {
  const originals = {
    "the counters": (stateDir) => join(stateDir, COUNTERS),
    "the catalog's stamp": (stateDir) => cacheFiles(stateDir, ".json")[0],
  };
  for (const [name, original] of Object.entries(originals)) {
    test(name, async (t) => {
      const { mcp, stateDir, another } = await serveCatalog(t);
      await mcp.search();
      const draft = `${original(stateDir)}.1.tmp`;
      writePrivate(draft, readFileSync(original(stateDir)));
      backdate(draft, 31);
      ageCatalog(stateDir, 301);

      answeredFrom("catalog", await (await another()).search());

      assert.ok(!existsSync(draft));
    });
  }
});

test("housekeeping spares a fresh draft, and old files that are no drafts", async (t) => {
  const stateDir = stateWithCounters(t, counters());
  const [fresh, ...old] = [`${COUNTERS}.1.tmp`, "notes.tmp", `${COUNTERS}.backup`].map((name) =>
    join(stateDir, name),
  );
  for (const path of [fresh, ...old]) writePrivate(path, "{}");
  for (const path of old) backdate(path, 31);

  await runCli(["pending"], { stateDir });

  assert.deepEqual([fresh, ...old].map(existsSync), [true, true, true]);
});

test("a ledger that is swapped for its backup is read as the backup", POSIX_ONLY, async (t) => {
  const [issuer, hub, stateDir] = [await startIssuer(t), await openHub(t), scratchDir(t)];
  const [ledger, backup] = [join(stateDir, "ledger.sqlite"), join(stateDir, "backup")];
  await runCli(["accounts"], { stateDir });
  copyFileSync(ledger, backup);
  const server = await startServe(t, { hub, issuer, stateDir });
  const token = await issuer.token(server.audience);
  for (let call = 0; call < 3; call++) succeeded(await server.call("search", {}, { token }));

  renameSync(backup, ledger);
  succeeded(await server.call("search", {}, { token }));

  assert.match((await runCli(["accounts"], { stateDir })).stdout, /credits this month: 1 /);
});
