// Each command as a whole process, with a valid cache and its output in a pipe.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { DOCUMENTS } from "../data/documents.mjs";
import { known } from "../data/operations.mjs";
import { words } from "../data/queries.mjs";
import { atEachSize, primeCache, SMALLEST, sizeLabel } from "../harness/catalog.mjs";
import { node, withArguments, withKey } from "../harness/commands.mjs";
import { spawnHubWithKey } from "../harness/hub.mjs";
import { untilExit } from "../harness/run.mjs";
import { warmMedians } from "../harness/sampling.mjs";
import { plantPreview } from "../harness/support.mjs";
import { atMostTimes } from "../harness/targets.mjs";

/** @import { Row } from "../harness/report.mjs" */
/** @import { Command } from "../harness/support.mjs" */
/** @typedef {Record<string, (index: number) => Promise<{ ms: number }>>} Trials */

// Each of the two batches has a state directory, and stays within its 60 reads a minute.
const SEARCHES = { warmUp: 1, timed: 21 };
const OTHERS = { warmUp: 1, timed: 5 };

/**
 * @param {Command} command
 * @param {string[]} args
 * @param {string} proof
 */
const run = async (command, args, proof) => untilExit(withArguments(command, args), proof);

/**
 * Plain lines do not say what answered them, so this asks once more, in JSON.
 * @param {Command} command
 */
async function checkCatalogAnswers(command) {
  const { stdout } = await run(command, ["search", "grant", "--format", "json"], "");
  const { kind } = JSON.parse(stdout).source;
  if (kind !== "catalog") throw new Error(`A search was answered by "${kind}", not the catalog.`);
}

/**
 * @param {Command} command
 * @param {number} size
 * @returns {Trials}
 */
function catalogTrials(command, size) {
  return {
    "`search --all`": async () => {
      const result = await run(command, ["search", "--all"], "");
      const lines = result.stdout.trimEnd().split("\n").length;
      if (lines !== size) throw new Error(`search --all printed ${lines} of ${size} records.`);
      return result;
    },
    "`show`": (n) => run(command, ["show", known(n).id], known(n).title),
    "`doctor`": () => run(command, ["doctor"], "Catalog"),
  };
}

/**
 * Each document is in a file to validate, and waits as a preview in a state directory of its own.
 * @param {() => Promise<Command>} fresh
 * @param {{ origin: string, key: string }} hub
 */
async function documentTrials(fresh, hub) {
  /** @type {Trials} */
  const trials = {};
  for (const [label, make] of Object.entries(DOCUMENTS)) {
    const [command, document] = [await fresh(), make(0)];
    writeFileSync(join(command.cwd, "listing.json"), JSON.stringify(document));
    const id = plantPreview({ ...hub, stateDir: command.stateDir }, { document });
    trials[`\`validate\`, ${label}`] = () => run(command, ["validate", "listing.json"], "valid");
    trials[`\`pending\`, ${label}`] = () => run(command, ["pending"], id);
  }
  return trials;
}

/**
 * @param {import("../harness/support.mjs").Scope} scope
 * @param {number} size
 * @returns {Promise<Row[]>}
 */
async function measureSize(scope, size) {
  const hub = await spawnHubWithKey(scope, { size });
  const primed = await primeCache(scope, hub.origin);
  const [cached, bare] = [await primed(), await node(scope, hub.origin, ["-e", "0"])];
  const search = await warmMedians(SEARCHES, {
    ours: (n) => run(cached, ["search", ...words(n).split(" ")], "\t"),
    bare: async () => untilExit(bare),
  });
  await checkCatalogAnswers(cached);
  const others = await warmMedians(OTHERS, {
    ...catalogTrials(withKey(await primed(), hub.key), size),
    ...(size === SMALLEST && (await documentTrials(primed, hub))),
  });
  const times = { "`search WORDS`": search.ours, ...others };
  return [
    {
      name: `\`rfphub-mcp search\` with a valid cache, ${sizeLabel(size)}`,
      unit: "ms",
      ours: search.ours,
      versus: { name: "`node -e 0`", value: search.bare },
      target: atMostTimes(1.5),
    },
    ...Object.entries(times).map(([call, ms]) => ({ door: "terminal", call, size, ms })),
  ];
}

/** @type {import("../index.mjs").Scenario} */
export const measure = () => atEachSize(measureSize);
