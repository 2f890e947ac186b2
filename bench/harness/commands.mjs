import { fileURLToPath } from "node:url";
import { invocation } from "./support.mjs";

/** @import { Command, Scope } from "./support.mjs" */
/** @typedef {(scope: Scope, origin: string) => Promise<Command>} Contender */

/** @param {string} door */
const baselineFile = (door) => fileURLToPath(new URL(`../baseline/${door}.mjs`, import.meta.url));

/**
 * Our server, with a state directory of its own and so a full budget of 60 reads. Its environment
 * is built from nothing: `NODE_EXTRA_CA_CERTS` alone can double the time Node takes to start.
 * @type {Contender}
 */
export const ours = (scope, origin) => invocation(scope, { origin });

/** @type {Contender} */
export const baseline = (scope, origin) => node(scope, origin, [baselineFile("stdio")]);

/** @type {Contender} */
export const baselineOverHttp = (scope, origin) => node(scope, origin, [baselineFile("http")]);

/** @type {(command: Command, args: string[]) => Command} */
export const withArguments = (command, args) => ({ ...command, args: [...command.args, ...args] });

/** @type {(command: Command, key: string) => Command} */
export const withKey = (command, key) => ({
  ...command,
  env: { ...command.env, RFPHUB_API_KEY: key },
});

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
