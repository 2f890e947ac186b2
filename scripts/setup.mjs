// Makes a fresh clone ready to run: the development dependencies, then the addon.
import { execFileSync, execSync } from "node:child_process";
import { statSync } from "node:fs";

/** @param {string} path */
const modified = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (modified("node_modules/.package-lock.json") < modified("package-lock.json")) {
  execSync("npm ci --ignore-scripts --include=dev", { stdio: "inherit" });
}
const profile = process.argv.includes("--release") ? [] : ["--debug"];
execFileSync(process.execPath, ["scripts/build.mjs", ...profile], { stdio: "inherit" });
