// One race proves little, since most of them never meet in the narrow part.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { makeDocument } from "../hub/index.mjs";
import {
  APPROVALS,
  answer,
  COUNTERS,
  idsOn,
  openDesk,
  plantApproval,
  plantPreview,
  posts,
  review,
  serveDesk,
  spent,
  textOf,
} from "../support/index.mjs";

const documentOf = (round) => makeDocument({ id: `example-org:round-${round}` });

test("eight processes race 100 approvals: one POST and one charge each", async (t) => {
  const desk = await openDesk(t, { pendingLimit: 1000, submitsPerMinute: 1000 });
  const servers = await Promise.all(Array.from({ length: 8 }, () => serveDesk(t, desk)));

  for (let round = 1; round <= 100; round++) {
    const document = documentOf(round);
    const id = plantApproval(desk, { document });

    const results = await Promise.all(servers.map((server) => server.commit(id, document)));

    const lost = results.filter(({ isError }) => isError).map(textOf);
    assert.deepEqual([lost.length, posts(desk.hub).length, spent(desk, "commit")], [7, round, 1]);
    for (const text of lost) assert.match(text, /^\[(confirmation_invalid|rate_limited)\]/);
    rmSync(join(desk.stateDir, COUNTERS));
  }
});

test("four terminals race 20 previews: one approval each", async (t) => {
  const desk = await openDesk(t);

  for (let round = 1; round <= 20; round++) {
    const id = plantPreview(desk, { document: documentOf(round) });
    const terminals = await Promise.all([1, 2, 3, 4].map(() => review(t, desk, id)));

    const ends = await Promise.all(terminals.map((terminal) => answer(terminal)));

    assert.deepEqual(ends.map(({ code }) => code).sort(), [0, 1, 1, 1]);
    assert.equal(idsOn(desk, APPROVALS).length, round);
  }
});
