// An npm registry on loopback, and a machine that knows no other.
import { execFile, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { symlinkSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { root } from "../../scripts/lib/project.mjs";
import { tool } from "../../scripts/lib/tools.mjs";
import { defer, scratchDir, within } from "../support/index.mjs";

export const run = promisify(execFile);

/** Starts an empty verdaccio with no upstream, and returns its address. */
export async function startRegistry(t) {
  const directory = scratchDir(t);
  const config = {
    storage: join(directory, "storage"),
    configPath: join(directory, "config.yaml"),
    max_body_size: "50mb",
    packages: { "**": { access: "$all", publish: "$all" } },
    web: { enable: false },
    log: { type: "stdout", level: "fatal" },
  };
  // Its command cannot be told to pick a free port.
  const serve = `require("verdaccio").runServer(${JSON.stringify(config)}).then((server) =>
    server.listen(0, "127.0.0.1", () => process.send(server.address().port)))`;
  const child = spawn(process.execPath, ["--eval", serve], {
    cwd: join(tool("verdaccio"), "../lib"),
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  const exited = once(child, "exit");
  defer(t, () => child.kill() && exited);
  const [port] = await within(once(child, "message"), "verdaccio to listen");
  return `http://127.0.0.1:${port}/`;
}

/** The environment of a user with `node` and a shell, an empty npm cache, and scripts disabled. */
export function userEnvironment(t, registry, node = "node-lts") {
  const [home, shells] = [scratchDir(t), scratchDir(t)];
  for (const shell of ["sh", "bash"]) {
    const path = execFileSync("sh", ["-c", `command -v ${shell}`], { encoding: "utf8" });
    symlinkSync(path.trim(), join(shells, shell));
  }
  return {
    HOME: home,
    PATH: [tool(node), shells].join(delimiter),
    npm_config_registry: registry,
    npm_config_ignore_scripts: "true",
    npm_config_audit: "false",
    npm_config_update_notifier: "false",
  };
}

/** Runs the release's own publishing step on the tarballs in `directory`. */
export function publish(t, registry, directory) {
  const env = userEnvironment(t, registry);
  // npm wants a token, which this registry does not check.
  writeFileSync(join(env.HOME, ".npmrc"), `${registry.slice("http:".length)}:_authToken=none\n`);
  const args = [join(root, "scripts/publish.mjs"), directory, "--registry", registry];
  return run("node", args, { env, cwd: env.HOME });
}
