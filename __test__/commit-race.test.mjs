import assert from "node:assert/strict";
import { test } from "node:test";
import { openDesk, plantApproval, posts, serveDesk, spent, textOf } from "./support/index.mjs";

const crowds = [
  ["eight processes", 8, 1],
  ["eight calls in one process", 1, 8],
];
for (const [name, processes, callsEach] of crowds) {
  test(`${name} racing one approval make one POST, and pay for one`, async (t) => {
    const desk = await openDesk(t);
    const servers = await Promise.all(Array.from({ length: processes }, () => serveDesk(t, desk)));
    const id = plantApproval(desk);

    const results = await Promise.all(
      servers.flatMap((server) => Array.from({ length: callsEach }, () => server.commit(id))),
    );

    const lost = results.filter(({ isError }) => isError).map(textOf);
    assert.deepEqual([lost.length, posts(desk.hub).length, spent(desk, "commit")], [7, 1, 1]);
    // A loser may meet the budget while other losers still hold their reservations.
    for (const text of lost)
      assert.match(text, /^\[(confirmation_invalid|rate_limited)\] Nothing was sent/);
  });
}
