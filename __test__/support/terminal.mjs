import assert from "node:assert/strict";
import { delimiter, dirname } from "node:path";
import { defer } from "./cleanup.mjs";
import { invocation, until, within } from "./process.mjs";

export const ENTER = "\r";
export const CONTROL_C = "\x03";
export const CONTROL_D = "\x04";

const SHELL_PROMPT = "ready> ";

async function open(t, { command, args, env, cwd }, { columns = 80, rows = 24 }) {
  const { spawn } = await import("@lydell/node-pty");
  const name = env.TERM ?? "xterm-256color";
  const pty = spawn(command, args, { env, cwd, cols: columns, rows, name });
  let written = "";
  let status;
  pty.onData((chunk) => {
    written += chunk;
  });
  const ended = new Promise((resolve) => pty.onExit(resolve)).then(({ exitCode, signal }) => {
    status = { code: signal ? null : exitCode, signal: signal || null };
    return status;
  });
  defer(t, async () => {
    if (!status) pty.kill(process.platform === "win32" ? undefined : "SIGKILL");
    await ended;
  });

  /** All that was shown, echo and escape sequences included, with plain line feeds. */
  const output = () => written.replaceAll("\r\n", "\n");

  /** Waits for a string or a pattern, and fails at once if the command ends without it. */
  async function waitFor(expected) {
    const shown = () =>
      typeof expected === "string" ? output().includes(expected) : expected.test(output());
    await until(() => shown() || status, `${expected} in the terminal`, 30_000);
    assert.ok(shown(), `the command ended without showing ${expected}:\n${output()}`);
  }

  /** Waits for the end, and gives `{code, signal, output}`. */
  async function exit() {
    return { ...(await within(ended, "the terminal's command to exit")), output: output() };
  }

  return { output, waitFor, type: (keys) => pty.write(keys), exit };
}

/** Runs the command in a pseudo-terminal. Takes `invocation`'s options, `columns` and `rows`. */
export async function runInTerminal(t, args, options = {}) {
  return open(t, await invocation(t, { ...options, args }), options);
}

/**
 * Pastes `line` into the platform's shell, which ends with that line's status. The shell is
 * interactive, because only then does it expand `!`. Takes `runInTerminal`'s options.
 */
export async function pasteInTerminal(t, line, options = {}) {
  const { env, cwd } = await invocation(t, options);
  env.PATH = options.env?.PATH ?? `${dirname(process.execPath)}${delimiter}${env.PATH}`;
  if (process.platform === "win32") {
    const args = ["-NoProfile", "-Command", `${line}; exit $LASTEXITCODE`];
    return open(t, { command: "powershell.exe", args, env, cwd }, options);
  }
  env.PS1 = SHELL_PROMPT;
  const args = ["--norc", "--noprofile", "--noediting", "-i"];
  const terminal = await open(t, { command: "bash", args, env, cwd }, options);
  await terminal.waitFor(SHELL_PROMPT);
  terminal.type(`${line}; exit${ENTER}`);
  return terminal;
}
