// Spreads the version in package.json to every copy of it. `npm version` runs this.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { manifest, read, root } from "./lib/project.mjs";
import { COPIES } from "./lib/version.mjs";

for (const [path, copy] of Object.entries(COPIES)) {
  writeFileSync(join(root, path), read(path).replaceAll(copy, manifest.version));
}
