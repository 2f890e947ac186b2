import { fork } from "node:child_process";
import { once } from "node:events";
import { defer } from "./support.mjs";

/**
 * Starts the fake Hub with `size` generated records and one key. It gets a process of its own, so
 * that neither its work nor its garbage pauses the one that holds the stopwatch.
 * @param {import("./support.mjs").Scope} scope
 * @param {{ size: number, latencyMs?: number }} options
 * @returns {Promise<{ origin: string, key: string }>}
 */
export function spawnHubWithKey(scope, { size, latencyMs = 0 }) {
  const child = fork(new URL("hub-process.mjs", import.meta.url), [`${size}`, `${latencyMs}`]);
  const exited = once(child, "exit");
  defer(scope, () => {
    child.kill();
    return exited;
  });
  return new Promise((resolve, reject) => {
    child.once("message", resolve);
    child.once("exit", () => reject(new Error("The fake Hub did not start.")));
  });
}

/**
 * The same, where the origin is all that is needed.
 * @type {(...args: Parameters<typeof spawnHubWithKey>) => Promise<string>}
 */
export const spawnHub = async (scope, options) => (await spawnHubWithKey(scope, options)).origin;
