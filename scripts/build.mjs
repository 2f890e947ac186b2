// Builds the addon and puts it where index.js loads it. `--debug` builds faster, to run slower.
import { execFileSync } from "node:child_process";
import { copyFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const root = fileURLToPath(new URL("..", import.meta.url));
const { values } = parseArgs({ options: { debug: { type: "boolean" } } });

const profile = values.debug ? "dev" : "release";
const messages = execFileSync(
  "cargo",
  ["build", "--locked", "--profile", profile, "--message-format", "json-render-diagnostics"],
  { cwd: root, encoding: "utf8", maxBuffer: 2 ** 28, stdio: ["ignore", "pipe", "inherit"] },
);

/** @type {string} */
const library = messages
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line))
  .findLast((message) => message.target?.name === "rfphub_mcp" && message.filenames)
  .filenames.find((/** @type {string} */ name) => /\.(so|dylib|dll)$/.test(name));

// Renamed into place, because overwriting a mapped library crashes the servers that run it.
const addon = join(root, "rfphub-mcp.node");
copyFileSync(library, `${addon}.tmp`);
renameSync(`${addon}.tmp`, addon);
