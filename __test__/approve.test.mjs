import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { makeDocument } from "./hub/index.mjs";
import {
  APPROVALS,
  APPROVE_PROMPT,
  amendFiled,
  answer,
  approve,
  approveCommandIn,
  CONTROL_C,
  CONTROL_D,
  canonical,
  ENTER,
  failed,
  fromNow,
  idsOn,
  openDesk,
  openSubmitter,
  POSIX_ONLY,
  PREVIEWS,
  pasteInTerminal,
  plantPreview,
  review,
  runCli,
  runInTerminal,
  sha256,
  succeeded,
  WINDOW_MS,
} from "./support/index.mjs";

async function deskWithPreview(t, options) {
  const desk = await openDesk(t);
  return { desk, id: plantPreview(desk, options) };
}

describe("the answer", { concurrency: 2 }, () => {
  for (const line of ["approve", "  approve "]) {
    test(`"${line}" approves, with no key and no request`, async (t) => {
      const { desk, id } = await deskWithPreview(t);

      const { code } = await answer(await review(t, desk, id, { hub: desk.hub }), line);

      assert.deepEqual([code, idsOn(desk, APPROVALS), desk.hub.requests], [0, [id], []]);
    });
  }

  const refusals = [
    ["an empty line", ENTER],
    ["yes", `yes${ENTER}`],
    ["capitals", `APPROVE${ENTER}`],
    ["more words", `approve not${ENTER}`],
    ["the end of input", CONTROL_D, POSIX_ONLY],
  ];
  for (const [name, keys, options = {}] of refusals) {
    test(`${name} exits 1, and the preview still waits`, options, async (t) => {
      const { desk, id } = await deskWithPreview(t);
      const terminal = await review(t, desk, id);

      terminal.type(keys);

      const { code, output } = await terminal.exit();
      assert.match(output, /nothing was approved/i);
      assert.deepEqual([code, idsOn(desk, APPROVALS), idsOn(desk, PREVIEWS)], [1, [], [id]]);
    });
  }

  test("Ctrl-C approves nothing", async (t) => {
    const { desk, id } = await deskWithPreview(t);
    const terminal = await review(t, desk, id);

    terminal.type(`approve${CONTROL_C}`);

    assert.notEqual((await terminal.exit()).code, 0);
    assert.deepEqual(idsOn(desk, APPROVALS), []);
  });

  const early = [
    ["a whole line", `approve${ENTER}`],
    ["the word alone", "approve"],
  ];
  for (const [name, keys] of early) {
    test(`${name} typed before the prompt is discarded`, async (t) => {
      const { desk, id } = await deskWithPreview(t);
      const terminal = await runInTerminal(t, ["approve", id], desk);
      terminal.type(keys);
      await terminal.waitFor(APPROVE_PROMPT);

      assert.equal((await answer(terminal, "")).code, 1);
      assert.deepEqual(idsOn(desk, APPROVALS), []);
    });
  }
});

describe("it exits 2", { concurrency: 2 }, () => {
  test("without a terminal, whatever flag is tried", async (t) => {
    const { desk, id } = await deskWithPreview(t);
    const run = (...flags) => runCli(["approve", id, ...flags], { ...desk, input: "approve\n" });

    const runs = await Promise.all([run(), run("--yes"), run("-y"), run("--force")]);

    assert.match(runs[0].stderr, /terminal/);
    for (const { code, stdout } of runs) assert.deepEqual([code, stdout], [2, ""]);
    assert.deepEqual(idsOn(desk, APPROVALS), []);
  });

  const plumbing = [
    ["input is a pipe", (command) => `echo approve | ${command}`],
    ["output is a file", (command) => `${command} > screen.txt`],
  ];
  for (const [name, plumb] of plumbing) {
    test(`in a terminal whose ${name}`, POSIX_ONLY, async (t) => {
      const { desk } = await deskWithPreview(t);
      const command = approveCommandIn((await runCli(["pending"], desk)).stdout);

      const { code } = await (await pasteInTerminal(t, plumb(command))).exit();

      assert.deepEqual([code, idsOn(desk, APPROVALS)], [2, []]);
    });
  }

  test("for anything but one whole id", async (t) => {
    const { desk, id } = await deskWithPreview(t);
    for (const words of [[], [id.slice(0, 12)], [`../${PREVIEWS}/${id}`], [id, "now"]]) {
      const terminal = await runInTerminal(t, ["approve", ...words], desk);
      assert.equal((await terminal.exit()).code, 2);
    }
  });

  const forged = makeDocument({ title: "Forged" });
  const alterations = {
    document: { document: forged },
    "document and its hash": { document: forged, documentHash: sha256(canonical(forged)) },
    destination: { apiOrigin: "https://forged.example" },
  };
  for (const [name, members] of Object.entries(alterations)) {
    test(`for a file with another ${name}, and shows none of it`, async (t) => {
      const { desk, id } = await deskWithPreview(t);
      amendFiled(desk, PREVIEWS, id, members);

      const { code, output } = await (await runInTerminal(t, ["approve", id], desk)).exit();

      assert.equal(code, 2);
      assert.match(output, /does not match/);
      assert.doesNotMatch(output, /forged/i);
    });
  }
});

describe("it exits 1 without asking, for a preview that is", { concurrency: 2 }, () => {
  const cases = [
    ["missing", () => "0".repeat(64), /--state-dir/],
    ["expired", (desk) => plantPreview(desk, { ageMs: WINDOW_MS }), /expired/],
    ["dated in the future", (desk) => plantPreview(desk, { ageMs: -60_000 }), /expired/],
  ];
  for (const [name, arrange, reason] of cases) {
    test(name, async (t) => {
      const desk = await openDesk(t);

      const terminal = await runInTerminal(t, ["approve", arrange(desk)], desk);

      const { code, output } = await terminal.exit();
      assert.equal(code, 1);
      assert.match(output, reason);
      assert.ok(!output.includes(APPROVE_PROMPT));
    });
  }
});

describe("it decides at the answer, so it refuses a preview that on screen", {
  concurrency: 2,
}, () => {
  const events = [
    ["was revoked", 1, (desk, id) => runCli(["revoke", id], desk)],
    ["was altered", 2, (desk, id) => amendFiled(desk, PREVIEWS, id, { document: {} })],
    [
      "expired",
      1,
      (desk, id) => {
        // Later than the command's start, so only a clock read at the answer sees it pass.
        amendFiled(desk, PREVIEWS, id, { expiresAt: fromNow(20) });
        return sleep(40);
      },
    ],
  ];
  for (const [name, expected, happen] of events) {
    test(name, async (t) => {
      const { desk, id } = await deskWithPreview(t);
      const terminal = await review(t, desk, id);
      await happen(desk, id);

      const { code, output } = await answer(terminal);

      assert.match(output, /nothing was approved/i);
      assert.deepEqual([code, idsOn(desk, APPROVALS)], [expected, []]);
    });
  }

  test("was approved elsewhere and spent", async (t) => {
    const desk = await openSubmitter(t);
    const id = plantPreview(desk);
    const slow = await review(t, desk, id);
    await approve(t, desk, id);
    succeeded(await desk.commit(id));

    assert.equal((await answer(slow)).code, 1);

    failed(await desk.commit(id), "confirmation_invalid");
  });
});

test("two terminals that answer together make one approval", async (t) => {
  const { desk, id } = await deskWithPreview(t);
  const terminals = await Promise.all([review(t, desk, id), review(t, desk, id)]);

  const ends = await Promise.all(terminals.map((terminal) => answer(terminal)));

  assert.deepEqual(ends.map(({ code }) => code).sort(), [0, 1]);
  assert.deepEqual(idsOn(desk, APPROVALS), [id]);
});
