import assert from "node:assert/strict";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import {
  APPROVALS,
  APPROVE_PROMPT,
  answer,
  approveCommandIn,
  failed,
  idsOn,
  launcher,
  openDesk,
  openSubmitter,
  POSIX_ONLY,
  pasteInTerminal,
  plantPreview,
  runCli,
  scratchDir,
  succeeded,
  textOf,
} from "./support/index.mjs";

/** Pastes `command` in a shell with another home and working directory, and approves. */
async function pasteAndApprove(t, command) {
  const terminal = await pasteInTerminal(t, command);
  await terminal.waitFor(APPROVE_PROMPT);
  assert.equal((await answer(terminal)).code, 0);
}

describe("the printed command works as pasted, with a state directory", { concurrency: 2 }, () => {
  const names = [
    ["two  spaces and Mira's (old) files"],
    ["$HOME `false` !! & ; #~ {a,b} %PATH%"],
    ["助成金 é 😀"],
    ['"double" back\\slash * ? <in> |', POSIX_ONLY],
  ];
  for (const [name, options = {}] of names) {
    test(`named ${name}`, options, async (t) => {
      const desk = await openSubmitter(t, { stateDir: join(scratchDir(t), name) });

      const result = await desk.preview();

      const { approvalId, instruction } = succeeded(result);
      const command = approveCommandIn(instruction);
      const repeats = [
        textOf(result),
        failed(await desk.commit(approvalId), "confirmation_required"),
        (await runCli(["pending"], desk)).stdout,
      ];
      for (const text of repeats) assert.equal(approveCommandIn(text), command);
      await pasteAndApprove(t, command);
      succeeded(await desk.commit(approvalId));
    });
  }

  const places = { "that is relative": "./state", "under ~": "~/state", "left to default": null };
  for (const [name, stateDir] of Object.entries(places)) {
    test(name, async (t) => {
      const desk = await openSubmitter(t, { stateDir });
      const { approvalId, instruction } = succeeded(await desk.preview());

      await pasteAndApprove(t, approveCommandIn(instruction));

      succeeded(await desk.commit(approvalId));
    });
  }
});

test("it names the launcher by its absolute path, however awkward", POSIX_ONLY, async (t) => {
  const desk = await openDesk(t);
  const id = plantPreview(desk);
  const cwd = scratchDir(t);
  symlinkSync(launcher, join(cwd, "Mira's $tools!.js"));
  const line = `node 'Mira'\\''s $tools!.js' --state-dir '${desk.stateDir}' pending`;
  const { output } = await (await pasteInTerminal(t, line, { cwd })).exit();

  await pasteAndApprove(t, approveCommandIn(output));

  assert.deepEqual(idsOn(desk, APPROVALS), [id]);
});
