import assert from "node:assert/strict";
import {
  chmodSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import {
  AUDIT_LOG,
  COUNTERS,
  COUNTERS_LOCK,
  counters,
  failed,
  modeOf,
  openHub,
  POSIX_ONLY,
  plantLock,
  RECORD,
  rawSession,
  scratchDir,
  stateWithCounters,
  succeeded,
  writePrivate,
} from "./support/index.mjs";

async function sessionIn(t, stateDir) {
  const hub = await openHub(t);
  return { hub, ...(await rawSession(t, { hub, stateDir })) };
}

describe("the state directory", POSIX_ONLY, () => {
  for (const umask of [0o000, 0o277]) {
    test(`is 0700 and its files 0600 under umask ${umask.toString(8)}`, async (t) => {
      const stateDir = join(scratchDir(t), "state");
      const previous = process.umask(umask);
      const session = await sessionIn(t, stateDir).finally(() => process.umask(previous));

      succeeded(await session.fetch(RECORD.id));
      await session.close();

      assert.equal(modeOf(stateDir), 0o700);
      const files = readdirSync(stateDir).sort();
      assert.deepEqual(files, [AUDIT_LOG, COUNTERS]);
      for (const name of files) assert.equal(modeOf(join(stateDir, name)), 0o600, name);
    });
  }

  test("is made private again at each use", async (t) => {
    const session = await sessionIn(t);
    succeeded(await session.fetch(RECORD.id));
    chmodSync(session.stateDir, 0o777);

    succeeded(await session.fetch(RECORD.id));

    assert.equal(modeOf(session.stateDir), 0o700);
  });

  test("is created again after it was deleted", async (t) => {
    const session = await sessionIn(t);
    succeeded(await session.fetch(RECORD.id));
    rmSync(session.stateDir, { recursive: true });

    succeeded(await session.fetch(RECORD.id));

    assert.ok(existsSync(join(session.stateDir, COUNTERS)));
  });

  // With a trailing slash or dot, the operating system follows the link even for lstat.
  for (const suffix of ["", "/", "/."]) {
    test(`is refused as the symbolic link "state${suffix}", its target untouched`, async (t) => {
      const target = scratchDir(t);
      chmodSync(target, 0o755);
      const link = join(scratchDir(t), "state");
      symlinkSync(target, link);
      const session = await sessionIn(t, link + suffix);

      assert.ok(failed(await session.fetch(RECORD.id), "policy_denied").includes(link));

      await session.close();
      assert.deepEqual([readdirSync(target), modeOf(target)], [[], 0o755]);
      assert.deepEqual(session.hub.requests, []);
    });
  }

  test("is refused once a symbolic link takes its place", async (t) => {
    const session = await sessionIn(t);
    succeeded(await session.fetch(RECORD.id));
    renameSync(session.stateDir, `${session.stateDir}.moved`);
    symlinkSync(`${session.stateDir}.moved`, session.stateDir);

    failed(await session.fetch(RECORD.id), "policy_denied");
  });

  test("may lie below a symbolic link, as some home directories do", async (t) => {
    const link = join(scratchDir(t), "home");
    symlinkSync(scratchDir(t), link);
    const session = await sessionIn(t, join(link, "state"));

    succeeded(await session.fetch(RECORD.id));
  });

  for (const [name, below] of [
    ["is a file", "."],
    ["cannot be created", "state"],
  ]) {
    test(`denies reads when it ${name}, and the error names the flag`, async (t) => {
      const file = join(scratchDir(t), "file");
      writePrivate(file, "mine", 0o644);
      const session = await sessionIn(t, join(file, below));

      assert.match(failed(await session.fetch(RECORD.id), "policy_denied"), /--state-dir/);

      assert.deepEqual([readFileSync(file, "utf8"), modeOf(file)], ["mine", 0o644]);
      assert.deepEqual(session.hub.requests, []);
    });
  }
});

describe("a counter file that others could have changed", POSIX_ONLY, () => {
  // Each takes the file's path and a free path outside the state directory.
  const exposures = {
    "readable by everyone": (path) => chmodSync(path, 0o644),
    "writable by its group": (path) => chmodSync(path, 0o620),
    "with a second hard link": (path, outside) => linkSync(path, outside),
    "behind a symbolic link": (path, outside) => {
      renameSync(path, outside);
      symlinkSync(outside, path);
    },
    "behind a dangling symbolic link": (path, outside) => {
      rmSync(path);
      symlinkSync(outside, path);
    },
    "replaced by a directory": (path) => {
      rmSync(path);
      mkdirSync(path);
    },
  };
  for (const [name, expose] of Object.entries(exposures)) {
    test(`${name} is refused, and never repaired`, async (t) => {
      const session = await sessionIn(t, stateWithCounters(t, counters()));
      const path = join(session.stateDir, COUNTERS);
      expose(path, join(scratchDir(t), "outside"));
      const identity = () => {
        const { ino, mode, nlink, mtimeMs } = lstatSync(path);
        return { ino, mode, nlink, mtimeMs };
      };
      const before = identity();

      assert.ok(failed(await session.fetch(RECORD.id), "policy_denied").includes(path));
      failed(await session.fetch(RECORD.id), "policy_denied");
      assert.deepEqual(identity(), before);
      assert.deepEqual(session.hub.requests, []);

      rmSync(path, { recursive: true });
      succeeded(await session.fetch(RECORD.id));
    });
  }
});

describe("a link planted where the server is about to write", POSIX_ONLY, () => {
  for (const [kind, link] of Object.entries({ symbolic: symlinkSync, hard: linkSync })) {
    test(`a ${kind} link as the temporary counter file is not written through`, async (t) => {
      const session = await sessionIn(t, scratchDir(t));
      const victim = join(scratchDir(t), "victim");
      writePrivate(victim, "mine", 0o644);
      link(victim, join(session.stateDir, `${COUNTERS}.${session.child.pid}.tmp`));

      await session.fetch(RECORD.id);

      assert.deepEqual([readFileSync(victim, "utf8"), modeOf(victim)], ["mine", 0o644]);
    });
  }

  test("a symbolic link as the lock does not get its target emptied", async (t) => {
    const session = await sessionIn(t, scratchDir(t));
    const target = join(scratchDir(t), "old");
    plantLock(target, 60);
    symlinkSync(target, join(session.stateDir, COUNTERS_LOCK));

    await session.fetch(RECORD.id);

    assert.equal(readFileSync(join(target, "owner"), "utf8"), String(process.pid));
  });
});
