// Checks the workflows, and the licence and source of every crate.
import { execFileSync } from "node:child_process";
import { root } from "./lib/project.mjs";
import { environmentWith } from "./lib/tools.mjs";

const env = environmentWith("linters", "actionlint", "cargo-deny");
for (const line of ["actionlint", "cargo deny --locked check licenses sources"]) {
  const [command, ...args] = line.split(" ");
  execFileSync(command, args, { cwd: root, env, stdio: "inherit" });
}
