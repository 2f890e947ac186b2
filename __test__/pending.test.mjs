import assert from "node:assert/strict";
import { test } from "node:test";
import { makeDocument } from "./hub/index.mjs";
import {
  approve,
  approveCommandIn,
  openDesk,
  openSubmitter,
  PREVIEWS,
  plantApproval,
  plantPreview,
  runCli,
  succeeded,
  WINDOW_MS,
  writeFiled,
} from "./support/index.mjs";

async function listing({ stateDir }) {
  const { code, stdout, stderr } = await runCli(["pending"], { stateDir });
  assert.deepEqual([code, stderr], [0, ""]);
  return stdout;
}

const titled = (title) => makeDocument({ title });

test("says so when nothing waits, which a spent approval does not", async (t) => {
  const desk = await openSubmitter(t);
  succeeded(await desk.commit(plantApproval(desk)));
  writeFiled(desk, PREVIEWS, "0".repeat(64), "not JSON");

  assert.match(await listing(desk), /^Nothing is waiting/);
});

test("shows each title and the time left, and a command only where one would work", async (t) => {
  const desk = await openDesk(t);
  const approved = plantPreview(desk, { document: titled("Granted") });
  await approve(t, desk, approved);
  const entries = [
    [approved, /Granted.*approved.*1[45] min/s, false],
    [plantPreview(desk, { document: titled("Fresh"), ageMs: 300_001 }), /Fresh.* 9 min/s, true],
    [plantPreview(desk, { document: titled("Stale"), ageMs: WINDOW_MS }), /Stale.*EXPIRED/s, false],
    [plantPreview(desk, { document: titled("Early"), ageMs: -60_000 }), /Early.*EXPIRED/s, false],
    [plantApproval(desk, { ageMs: WINDOW_MS }), /approved.*EXPIRED/s, false],
  ];

  const blocks = (await listing(desk)).split("\n\n");

  assert.equal(blocks.length, entries.length);
  assert.deepEqual(
    blocks.map((block) => block.includes("awaiting approval")),
    [true, true, true, false, false],
  );
  for (const [id, pattern, hasCommand] of entries) {
    const block = blocks.find((text) => text.startsWith(id));
    assert.match(block, pattern);
    assert.ok(block.includes(desk.origin));
    assert.equal(approveCommandIn(block) !== undefined, hasCommand, block);
  }
});

test("keeps a hostile title to one short, plain line", async (t) => {
  const desk = await openDesk(t);
  plantPreview(desk, { document: titled(`A\x1b[2J\u202e\r\nforged ${"x".repeat(200)}`) });

  assert.doesNotMatch(await listing(desk), /[^\P{C}\n]|^\s*forged|x{140}/mu);
});
