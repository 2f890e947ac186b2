// Usage: node scripts/publish.mjs DIRECTORY [npm option...]
//
// Publishes a release's tarballs. It skips what the registry has, so a second run finishes a first.
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { PLATFORM_PACKAGES, tarballOf } from "./lib/pack.mjs";
import { manifest, npm } from "./lib/project.mjs";

const [directory = "dist", ...options] = process.argv.slice(2);
const { version } = manifest;

/** @param {string} name */
function isPublished(name) {
  try {
    const args = ["view", `${name}@${version}`, "version", "--prefer-online", ...options];
    return npm(args, { stdio: "pipe" }).trim() === version;
  } catch (error) {
    if (String(error).includes("E404")) return false;
    throw error;
  }
}

/** @param {string} name */
const pathOf = (name) => resolve(directory, tarballOf(name));

// The root goes last: while a package that it pins is absent, its users' `npm ci` fails.
const remaining = [...PLATFORM_PACKAGES, manifest.name].filter((name) => !isPublished(name));
const missing = remaining.map(pathOf).filter((path) => !existsSync(path));
if (missing.length > 0) {
  console.error(`Nothing was published, because these are missing:\n${missing.join("\n")}`);
  process.exit(1);
}

const tag = version.includes("-") ? "next" : "latest";
for (const name of remaining) {
  const args = ["publish", pathOf(name), "--access", "public", "--tag", tag, ...options];
  npm(args, { stdio: "inherit" });
}
console.log(`Every package of ${version} is published, ${remaining.length} of them by this run.`);
