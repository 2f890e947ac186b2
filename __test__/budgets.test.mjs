import assert from "node:assert/strict";
import { readdirSync, readFileSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import {
  COUNTERS,
  COUNTERS_LOCK,
  counters,
  defer,
  failed,
  inOneMinute,
  openHub,
  plantLock,
  RECORD,
  rawSession,
  readCounters,
  scratchDir,
  startListOnlyHub,
  stateWithCounters,
  succeeded,
  thisMinute,
  today,
} from "./support/index.mjs";

/** A session on a state directory whose counter file holds `content`. */
async function sessionWith(t, content = counters()) {
  const hub = await startListOnlyHub(t);
  return { hub, ...(await rawSession(t, { hub, stateDir: stateWithCounters(t, content) })) };
}

describe("the read budget", () => {
  test("of 120 reads by four processes in one minute, exactly 60 pass", (t) =>
    inOneMinute(async () => {
      const hub = await openHub(t);
      const stateDir = join(scratchDir(t), "state");
      const sessions = await Promise.all([1, 2, 3, 4].map(() => rawSession(t, { hub, stateDir })));

      const results = await Promise.all(
        sessions.flatMap((session) => Array.from({ length: 30 }, () => session.fetch(RECORD.id))),
      );

      const refused = results.filter((result) => result.isError);
      for (const result of refused) failed(result, "rate_limited");
      assert.equal(refused.length, 60);
      assert.equal(hub.requests.length, 60);
      assert.equal(readCounters(stateDir).day.read.count, 60);
    }));

  const limits = [
    ["minute", thisMinute, 60],
    ["day", today, 5000],
  ];
  for (const [period, currentWindow, limit] of limits) {
    test(`is ${limit} a ${period}, shared by both tools`, (t) =>
      inOneMinute(async () => {
        const session = await sessionWith(t, counters({ [period]: [currentWindow(), limit - 1] }));
        succeeded(await session.search());
        const sent = session.hub.requests.length;

        const text = failed(await session.fetch(RECORD.id), "rate_limited");
        failed(await session.search(), "rate_limited");

        assert.match(text, new RegExp(period));
        assert.doesNotMatch(text, /clock/);
        assert.equal(session.hub.requests.length, sent);
      }));

    test(`starts again in a new ${period}`, async (t) => {
      const session = await sessionWith(t, counters({ [period]: [currentWindow() - 1, limit] }));

      succeeded(await session.fetch(RECORD.id));

      assert.equal(readCounters(session.stateDir)[period].read.count, 1);
    });

    test(`gains nothing when the clock goes back to an earlier ${period}`, async (t) => {
      const window = currentWindow() + 5;
      const session = await sessionWith(t, counters({ [period]: [window, limit - 1] }));

      succeeded(await session.fetch(RECORD.id));
      const text = failed(await session.fetch(RECORD.id), "rate_limited");

      const lifts = (window + 1) * (period === "minute" ? 60_000 : 86_400_000);
      assert.equal(Date.parse(/again at (\S+Z)/.exec(text)[1]), lifts);
      assert.deepEqual(readCounters(session.stateDir)[period].read, { window, count: limit });
    });
  }

  test("is spent by a read that fails at the Hub", async (t) => {
    const session = await sessionWith(t);

    failed(await session.fetch("lantern:no-such-round"), "invalid_input");

    assert.equal(readCounters(session.stateDir).day.read.count, 1);
  });

  const mistakes = [
    ["an unknown tool", "no_such_tool", {}, "tool_not_found"],
    ["a limit out of range", "search_opportunities", { limit: 0 }, "invalid_input"],
    ["an unreadable date", "search_opportunities", { deadlineAfter: "soon" }, "invalid_input"],
    ["an id that no record can have", "fetch_opportunity", { id: "schema" }, "invalid_input"],
  ];
  for (const [name, tool, args, code] of mistakes) {
    test(`is not spent on ${name}`, async (t) => {
      const session = await sessionWith(t);

      failed(await session.call(tool, args), code);

      assert.equal(readCounters(session.stateDir).day.read.count, 0);
    });
  }

  test("once spent, does not hide a mistake in the arguments", async (t) => {
    const session = await sessionWith(t, counters({ minute: [thisMinute() + 5, 60] }));
    failed(await session.search({ limit: 0 }), "invalid_input");
  });
});

describe("the counter file", () => {
  test("keeps 0.1's format, and the other kinds in it", (t) =>
    inOneMinute(async () => {
      const others = (window) => ({
        preview: { window, count: 3 },
        commit: { window, count: 1 },
        attempt: { window, count: 4 },
      });
      const session = await sessionWith(t, { minute: others(thisMinute()), day: others(today()) });

      succeeded(await session.fetch(RECORD.id));

      const expected = (window) => ({ ...others(window), read: { window, count: 1 } });
      assert.deepEqual(readCounters(session.stateDir), {
        minute: expected(thisMinute()),
        day: expected(today()),
      });
    }));

  const withRead = (read) => ({ minute: { read }, day: {} });
  const damaged = {
    "no content": "",
    "broken JSON": '{"minute":',
    "a list": [{}, {}],
    "a missing half": { minute: {} },
    "an unknown member": { minute: {}, day: {}, hour: {} },
    "an unknown kind": { minute: { browse: { window: 1, count: 1 } }, day: {} },
    "an unknown member in a counter": withRead({ window: 1, count: 1, note: "" }),
    "a null counter": withRead(null),
    "a list for a counter": withRead([1, 1]),
    "a missing count": withRead({ window: 1 }),
    "a negative count": withRead({ window: 1, count: -1 }),
    "a fractional count": withRead({ window: 1, count: 0.5 }),
    "an unsafe integer": withRead({ window: 1, count: 2 ** 53 }),
  };
  for (const [name, content] of Object.entries(damaged)) {
    test(`with ${name} denies reads until it is deleted`, async (t) => {
      const session = await sessionWith(t, content);
      const path = join(session.stateDir, COUNTERS);
      const before = readFileSync(path, "utf8");

      assert.ok(failed(await session.fetch(RECORD.id), "policy_denied").includes(COUNTERS));
      assert.equal(readFileSync(path, "utf8"), before);
      assert.deepEqual(session.hub.requests, []);

      rmSync(path);
      succeeded(await session.fetch(RECORD.id));
    });
  }
});

describe("the counter lock", () => {
  /** Holds the lock as a live process would, never letting it go stale; returns its release. */
  function holdLock(t, stateDir) {
    const path = join(stateDir, COUNTERS_LOCK);
    plantLock(path);
    const keepFresh = setInterval(() => utimesSync(path, new Date(), new Date()), 200);
    const release = () => {
      clearInterval(keepFresh);
      rmSync(path, { recursive: true, force: true });
    };
    defer(t, release);
    return release;
  }
  const locksIn = (dir) => readdirSync(dir).filter((name) => name.includes(".lock"));

  test("held by a live process is left alone, and the read is rate_limited", async (t) => {
    const session = await sessionWith(t);
    holdLock(t, session.stateDir);

    failed(await session.fetch(RECORD.id), "rate_limited");

    assert.deepEqual(locksIn(session.stateDir), [COUNTERS_LOCK]);
    assert.deepEqual(session.hub.requests, []);
  });

  test("is waited for without stalling other calls", async (t) => {
    const session = await sessionWith(t);
    const release = holdLock(t, session.stateDir);

    const waiting = session.fetch(RECORD.id);
    await session.request("ping");
    failed(await session.search({ limit: 0 }), "invalid_input");
    release();

    // Had the wait blocked the two calls above, it would have run out before the release.
    succeeded(await waiting);
  });

  test("abandoned over five seconds ago is cleared, and no count is lost", (t) =>
    inOneMinute(async () => {
      const hub = await openHub(t);
      const stateDir = scratchDir(t);
      const sessions = await Promise.all([1, 2, 3, 4].map(() => rawSession(t, { hub, stateDir })));

      for (let round = 0; round < 10; round++) {
        plantLock(join(stateDir, COUNTERS_LOCK), 6);
        const results = await Promise.all(sessions.map((session) => session.fetch(RECORD.id)));
        results.forEach(succeeded);
      }

      assert.equal(readCounters(stateDir).day.read.count, 40);
      assert.deepEqual(locksIn(stateDir), []);
    }));
});
