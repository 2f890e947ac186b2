// Runs `approve`, which accepts an answer only from a terminal.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { stripVTControlCharacters } from "node:util";
import * as show from "./transcript.mjs";

/** @import { Command } from "../bench/harness/support.mjs" */

const PROMPT = 'Type "approve"';

export const hasPerson = process.stdin.isTTY && process.stdout.isTTY;

/**
 * Hands this terminal to the command, and returns whether the person approved.
 * @param {Command} approve
 */
export async function askPerson({ command, args, env, cwd }) {
  // Ctrl-C at the prompt declines, and the demo lives on to remove its state directory.
  const stayAlive = () => {};
  process.on("SIGINT", stayAlive);
  const [code] = await once(spawn(command, args, { env, cwd, stdio: "inherit" }), "exit");
  process.off("SIGINT", stayAlive);
  return code === 0;
}

/**
 * Answers through a pseudo-terminal, and shows what a person would have seen.
 * @param {Command} approve
 */
export async function playPerson({ command, args, env, cwd }) {
  const pty = await import("@lydell/node-pty");
  const terminal = pty.spawn(command, args, { env, cwd, cols: 200 });
  let screen = "";
  terminal.onData((text) => {
    const hadAsked = screen.includes(PROMPT);
    screen += text;
    // Whatever is typed before the prompt is discarded.
    if (!hadAsked && screen.includes(PROMPT)) terminal.write("approve\r");
  });
  const code = await new Promise((resolve) => terminal.onExit(({ exitCode }) => resolve(exitCode)));
  show.block(stripVTControlCharacters(screen).replaceAll("\r", "").trimEnd(), Infinity);
  if (code !== 0) throw new Error(`approve exited with ${code}.`);
  return true;
}
