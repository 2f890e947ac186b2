// kill -9 while a search indexes, and while it rotates the audit log.
import assert from "node:assert/strict";
import { existsSync, statSync, truncateSync, utimesSync, watch } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import {
  AUDIT_LOG,
  answeredFrom,
  COUNTERS_LOCK,
  cacheFiles,
  defer,
  readAudit,
  rounds,
  serveCatalog,
  within,
} from "../support/index.mjs";

const SEARCH = { name: "search_opportunities", arguments: {} };

/** Kills a search `delayMs` after a file whose name ends with `suffix` changes in `directory`. */
async function killOn(t, server, directory, suffix, delayMs) {
  const changed = new Promise((resolve) => {
    const watcher = watch(directory, (_, name) => name?.endsWith(suffix) && resolve());
    defer(t, () => watcher.close());
  });
  server.send("tools/call", SEARCH);
  await within(changed, `a change of ${suffix}`);
  if (delayMs > 0) await sleep(delayMs);
  server.child.kill("SIGKILL");
  await server.exited;
  // Stands in for the five seconds in which an abandoned lock grows old.
  for (const lock of [COUNTERS_LOCK, "audit.lock"].map((name) => join(server.stateDir, name))) {
    if (existsSync(lock)) utimesSync(lock, 0, 0);
  }
}

test("kill -9 while indexing: the next catalog is whole, and no database piles up", async (t) => {
  const { hub, mcp, stateDir, another } = await serveCatalog(t, { exportMaxAge: 0 });
  await mcp.search();
  const moments = [0, 20, 60, 120].map((ms) => [".sqlite", ms]).concat([[".tmp", 0]]);
  let victim = mcp;

  for (const [round, [suffix, delayMs]] of moments.entries()) {
    hub.setRecords(rounds(200 + round));
    await killOn(t, victim, join(stateDir, "cache"), suffix, delayMs);

    victim = await another();
    assert.equal(answeredFrom("catalog", await victim.search()).total, 200 + round);
    assert.equal(cacheFiles(stateDir, ".sqlite").length, 1);
  }
});

test("kill -9 while the audit log rotates: the full log is kept, and a new one begins", async (t) => {
  const FULL = 5 << 20;
  const { mcp, stateDir, another } = await serveCatalog(t);
  await mcp.search();
  const log = join(stateDir, AUDIT_LOG);
  let victim = mcp;

  for (let round = 0; round < 10; round++) {
    truncateSync(log, FULL + round);
    await killOn(t, victim, stateDir, "audit.lock", 0);

    victim = await another();
    answeredFrom("catalog", await victim.search());
    assert.equal(statSync(`${log}.1`).size, FULL + round);
    assert.equal(readAudit(stateDir).at(-1).status, "ok");
  }
});
