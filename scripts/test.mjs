// Runs the test files directly in one folder. Node 20 has no globs, and nor has every shell.
import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";

const folder = process.argv[2] ?? "__test__";
const files = readdirSync(folder)
  .filter((name) => name.endsWith(".test.mjs"))
  .map((name) => join(folder, name));

// Many tests wait out a real deadline, so more files run at once than there are cores.
const options = ["--test", "--test-concurrency=3", "--test-reporter=spec"];
process.exitCode =
  spawnSync(process.execPath, [...options, ...files], { stdio: "inherit" }).status ?? 1;
