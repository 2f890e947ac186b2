// Compiling the addon.
import { execFileSync, spawnSync } from "node:child_process";
import { root } from "./project.mjs";

/**
 * Runs a cargo command that builds, and returns the path of the library.
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 * @returns {string}
 */
export function compile(args, env) {
  const messages = execFileSync(
    "cargo",
    [...args, "--locked", "--message-format", "json-render-diagnostics"],
    { cwd: root, env, encoding: "utf8", maxBuffer: 2 ** 28, stdio: ["ignore", "pipe", "inherit"] },
  );
  return messages
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line))
    .findLast((message) => message.target?.name === "rfphub_mcp" && message.filenames)
    .filenames.find((/** @type {string} */ name) => /\.(so|dylib|dll)$/.test(name));
}

export const hasCargo = () => !spawnSync("cargo", ["--version"]).error;

export const hostTarget = () =>
  execFileSync("rustc", ["--print", "host-tuple"], { encoding: "utf8" }).trim();
