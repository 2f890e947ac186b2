import { chmodSync, lstatSync, mkdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchDir } from "./cleanup.mjs";

export const COUNTERS = "policy-counters.json";
export const COUNTERS_LOCK = "policy-counters.lock";
export const AUDIT_LOG = "audit.log";

/** Test options for what Windows lacks: file modes, signals, and links for ordinary users. */
export const POSIX_ONLY = { skip: process.platform === "win32" };

export const modeOf = (path) => lstatSync(path).mode & 0o777;

/** Writes a file with exactly `mode`, whatever the umask. */
export function writePrivate(path, content, mode = 0o600) {
  writeFileSync(path, content);
  chmodSync(path, mode);
}

export const thisMinute = () => Math.floor(Date.now() / 60_000);
export const today = () => Math.floor(Date.now() / 86_400_000);

/** The content of a counter file, from the `[window, count]` of reads in each period. */
export function counters({ minute = [thisMinute(), 0], day = [today(), 0] } = {}) {
  const reads = ([window, count]) => ({ read: { window, count } });
  return { minute: reads(minute), day: reads(day) };
}

/** A state directory whose counter file holds `content`: text as it is, anything else as JSON. */
export function stateWithCounters(t, content) {
  const dir = scratchDir(t);
  const text = typeof content === "string" ? content : JSON.stringify(content);
  writePrivate(join(dir, COUNTERS), text);
  return dir;
}

export const readCounters = (dir) => JSON.parse(readFileSync(join(dir, COUNTERS), "utf8"));

export function readAudit(dir) {
  const lines = readFileSync(join(dir, AUDIT_LOG), "utf8").split("\n").slice(0, -1);
  return lines.map((line) => JSON.parse(line));
}

/** Takes a lock as another process would have done `ageSeconds` ago. */
export function plantLock(path, ageSeconds = 0) {
  mkdirSync(path, { mode: 0o700 });
  writePrivate(join(path, "owner"), String(process.pid));
  const taken = new Date(Date.now() - ageSeconds * 1000);
  utimesSync(path, taken, taken);
}

/** Runs `attempt`, again if it failed while the clock minute turned and so refilled the budget. */
export async function inOneMinute(attempt) {
  for (let triesLeft = 2; ; triesLeft--) {
    const minute = thisMinute();
    try {
      return await attempt();
    } catch (error) {
      if (thisMinute() === minute || triesLeft === 0) throw error;
    }
  }
}
