import { cpSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { ours } from "./commands.mjs";
import { withSession } from "./session.mjs";
import { withScope } from "./support.mjs";

/** @import { Session } from "./session.mjs" */
/** @import { Scope } from "./support.mjs" */

// A search waits 8 s for the download, and the download gives up after 120 s.
export const MAX_WAITS = 16;

export const SIZES = [160, 1_600, 16_000];
export const [SMALLEST] = SIZES;

/** @param {number} size */
export const sizeLabel = (size) => `${size.toLocaleString("en")} records`;

/**
 * Measures at each size in turn, and clears up after each.
 * @template T
 * @param {(scope: Scope, size: number) => Promise<T[]>} measure
 */
export async function atEachSize(measure) {
  const rows = [];
  for (const size of SIZES) rows.push(...(await withScope((scope) => measure(scope, size))));
  return rows;
}

/**
 * Searches, and fails unless the catalog answered: the fallback would time the wrong thing.
 * @param {Session} session
 * @param {object} args
 */
export async function searchCatalog(session, args) {
  const reply = await session.search(args);
  const { kind } = reply.result.source;
  if (kind !== "catalog") throw new Error(`A search was answered by "${kind}", not the catalog.`);
  return reply;
}

/**
 * Searches until the catalog answers.
 * @param {Session} session
 */
export async function untilCatalogReady(session) {
  for (let wait = 0; wait < MAX_WAITS; wait++) {
    const { result } = await session.search({ q: "grant" });
    if (result.source.kind === "catalog") return;
  }
  throw new Error("The catalog never became ready.");
}

/**
 * Builds a catalog once. The function returned gives our server with a copy of it in a new state
 * directory, and so a valid cache and a full budget. The copies stay fresh for 300 s.
 * @param {Scope} scope
 * @param {string} origin
 */
export async function primeCache(scope, origin) {
  const first = await ours(scope, origin);
  await withSession(first, untilCatalogReady);
  return async () => {
    const command = await ours(scope, origin);
    mkdirSync(command.stateDir, { mode: 0o700 });
    const options = { recursive: true, preserveTimestamps: true };
    cpSync(join(first.stateDir, "cache"), join(command.stateDir, "cache"), options);
    return command;
  };
}
