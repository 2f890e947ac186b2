// Builds the addon and puts it where index.js loads it. `--debug` builds faster, to run slower.
import { copyFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { compile, hasCargo } from "./lib/cargo.mjs";
import { root } from "./lib/project.mjs";

const { values } = parseArgs({ options: { debug: { type: "boolean" } } });
if (!hasCargo()) {
  console.error("Building from source needs Rust (https://rustup.rs), and cargo is not on PATH.");
  process.exit(1);
}
const library = compile(["build", "--profile", values.debug ? "dev" : "release"]);

// Renamed into place, because overwriting a mapped library crashes the servers that run it.
const addon = join(root, "rfphub-mcp.node");
copyFileSync(library, `${addon}.tmp`);
renameSync(`${addon}.tmp`, addon);
