import { fileURLToPath } from "node:url";
import { invocation } from "./support.mjs";

/** @import { Command, Scope } from "./support.mjs" */
/** @typedef {(scope: Scope, origin: string) => Promise<Command>} Contender */

const BASELINE = fileURLToPath(new URL("../baseline.mjs", import.meta.url));

/**
 * Our server, with a state directory of its own and so a full budget of 60 reads. Its environment
 * is built from nothing: `NODE_EXTRA_CA_CERTS` alone can double the time Node takes to start.
 * @type {Contender}
 */
export const ours = (scope, origin) => invocation(scope, { origin });

/** @type {Contender} */
export const baseline = (scope, origin) => node(scope, origin, [BASELINE]);

/**
 * Node with other arguments, in the same environment as our server.
 * @param {Scope} scope
 * @param {string} origin
 * @param {string[]} args
 * @returns {Promise<Command>}
 */
export async function node(scope, origin, args) {
  return { ...(await ours(scope, origin)), args };
}
