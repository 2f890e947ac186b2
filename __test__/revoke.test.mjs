import assert from "node:assert/strict";
import { test } from "node:test";
import { makeDocument } from "./hub/index.mjs";
import {
  APPROVALS,
  failed,
  idsOn,
  openDesk,
  openSubmitter,
  PREVIEWS,
  plantApproval,
  plantPreview,
  runCli,
  SPENT_APPROVALS,
  succeeded,
  writeFiled,
} from "./support/index.mjs";

const revoke = ({ stateDir }, ...words) => runCli(["revoke", ...words], { stateDir });

for (const digits of [64, 12]) {
  test(`${digits} digits withdraw that id's preview and approval, and no other`, async (t) => {
    const desk = await openSubmitter(t);
    const other = plantPreview(desk, { document: makeDocument({ title: "Another" }) });
    const id = plantApproval(desk);
    plantPreview(desk);

    const { code, stdout } = await revoke(desk, id.slice(0, digits));

    assert.deepEqual([code, stdout.includes(id)], [0, true]);
    assert.deepEqual([idsOn(desk, PREVIEWS), idsOn(desk, APPROVALS)], [[other], []]);
    failed(await desk.commit(id), "confirmation_required");
    assert.equal((await revoke(desk, id)).code, 1);
  });
}

test("a spent approval cannot be revoked, and stays on record", async (t) => {
  const desk = await openSubmitter(t);
  const id = plantApproval(desk);
  succeeded(await desk.commit(id));

  assert.equal((await revoke(desk, id)).code, 1);

  assert.deepEqual(idsOn(desk, SPENT_APPROVALS), [id]);
});

test("an ambiguous prefix names the choices and removes none", async (t) => {
  const desk = await openDesk(t);
  const prefix = "abcdef012345";
  const ids = [prefix.padEnd(64, "0"), prefix.padEnd(64, "1")];
  writeFiled(desk, PREVIEWS, ids[0], {});
  writeFiled(desk, APPROVALS, ids[1], {});

  const { code, stderr } = await revoke(desk, prefix);

  assert.equal(code, 2);
  for (const id of ids) assert.ok(stderr.includes(id));
  assert.equal((await revoke(desk, `${prefix}1`)).code, 0);
  assert.deepEqual([idsOn(desk, PREVIEWS), idsOn(desk, APPROVALS)], [[ids[0]], []]);
});

test("anything but one id of 12 or more digits exits 2", async (t) => {
  const desk = await openDesk(t);
  const id = plantPreview(desk);

  for (const words of [[], [""], [id.slice(0, 11)], [`${id}0`], ["../policy-counters"], [id, id]]) {
    assert.equal((await revoke(desk, ...words)).code, 2, String(words));
  }

  assert.deepEqual(idsOn(desk, PREVIEWS), [id]);
});
