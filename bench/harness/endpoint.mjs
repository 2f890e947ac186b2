// The two servers over HTTP, and single calls to them.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { remoteSearch } from "../data/operations.mjs";
import { MAX_WAITS } from "./catalog.mjs";
import { baselineOverHttp, ours, withArguments } from "./commands.mjs";
import { defer, startIssuer, until } from "./support.mjs";

/** @import { Call } from "../data/operations.mjs" */
/** @import { Command, Scope } from "./support.mjs" */

/**
 * @typedef {object} Endpoint
 * @property {string} url
 * @property {number | undefined} pid
 * @property {string[]} tokens One for each account; none for the baseline.
 */

const ACCOUNTS = 50;
const HIGH_LIMIT = 10_000_000;

const agent = new Agent({ keepAlive: true });

/**
 * Starts a server with its log going to a file, where no reader can slow it down.
 * @param {Scope} scope
 * @param {Command} command
 */
async function listen(scope, { command, args, env, cwd }) {
  const path = join(cwd, "server.log");
  const file = openSync(path, "w");
  const child = spawn(command, args, { env, cwd, stdio: ["ignore", "ignore", file] });
  closeSync(file);
  const exited = once(child, "exit");
  defer(scope, () => {
    child.kill("SIGKILL");
    return exited;
  });
  const log = () => readFileSync(path, "utf8");
  const announcement = () => /^.*"event":"listening".*\n/m.exec(log())?.[0];
  await until(() => announcement() || child.exitCode !== null, "a server to listen", 45_000);
  const line = announcement();
  if (!line) throw new Error(`The server did not start.\n${log()}`);
  return { url: String(JSON.parse(line).url), pid: child.pid };
}

/**
 * `serve` with its catalog ready, RS256 tokens, a SQLite ledger and limits that no run reaches.
 * @param {Scope} scope
 * @param {string} origin
 * @returns {Promise<Endpoint>}
 */
export async function ourEndpoint(scope, origin) {
  const issuer = await startIssuer(scope, { alg: "RS256" });
  const command = await ours(scope, origin);
  const policy = join(command.cwd, "policy.json");
  const defaults = { perMinute: HIGH_LIMIT, perDay: HIGH_LIMIT, monthlyCredits: HIGH_LIMIT };
  writeFileSync(policy, JSON.stringify({ defaults }));
  const args = ["serve", "--listen", "127.0.0.1:0", "--issuer", issuer.url, "--policy", policy];
  const server = await listen(scope, withArguments(command, args));
  const tokens = await Promise.all(
    Array.from({ length: ACCOUNTS }, (_, n) => issuer.token(server.url, { sub: `account-${n}` })),
  );
  const endpoint = { ...server, tokens };
  for (let wait = 0; wait < MAX_WAITS; wait++) {
    const { result } = await exchange(endpoint, remoteSearch(0), 0);
    if (result.meta.source.kind === "catalog") return endpoint;
  }
  throw new Error("The catalog never became ready.");
}

/**
 * @param {Scope} scope
 * @param {string} origin
 * @returns {Promise<Endpoint>}
 */
export async function baselineEndpoint(scope, origin) {
  return { ...(await listen(scope, await baselineOverHttp(scope, origin))), tokens: [] };
}

/**
 * The nth request: one `tools/call` with no handshake. The accounts take turns.
 * @param {Endpoint} endpoint
 * @param {Call} params
 * @param {number} index
 */
export function message({ tokens }, params, index) {
  return {
    method: "POST",
    headers: {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      "mcp-protocol-version": "2025-11-25",
      ...(tokens.length > 0 && { authorization: `Bearer ${tokens[index % tokens.length]}` }),
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: index, method: "tools/call", params }),
  };
}

/**
 * @param {Endpoint} endpoint
 * @param {Call} call
 * @param {number} index
 * @returns {Promise<import("./session.mjs").Reply>}
 */
async function exchange(endpoint, call, index) {
  const { body, ...head } = message(endpoint, call, index);
  const start = performance.now();
  const [response] = await once(request(endpoint.url, { ...head, agent }).end(body), "response");
  const bytes = await buffer(response);
  const ms = performance.now() - start;
  const result = response.statusCode === 200 && JSON.parse(String(bytes)).result;
  if (!result?.structuredContent || result.isError) {
    throw new Error(`${JSON.stringify(call)} failed with ${response.statusCode}: ${bytes}`);
  }
  return { ms, result: result.structuredContent };
}

/**
 * Times the nth call, and fails unless it was answered in full: not by the fallback, not with part
 * of a contract unapplied, and not with a funder unfound.
 * @param {Endpoint} endpoint
 * @param {(index: number) => Call} nth
 * @param {number} index
 */
export async function post(endpoint, nth, index) {
  const call = nth(index);
  const reply = await exchange(endpoint, call, index);
  const { meta, data } = reply.result;
  const fellBack = call.name === "search" && meta.source.kind !== "catalog";
  if (fellBack || ["partial", "not_found"].includes(data?.status)) {
    throw new Error(`${JSON.stringify(call)} gave ${JSON.stringify(reply.result)}`);
  }
  return reply;
}
