import assert from "node:assert/strict";
import {
  chmodSync,
  existsSync,
  linkSync,
  readFileSync,
  renameSync,
  symlinkSync,
  utimesSync,
} from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { makeDocument } from "./hub/index.mjs";
import {
  APPROVALS,
  APPROVED_PREVIEWS,
  amendFiled,
  answer,
  bindingOf,
  failed,
  fileOf,
  fromNow,
  idsOn,
  openDesk,
  openSubmitter,
  POSIX_ONLY,
  PREVIEWS,
  plantApproval,
  plantPreview,
  posts,
  readFiled,
  review,
  runCli,
  runInTerminal,
  SPENT_APPROVALS,
  scratchDir,
  succeeded,
  WINDOW_MS,
  writeFiled,
} from "./support/index.mjs";

test("an approval that 0.1 wrote is honoured, and moved unchanged when spent", async (t) => {
  const desk = await openSubmitter(t);
  const id = plantApproval(desk, { ageMs: WINDOW_MS - 60_000 });
  writeFiled(desk, SPENT_APPROVALS, id, "an earlier use of this id");
  const content = readFileSync(fileOf(desk, APPROVALS, id), "utf8");

  succeeded(await desk.commit(id));

  assert.deepEqual(idsOn(desk, APPROVALS), []);
  assert.equal(readFileSync(fileOf(desk, SPENT_APPROVALS, id), "utf8"), content);
});

test("approving 0.1's preview writes 0.1's approval, with a new 15 minutes", async (t) => {
  const desk = await openDesk(t);
  const id = plantPreview(desk, { ageMs: WINDOW_MS - 60_000 });
  const preview = readFiled(desk, PREVIEWS, id);
  const terminal = await review(t, desk, id);
  const asked = Date.now();

  const { code, output } = await answer(terminal);

  assert.equal(code, 0);
  const approval = readFiled(desk, APPROVALS, id);
  const opened = Date.parse(approval.approvedAt);
  assert.ok(asked <= opened && opened <= Date.now());
  assert.deepEqual(approval, {
    ...bindingOf(desk),
    approvalId: id,
    approvedAt: new Date(opened).toISOString(),
    expiresAt: new Date(opened + WINDOW_MS).toISOString(),
  });
  assert.deepEqual([idsOn(desk, PREVIEWS), readFiled(desk, APPROVED_PREVIEWS, id)], [[], preview]);
  assert.ok(output.includes(`until ${approval.expiresAt}`), output);
});

test("a preview cannot escape its document's hash by posing as an approval", async (t) => {
  const desk = await openDesk(t);
  const [altered, emptied] = ["Altered", "Emptied"].map((title) =>
    plantPreview(desk, { document: makeDocument({ title }) }),
  );
  amendFiled(desk, PREVIEWS, altered, { document: makeDocument(), approvedAt: fromNow(0) });
  amendFiled(desk, PREVIEWS, emptied, { document: null });

  assert.match((await runCli(["pending"], desk)).stdout, /^Nothing is waiting/);
});

test("an id must have both the length and the digits of a hash", async () => {
  for (const id of ["a".repeat(63), `${"../".repeat(21)}a`]) {
    assert.match((await runCli(["approve", id])).stderr, /64 hexadecimal digits/);
  }
});

test("an approval outside its window, or not its id's, does not apply", async (t) => {
  const desk = await openSubmitter(t);
  const amendments = [
    { expiresAt: fromNow(0) },
    { expiresAt: "soon" },
    { expiresAt: undefined },
    { approvedAt: fromNow(60_000) },
    { documentHash: "0".repeat(64) },
    { approvalId: "0".repeat(64) },
  ];
  for (const members of amendments) {
    const id = plantApproval(desk);
    amendFiled(desk, APPROVALS, id, members);
    assert.match(failed(await desk.commit(id), "confirmation_invalid"), /nothing was sent/i);
  }
  assert.deepEqual(posts(desk.hub), []);
});

test("an approval that is not JSON counts as absent", async (t) => {
  const desk = await openSubmitter(t);
  const id = plantPreview(desk);
  writeFiled(desk, APPROVALS, id, '{"apiOrigin":');
  failed(await desk.commit(id), "confirmation_required");
});

test("a spent approval stays invalid beside an expired preview", async (t) => {
  const desk = await openSubmitter(t);
  succeeded(await desk.commit(plantApproval(desk)));
  failed(await desk.commit(plantPreview(desk, { ageMs: WINDOW_MS })), "confirmation_invalid");
});

describe("an exposed file is refused, unlisted and never repaired", POSIX_ONLY, () => {
  const exposures = {
    "readable by others": (path) => chmodSync(path, 0o644),
    "with a second hard link": (path, aside) => linkSync(path, aside),
    "behind a symbolic link": (path, aside) => {
      renameSync(path, aside);
      symlinkSync(aside, path);
    },
  };
  for (const [name, expose] of Object.entries(exposures)) {
    test(name, async (t) => {
      const desk = await openSubmitter(t);
      const id = plantApproval(desk);
      plantPreview(desk);
      for (const shelf of [PREVIEWS, APPROVALS]) {
        expose(fileOf(desk, shelf, id), join(scratchDir(t), "aside"));
      }

      failed(await desk.commit(id), "policy_denied");
      const approving = await (await runInTerminal(t, ["approve", id], desk)).exit();
      const listing = await runCli(["pending"], desk);
      failed(await desk.commit(id), "policy_denied");

      assert.deepEqual([approving.code, listing.code, posts(desk.hub)], [2, 0, []]);
      assert.ok(!listing.stdout.includes(id));
    });
  }

  test("in a directory that is a symbolic link", async (t) => {
    const desk = await openSubmitter(t);
    const elsewhere = { ...desk, stateDir: scratchDir(t) };
    const id = plantApproval(elsewhere);
    symlinkSync(join(elsewhere.stateDir, APPROVALS), join(desk.stateDir, APPROVALS));

    failed(await desk.commit(id), "policy_denied");
  });
});

describe("spent and expired files go after 30 days, and no others", () => {
  const occasions = {
    "at a preview": (desk) => desk.preview(),
    "at a listing": (desk) => runCli(["pending"], desk),
  };
  for (const [name, occasion] of Object.entries(occasions)) {
    test(name, async (t) => {
      const desk = await openSubmitter(t);
      const aged = (shelf, days, fileName) => {
        const ageMs = days * 86_400_000;
        const id = plantApproval(desk, { document: makeDocument({ title: shelf + days }), ageMs });
        const path = fileOf(desk, shelf, fileName ?? id);
        writeFiled(desk, shelf, fileName ?? id, readFiled(desk, APPROVALS, id));
        utimesSync(path, new Date(fromNow(-ageMs)), new Date(fromNow(-ageMs)));
        return path;
      };
      const shelves = [PREVIEWS, APPROVED_PREVIEWS, APPROVALS, SPENT_APPROVALS];
      const old = shelves.map((shelf) => aged(shelf, 31));
      const kept = [...shelves.map((shelf) => aged(shelf, 29)), aged(PREVIEWS, 90, "notes")];

      await occasion(desk);

      assert.deepEqual([...old, ...kept].filter(existsSync), kept);
    });
  }
});
