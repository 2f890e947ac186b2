// Usage: npm run fuzz -- [--seconds N] [TARGET...]
//
// Runs cargo-fuzz on the targets of `src/fuzzing`, starting from `fuzz/seeds.json`.
import { spawnSync } from "node:child_process";
import { copyFileSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { read, root } from "./lib/project.mjs";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { seconds: { type: "string", default: "600" } },
});
/** @type {Record<string, string[]>} */
const seeds = JSON.parse(read("fuzz/seeds.json"));

/**
 * @param {string} folder
 * @param {string} name
 * @param {string} content
 */
function write(folder, name, content) {
  mkdirSync(join(root, "fuzz", folder), { recursive: true });
  writeFileSync(join(root, "fuzz", folder, name), content);
}

// The addon's manifest cannot list `rlib` itself: cargo would then release it without LTO.
const library = read("Cargo.toml")
  .replace('crate-type = ["cdylib"]', 'path = "../../src/lib.rs"')
  .replace("[dev-dependencies]", "[target.'cfg(all())'.dependencies]")
  .replace(/\[profile[\s\S]*/, "");
write("library", "Cargo.toml", library);
copyFileSync(join(root, "Cargo.lock"), join(root, "fuzz/Cargo.lock"));

for (const target of positionals.length > 0 ? positionals : Object.keys(seeds)) {
  for (const [number, seed] of seeds[target].entries()) {
    write(`corpus/${target}`, `seed-${number}`, seed);
  }
  const limits = [`-max_total_time=${values.seconds}`, "-timeout=10", "-print_final_stats=1"];
  // The parsers are safe Rust, and without a sanitizer the stable compiler will do.
  const args = ["fuzz", "run", "--sanitizer", "none", target, "--", ...limits];
  if (spawnSync("cargo", args, { cwd: root, stdio: "inherit" }).status !== 0) process.exitCode = 1;
}
