import assert from "node:assert/strict";
import {
  existsSync,
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { faults } from "./hub/index.mjs";
import {
  AUDIT_LOG,
  COUNTERS,
  counters,
  failFetch,
  modeOf,
  openHub,
  POSIX_ONLY,
  plantLock,
  RECORD,
  rawSession,
  readAudit,
  scratchDir,
  startListOnlyHub,
  succeeded,
  thisMinute,
  writePrivate,
} from "./support/index.mjs";

const ROTATE_AT = 5 * 1024 * 1024;

/** One line of JSON that takes exactly `bytes`. */
const filler = (bytes) => `"${"x".repeat(bytes - 3)}"\n`;

/** Makes one successful call on `stateDir`, and waits for the server to exit. */
async function fetchOnce(t, stateDir) {
  const session = await rawSession(t, { hub: await openHub(t), stateDir });
  succeeded(await session.fetch(RECORD.id));
  await session.close();
}

/** A state directory, and the path of its log, which holds `content` if there is any. */
function stateWithLog(t, content, mode) {
  const dir = scratchDir(t);
  const log = join(dir, AUDIT_LOG);
  if (content) writePrivate(log, content, mode);
  return { dir, log };
}

describe("a line", () => {
  test("has 0.1's members: the arguments' names and size, never their values", async (t) => {
    const session = await rawSession(t, { hub: await startListOnlyHub(t) });
    const args = { q: "秘密 canary", limit: 5, category: ["canary"] };
    const before = Date.now();

    succeeded(await session.search(args));
    await session.close();

    const [{ at, durationMs, ...rest }] = readAudit(session.stateDir);
    assert.deepEqual(rest, {
      tool: "search_opportunities",
      kind: "read",
      status: "ok",
      inputSummary: {
        keys: ["category", "limit", "q"],
        bytes: Buffer.byteLength(JSON.stringify(args)),
      },
    });
    assert.equal(new Date(at).toISOString(), at);
    assert.ok(Number.isInteger(durationMs) && durationMs >= 0);
    assert.ok(before <= Date.parse(at) && Date.parse(at) <= Date.now());
  });

  test("is written for every call, with its error code, and for nothing else", async (t) => {
    const hub = await openHub(t);
    const session = await rawSession(t, { hub });

    await session.request("tools/list");
    await session.fetch(RECORD.id);
    await session.search({ limit: 0 });
    await session.call("no_such_tool", {});
    failFetch(hub, faults.serverError());
    await session.fetch(RECORD.id);
    const spent = counters({ minute: [thisMinute() + 5, 60] });
    for (const content of [JSON.stringify(spent), "damaged"]) {
      writePrivate(join(session.stateDir, COUNTERS), content);
      await session.fetch(RECORD.id);
    }
    await session.close();

    assert.deepEqual(
      readAudit(session.stateDir).map(({ tool, kind, status }) => `${tool} ${kind} ${status}`),
      [
        "fetch_opportunity read ok",
        "search_opportunities read invalid_input",
        "no_such_tool read tool_not_found",
        "fetch_opportunity read exec_failed",
        "fetch_opportunity read rate_limited",
        "fetch_opportunity read policy_denied",
      ],
    );
  });

  test("is written for a cancelled call", async (t) => {
    const hub = await openHub(t);
    const session = await rawSession(t, { hub });
    failFetch(hub, faults.stall());
    const arrival = hub.nextRequest();
    const params = { name: "fetch_opportunity", arguments: { id: RECORD.id } };
    const requestId = session.send("tools/call", params);
    await arrival;

    session.notify("notifications/cancelled", { requestId });
    await session.close();

    const [line, ...more] = readAudit(session.stateDir);
    assert.notEqual(line.status, "ok");
    assert.deepEqual(more, []);
  });

  // Refused calls are free, so unbounded lines would let two of them rotate the history away.
  test("stays small whatever names the caller makes up", async (t) => {
    const session = await rawSession(t);
    const many = Object.fromEntries(Array.from({ length: 10_000 }, (_, n) => [`extra${n}`, n]));

    await session.call(`forged\n${"x".repeat(100_000)}`, { ["k".repeat(100_000)]: 1 });
    await session.search(many);
    await session.close();

    assert.equal(readAudit(session.stateDir).length, 2);
    assert.ok(statSync(join(session.stateDir, AUDIT_LOG)).size < 20_000);
  });
});

describe("the log file", POSIX_ONLY, () => {
  test("is repaired when others can read it, and keeps its lines", async (t) => {
    const { dir, log } = stateWithLog(t, filler(10), 0o644);

    await fetchOnce(t, dir);

    assert.equal(modeOf(log), 0o600);
    assert.equal(readAudit(dir).length, 2);
  });

  for (const [kind, link] of Object.entries({ symbolic: symlinkSync, hard: linkSync })) {
    test(`as a ${kind} link loses the line, but not the call`, async (t) => {
      const { dir, log } = stateWithLog(t);
      const victim = join(scratchDir(t), "victim");
      writePrivate(victim, "mine", 0o644);
      link(victim, log);

      await fetchOnce(t, dir);

      assert.deepEqual([readFileSync(victim, "utf8"), modeOf(victim)], ["mine", 0o644]);
    });
  }

  test("as a directory loses the line, but not the call", async (t) => {
    const { dir, log } = stateWithLog(t);
    mkdirSync(log);

    await fetchOnce(t, dir);

    assert.deepEqual(readdirSync(log), []);
  });
});

describe("rotation", () => {
  test("does not happen below 5 MiB", async (t) => {
    const { dir, log } = stateWithLog(t, filler(ROTATE_AT - 1000));

    await fetchOnce(t, dir);

    assert.equal(existsSync(`${log}.1`), false);
  });

  test("at 5 MiB keeps one earlier generation, private", POSIX_ONLY, async (t) => {
    const { dir, log } = stateWithLog(t, filler(ROTATE_AT), 0o644);
    writePrivate(`${log}.1`, "the generation before");

    await fetchOnce(t, dir);

    assert.deepEqual(readdirSync(dir).sort(), [AUDIT_LOG, `${AUDIT_LOG}.1`, COUNTERS]);
    assert.equal(statSync(`${log}.1`).size, ROTATE_AT);
    assert.deepEqual([modeOf(log), modeOf(`${log}.1`)], [0o600, 0o600]);
    assert.equal(readAudit(dir).length, 1);
  });

  test("clears an abandoned lock", async (t) => {
    const { dir } = stateWithLog(t, filler(ROTATE_AT));
    plantLock(join(dir, "audit.lock"), 6);

    await fetchOnce(t, dir);

    const names = readdirSync(dir).filter((name) => name.startsWith("audit."));
    assert.deepEqual(names.sort(), [AUDIT_LOG, `${AUDIT_LOG}.1`]);
  });

  const obstacles = {
    "its target is a directory": (dir) => plantLock(join(dir, `${AUDIT_LOG}.1`)),
    "another process holds the lock": (dir) => plantLock(join(dir, "audit.lock")),
  };
  for (const [name, obstruct] of Object.entries(obstacles)) {
    test(`costs neither the call nor its line when ${name}`, async (t) => {
      const { dir } = stateWithLog(t, filler(ROTATE_AT));
      obstruct(dir);

      await fetchOnce(t, dir);

      assert.equal(readAudit(dir).at(-1).status, "ok");
    });
  }

  test("by four processes at once happens once, and loses no line", async (t) => {
    const { dir, log } = stateWithLog(t, filler(ROTATE_AT - 1000));
    const hub = await openHub(t);
    const open = () => rawSession(t, { hub, stateDir: dir });
    const sessions = await Promise.all([1, 2, 3, 4].map(open));

    await Promise.all(
      sessions.map(async (session) => {
        await Promise.all(Array.from({ length: 10 }, () => session.fetch(RECORD.id)));
        await session.close();
      }),
    );

    const earlier = readFileSync(`${log}.1`, "utf8").trimEnd().split("\n");
    assert.equal(earlier[0].length, ROTATE_AT - 1001);
    assert.equal(earlier.length - 1 + readAudit(dir).length, 40);
  });
});
