// Making the tarballs that are published.
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { PLATFORMS } from "./platforms.mjs";
import { manifest, npm, read, root } from "./project.mjs";

/** @typedef {{ filename: string, size: number, unpackedSize: number, entryCount: number }} Packed */

export const PLATFORM_PACKAGES = Object.values(PLATFORMS).map((each) => `${manifest.name}-${each}`);

/**
 * What `npm pack` calls a package's tarball.
 * @param {string} name
 */
export const tarballOf = (name) => `${name.slice(1).replace("/", "-")}-${manifest.version}.tgz`;

/**
 * The root package as published: no script, and its platform packages pinned. The clone cannot
 * list those, because `npm ci` fails on a dependency that is not yet in the registry.
 */
export function publishedManifest() {
  const { private: _private, scripts: _scripts, devDependencies: _dev, ...published } = manifest;
  return {
    ...published,
    files: manifest.files.filter((/** @type {string} */ file) => !file.endsWith(".node")),
    optionalDependencies: Object.fromEntries(
      PLATFORM_PACKAGES.map((name) => [name, manifest.version]),
    ),
  };
}

/** @param {string} destination */
export function packRoot(destination) {
  const published = publishedManifest();
  const files = [...published.files, "README.md"].map((file) => [file, join(root, file)]);
  return pack(published, Object.fromEntries(files), destination);
}

/**
 * @param {string} platform
 * @param {string} binary
 * @param {string} destination
 */
export function packPlatform(platform, binary, destination) {
  const published = JSON.parse(read(`npm/${platform}/package.json`));
  return pack(published, { [published.main]: binary }, destination);
}

/**
 * Packs from a scratch directory, so that the clone is never altered.
 * @param {object} published
 * @param {Record<string, string>} files Where to copy each file from, by its name in the package.
 * @param {string} destination
 * @returns {Packed}
 */
function pack(published, files, destination) {
  const stage = mkdtempSync(join(tmpdir(), "rfphub-pack-"));
  try {
    writeFileSync(join(stage, "package.json"), `${JSON.stringify(published, null, 2)}\n`);
    for (const [name, source] of Object.entries({ ...files, LICENSE: join(root, "LICENSE") })) {
      cpSync(source, join(stage, name), { recursive: true });
    }
    mkdirSync(destination, { recursive: true });
    const report = npm(["pack", "--json", "--pack-destination", destination], { cwd: stage });
    return Object.values(JSON.parse(report))[0];
  } finally {
    rmSync(stage, { recursive: true, force: true });
  }
}
