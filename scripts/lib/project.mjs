// Where the project is, and how to run npm in it.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const root = resolve(fileURLToPath(new URL("../..", import.meta.url)));

/** @param {string} path From the root. */
export const read = (path) => readFileSync(join(root, path), "utf8");

export const manifest = JSON.parse(read("package.json"));

/**
 * Runs npm and returns its output. Through its script where known, since on Windows `npm` is a
 * batch file, which only a shell can start.
 * @param {string[]} args
 * @param {import("node:child_process").ExecFileSyncOptions} [options]
 */
export function npm(args, options) {
  const script = process.env.npm_execpath;
  const [command, ...before] = script ? [process.execPath, script] : ["npm"];
  return String(execFileSync(command, [...before, ...args], options));
}
