// Usage: npm run dist -- [--target RUST_TARGET] [--binary FILE]
//
// Writes the root tarball and one platform's tarball to `dist/`. `--binary` packs a library that
// is already built.
import { join } from "node:path";
import { parseArgs } from "node:util";
import { compile, hostTarget } from "./lib/cargo.mjs";
import { symbolsTooNew } from "./lib/glibc.mjs";
import { packPlatform, packRoot } from "./lib/pack.mjs";
import { GLIBC, PLATFORMS } from "./lib/platforms.mjs";
import { root } from "./lib/project.mjs";
import { environmentWith } from "./lib/tools.mjs";

/**
 * @param {string} message
 * @returns {never}
 */
function refuse(message) {
  console.error(message);
  process.exit(2);
}

/** @param {string} target */
function build(target) {
  if (target.includes("-linux-")) {
    // zig links for any Linux, and against an older glibc than this machine's.
    const versioned = target.endsWith("-gnu") ? `${target}.${GLIBC}` : target;
    const env = environmentWith("zigbuild", "cargo-zigbuild");
    return compile(["zigbuild", "--release", "--target", versioned], env);
  }
  if (!PLATFORMS[target].startsWith(process.platform)) {
    refuse(`${target} needs its own system's SDK, so it cannot be built on ${process.platform}.`);
  }
  return compile(["build", "--release", "--target", target]);
}

const { values } = parseArgs({
  options: { target: { type: "string" }, binary: { type: "string" } },
});
const target = values.target ?? hostTarget();
if (!Object.hasOwn(PLATFORMS, target)) {
  refuse(`There is no package for ${target}. Choose from:\n${Object.keys(PLATFORMS).join("\n")}`);
}

const binary = values.binary ?? build(target);
// Only Linux is sure to have readelf, and a release builds these targets there.
if (target.endsWith("-linux-gnu") && process.platform === "linux") {
  const symbols = symbolsTooNew(binary);
  if (symbols.length > 0) refuse(`${binary} needs more than glibc ${GLIBC}: ${symbols.join(" ")}`);
}

const dist = join(root, "dist");
for (const packed of [packRoot(dist), packPlatform(PLATFORMS[target], binary, dist)]) {
  const { filename, entryCount, size, unpackedSize } = packed;
  console.log(`dist/${filename}: ${entryCount} files, ${size} bytes, ${unpackedSize} unpacked`);
}
