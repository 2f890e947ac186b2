// A preview, which looks for duplicates in the catalog, and a commit, which does not. The approval
// is written into the scratch state directory as the tests write it, so no person is waited for.

import { DOCUMENTS } from "../data/documents.mjs";
import { atEachSize, primeCache, SMALLEST, untilCatalogReady } from "../harness/catalog.mjs";
import { withKey } from "../harness/commands.mjs";
import { spawnHubWithKey } from "../harness/hub.mjs";
import { interleave, median } from "../harness/sampling.mjs";
import { withSession } from "../harness/session.mjs";
import { plantApproval } from "../harness/support.mjs";

/** @import { Session } from "../harness/session.mjs" */

const ROUNDS = 5;
// With one to warm up, within the 10 previews a minute that a state directory allows.
const PREVIEWS = 3;

/**
 * @param {Session} session
 * @param {(index: number) => object} make
 * @param {number} round
 */
async function previewTimes(session, make, round) {
  const times = [];
  for (let n = 0; n <= PREVIEWS; n++) {
    const { ms, result } = await session.preview(make(round * (PREVIEWS + 1) + n));
    if (!result.preview.likelyDuplicates) throw new Error("A preview had no catalog to look in.");
    times.push(ms);
  }
  return times.slice(1);
}

/**
 * @param {import("../harness/support.mjs").Scope} scope
 * @param {number} size
 */
async function measureSize(scope, size) {
  const { origin, key } = await spawnHubWithKey(scope, { size });
  const primed = await primeCache(scope, origin);
  const commits = size === SMALLEST;
  /** @param {(index: number) => object} make */
  const trial = (make) => async (/** @type {number} */ round) => {
    const command = withKey(await primed(), key);
    return withSession(command, async (session) => {
      await untilCatalogReady(session);
      const previews = await previewTimes(session, make, round);
      if (!commits) return { previews, commit: Number.NaN };
      const document = make(ROUNDS * (PREVIEWS + 1) + round);
      const id = plantApproval({ origin, key, stateDir: command.stateDir }, { document });
      return { previews, commit: (await session.commit(document, id)).ms };
    });
  };
  const trials = Object.entries(DOCUMENTS).map(
    ([label, make]) => /** @type {const} */ ([label, trial(make)]),
  );
  const runs = await interleave(commits ? ROUNDS : 2, Object.fromEntries(trials));
  return Object.entries(runs).flatMap(([label, results]) => {
    const preview = median(results.flatMap((run) => run.previews));
    const commit = median(results.map((run) => run.commit));
    return [
      { door: "stdio", call: `preview, ${label}`, size, ms: preview },
      ...(commits ? [{ door: "stdio", call: `commit, ${label}`, size, ms: commit }] : []),
    ];
  });
}

/** @type {import("../index.mjs").Scenario} */
export const measure = () => atEachSize(measureSize);
