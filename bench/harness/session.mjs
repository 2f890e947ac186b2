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
  #tools;

  /** @param {Command} command */
  constructor({ command, args, env, cwd }) {
    this.#tools = env.RFPHUB_API_KEY ? 3 : 2;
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
    if (result.tools.length !== this.#tools)
      throw new Error(`${result.tools.length} tools are listed.`);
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

  /** @param {object} document */
  preview(document) {
    return this.#submit({ document }, "pending");
  }

  /**
   * @param {object} document
   * @param {string} approvalId
   */
  commit(document, approvalId) {
    return this.#submit({ document, approvalId }, "submitted");
  }

  async close() {
    this.#child.stdin.end();
    await this.#closed;
  }

  /**
   * @param {object} args
   * @param {string} expected
   */
  async #submit(args, expected) {
    const reply = await this.#call("submit_opportunity", args);
    const { status } = reply.result;
    if (status !== expected) throw new Error(`A submission is "${status}", not "${expected}".`);
    return reply;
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
      const input = JSON.stringify(args).slice(0, 300);
      throw new Error(`${name} failed on ${input}: ${result.content[0]?.text}`);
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
