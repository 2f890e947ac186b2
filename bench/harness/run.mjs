import { spawnSync } from "node:child_process";

/**
 * Times a whole process with its output in a pipe, and fails unless it succeeds.
 * @param {import("./support.mjs").Command} command
 * @param {string} [proof] Text that it must print.
 */
export function untilExit({ command, args, env, cwd }, proof = "") {
  const start = performance.now();
  const { status, stdout, stderr } = spawnSync(command, args, { env, cwd, maxBuffer: 2 ** 30 });
  const ms = performance.now() - start;
  if (status !== 0 || !stdout.includes(proof)) {
    const output = `${stdout?.subarray(0, 2000)}${stderr}`;
    throw new Error(`${args.join(" ")} went wrong, with status ${status}.\n${output}`);
  }
  return { ms, stdout: String(stdout), stderr: String(stderr) };
}
