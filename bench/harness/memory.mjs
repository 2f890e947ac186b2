import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { node } from "./commands.mjs";

/** @import { Scope } from "./support.mjs" */

// `node -e 0` is gone before it can be asked. This waits instead, without loading Node's streams.
const WAIT_FOR_INPUT = 'fs.writeSync(1, "ready"); fs.readSync(0, Buffer.alloc(1));';

/**
 * A figure of a running process's memory in MB, or NaN where there is no Linux to tell it.
 * @param {number | undefined} pid
 * @param {string} field
 */
function memory(pid, field) {
  if (process.platform !== "linux") return Number.NaN;
  const status = readFileSync(`/proc/${pid}/status`, "utf8");
  const kibibytes = status.match(new RegExp(`^${field}:\\s*(\\d+)`, "m"))?.[1];
  return (Number(kibibytes) * 1024) / 1e6;
}

/** @param {number | undefined} pid */
export const peakMemory = (pid) => memory(pid, "VmHWM");

/** @param {number | undefined} pid */
export const residentMemory = (pid) => memory(pid, "VmRSS");

/**
 * @param {Scope} scope
 * @param {string} origin
 */
export async function bareNodeMemory(scope, origin) {
  const { command, args, env } = await node(scope, origin, ["-e", WAIT_FOR_INPUT]);
  const child = spawn(command, args, { env });
  await once(child.stdout, "data");
  const peak = peakMemory(child.pid);
  child.stdin.end();
  await once(child, "close");
  return peak;
}
