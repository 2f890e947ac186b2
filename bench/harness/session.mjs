import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";

/** @import { Command } from "./support.mjs" */
/** @typedef {{ ms: number, result: any }} Reply */

/**
 * A line-level MCP client, one request at a time. A client library would add more time to each
 * call than the server under test takes.
 */
export class Session {
  #child;
  #closed;
  #lines;
  #lastId = 0;
  #stderr = "";

  /** @param {Command} command */
  constructor({ command, args, env, cwd }) {
    this.#child = spawn(command, args, { env, cwd });
    this.#closed = once(this.#child, "close");
    this.#lines = createInterface({ input: this.#child.stdout })[Symbol.asyncIterator]();
    // A server that has died is reported where its reply is awaited, with what it last said.
    this.#child.stdin.on("error", () => {});
    this.#child.stderr.on("data", (chunk) => {
      this.#stderr += chunk;
    });
  }

  get pid() {
    return this.#child.pid;
  }

  /** Opens the conversation as a real client does, up to the list of tools. */
  async open() {
    await this.#request("initialize", {
      protocolVersion: "2025-11-25",
      capabilities: {},
      clientInfo: { name: "bench", version: "1.0.0" },
    });
    this.#send({ method: "notifications/initialized" });
    const { result } = await this.#request("tools/list", {});
    if (result.tools.length !== 2) throw new Error(`${result.tools.length} tools are listed.`);
  }

  /** @param {object} args */
  search(args) {
    return this.#call("search_opportunities", args);
  }

  /** @param {string} id */
  async fetch(id) {
    const reply = await this.#call("fetch_opportunity", { id });
    if (reply.result.opportunity.id !== id) throw new Error(`Fetching ${id} gave another record.`);
    return reply;
  }

  async close() {
    this.#child.stdin.end();
    await this.#closed;
  }

  /**
   * Gives the structured result. A refusal is quick, so it must never pass for a timing.
   * @param {string} name
   * @param {object} args
   * @returns {Promise<Reply>}
   */
  async #call(name, args) {
    const { ms, result } = await this.#request("tools/call", { name, arguments: args });
    if (result.isError || !result.structuredContent) {
      throw new Error(`${name} failed on ${JSON.stringify(args)}: ${result.content[0]?.text}`);
    }
    return { ms, result: result.structuredContent };
  }

  /**
   * @param {string} method
   * @param {object} params
   * @returns {Promise<Reply>}
   */
  async #request(method, params) {
    const id = ++this.#lastId;
    const start = performance.now();
    this.#send({ id, method, params });
    for (;;) {
      const line = await this.#lines.next();
      // The clock stops before parsing, which is the client's work.
      const ms = performance.now() - start;
      if (line.done) throw new Error(`The server exited during ${method}.\n${this.#stderr}`);
      const frame = JSON.parse(line.value);
      if (frame.error) throw new Error(`${method} failed: ${frame.error.message}`);
      if (frame.id === id) return { ms, result: frame.result };
    }
  }

  /** @param {object} message */
  #send(message) {
    this.#child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }
}

/**
 * Starts a server, lets `use` talk to it once its tools are listed, and waits for it to exit.
 * @template T
 * @param {Command} command
 * @param {(session: Session) => T | Promise<T>} use
 */
export async function withSession(command, use) {
  const session = new Session(command);
  try {
    await session.open();
    return await use(session);
  } finally {
    await session.close();
  }
}
