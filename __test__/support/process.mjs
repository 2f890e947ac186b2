import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { defer, scratchDir } from "./cleanup.mjs";

export const launcher = fileURLToPath(new URL("../../bin/rfphub-mcp.js", import.meta.url));

/** Listens on a free loopback port until `t` ends, and returns the port. */
export async function listen(t, server) {
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket.on("error", () => {})));
  await once(server.listen(0, "127.0.0.1"), "listening");
  defer(t, () => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return server.address().port;
}

/** Stands in for the Hub where a test names none, so that no run falls back to the real one. */
async function deafOrigin(t) {
  const server = createServer((socket) => socket.destroy());
  return `http://127.0.0.1:${await listen(t, server)}`;
}

/**
 * How to start the command. Its environment is built from nothing, so the developer's key, home,
 * proxy and CA settings never reach it.
 *
 * - `hub` or `origin`: the value of `RFPHUB_API_BASE`.
 * - `key`: the value of `RFPHUB_API_KEY`.
 * - `env`: more variables; `undefined` removes one.
 * - `args`: more arguments, after `--state-dir`.
 * - `stateDir`: a scratch path that does not exist yet by default; `null` leaves the flag out.
 * - `cwd`: the scratch home by default.
 * - `program`: the words that start it; this Node and this clone's launcher by default.
 */
export async function invocation(t, options = {}) {
  const { hub, origin, key, env, args = [], stateDir, cwd } = options;
  const [command, ...leading] = options.program ?? [process.execPath, launcher];
  const home = scratchDir(t);
  const dir = stateDir === undefined ? join(home, "state") : stateDir;
  const variables = {
    PATH: process.env.PATH,
    SYSTEMROOT: process.env.SYSTEMROOT,
    HOME: home,
    USERPROFILE: home,
    RFPHUB_API_BASE: origin ?? hub?.origin ?? (await deafOrigin(t)),
    RFPHUB_API_KEY: key,
    ...env,
  };
  return {
    command,
    args: [...leading, ...(dir === null ? [] : ["--state-dir", dir]), ...args],
    env: Object.fromEntries(Object.entries(variables).filter(([, value]) => value !== undefined)),
    cwd: cwd ?? home,
    home,
    stateDir: dir,
  };
}

/** Returns a function that gives everything `stream` has produced so far. */
export function capture(stream) {
  let text = "";
  stream.setEncoding("utf8").on("data", (chunk) => {
    text += chunk;
  });
  return () => text;
}

/** Starts the command with `invocation`'s options, and kills it if it outlives `t`. */
export async function start(t, options) {
  const { command, args, env, cwd, home, stateDir } = await invocation(t, options);
  const child = spawn(command, args, { env, cwd });
  // A command that refuses its arguments exits without reading its input.
  child.stdin.on("error", () => {});
  const stdout = capture(child.stdout);
  const stderr = capture(child.stderr);
  const exited = once(child, "close").then(([code, signal]) => ({ code, signal }));
  defer(t, async () => {
    child.kill("SIGKILL");
    await exited;
  });
  return { child, stdout, stderr, exited, home, stateDir };
}

/** Runs the command to its end. Takes `invocation`'s options, and `input` for its stdin. */
export async function runCli(args, { input = "", ...options } = {}) {
  const hooks = [];
  try {
    const run = await start({ after: (hook) => hooks.push(hook) }, { ...options, args });
    run.child.stdin.end(input);
    const status = await within(run.exited, "the command to exit");
    return { ...status, stdout: run.stdout(), stderr: run.stderr() };
  } finally {
    for (const hook of hooks) await hook();
  }
}

const PATIENCE_MS = 45_000;

/** Awaits `promise`, turning a hang into a failure that says what was expected. */
export function within(promise, what, ms = PATIENCE_MS) {
  let timer;
  const timeout = new Promise((_, reject) => {
    timer = setTimeout(() => reject(new Error(`timed out waiting for ${what}`)), ms);
  });
  return Promise.race([promise, timeout]).finally(() => clearTimeout(timer));
}

/** Polls until `condition` holds, for effects that announce themselves in no other way. */
export async function until(condition, what, ms = 10_000) {
  const deadline = Date.now() + ms;
  while (!condition()) {
    if (Date.now() > deadline) throw new Error(`timed out waiting for ${what}`);
    await new Promise((resolve) => setTimeout(resolve, 10));
  }
}
