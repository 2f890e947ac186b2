// What the benchmarks and the demo borrow from the tests, with types. The tests' code has none,
// and a static import would put it under the type checker.

/** @typedef {{ after(hook: () => unknown): void }} Scope Cleans up, as a test's context does. */

/**
 * How to start a process.
 * @typedef {object} Command
 * @property {string} command
 * @property {string[]} args
 * @property {Record<string, string>} env
 * @property {string} cwd
 * @property {string} stateDir A scratch path that does not exist yet.
 */

/** @typedef {{ origin: string, key?: string, args?: string[], stateDir?: string }} Setting */
/** @typedef {{ origin: string, close(): Promise<void>, addKey(): string }} Hub */
/**
 * @typedef {object} HubOptions
 * @property {object[]} [records]
 * @property {number} [latencyMs]
 * @property {boolean} [record]
 * @property {number} [pendingLimit]
 */
/** @typedef {{ url: string, token(audience: string, claims?: object): Promise<string> }} Issuer */
/** @typedef {{ origin: string, key: string, stateDir: string }} Desk */
/** @typedef {(desk: Desk, options: { document: object }) => string} Plant Gives the approval id. */

/** @param {string} folder */
const load = (folder) =>
  import(new URL(`../../__test__/${folder}/index.mjs`, import.meta.url).href);

const support = await load("support");

/** @type {(scope: Scope, action: () => unknown) => void} */
export const defer = support.defer;

/** @type {(scope: Scope, options: Setting) => Promise<Command>} */
export const invocation = support.invocation;

/** @type {(condition: () => unknown, what: string, ms?: number) => Promise<void>} */
export const until = support.until;

/** @type {Plant} */
export const plantPreview = support.plantPreview;

/** @type {Plant} */
export const plantApproval = support.plantApproval;

/** @type {(scope: Scope, options: { alg: string }) => Promise<Issuer>} */
export const startIssuer = async (scope, options) =>
  (await load("remote")).startIssuer(scope, options);

/** @type {(options?: HubOptions) => Promise<Hub>} */
export const startHub = (await load("hub")).startHub;

/**
 * Runs `use`, then whatever it deferred.
 * @template T
 * @param {(scope: Scope) => Promise<T>} use
 */
export async function withScope(use) {
  /** @type {(() => unknown)[]} */
  const hooks = [];
  try {
    return await use({ after: (hook) => hooks.push(hook) });
  } finally {
    for (const hook of hooks) await hook();
  }
}
