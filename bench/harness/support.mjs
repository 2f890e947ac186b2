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
/** @typedef {{ records?: object[], latencyMs?: number, record?: boolean }} HubOptions */

/** @param {string} folder */
const load = (folder) =>
  import(new URL(`../../__test__/${folder}/index.mjs`, import.meta.url).href);

const support = await load("support");

/** @type {(scope: Scope, action: () => unknown) => void} */
export const defer = support.defer;

/** @type {(scope: Scope, options: Setting) => Promise<Command>} */
export const invocation = support.invocation;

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
