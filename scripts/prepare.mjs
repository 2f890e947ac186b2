// Builds the addon for an install from a git URL. npm also runs this for an install in the clone
// itself, which should not pay for a release build: there the clone is npm's own project.
import { realpathSync } from "node:fs";
import { root } from "./lib/project.mjs";

const project = process.env.npm_config_local_prefix;
if (!project || realpathSync(project) !== realpathSync(root)) await import("./build.mjs");
