import { CLIENT_INFO, STATELESS_VERSION } from "./client.mjs";
import { start, within } from "./process.mjs";

/** The `_meta` that a stateless request carries in place of a handshake. */
export function statelessMeta(version = STATELESS_VERSION) {
  return {
    "io.modelcontextprotocol/protocolVersion": version,
    "io.modelcontextprotocol/clientCapabilities": {},
  };
}

/**
 * Starts the server and speaks to it line by line, for what no client library would send.
 * Takes `invocation`'s options; `handshake: false` leaves the opening to the test.
 */
export async function rawSession(t, { handshake = true, ...options } = {}) {
  const run = await start(t, options);
  const { stdin, stdout } = run.child;
  let lastId = 0;

  /** Every complete line so far. Throws if one is not JSON. */
  const frames = () => {
    const lines = run.stdout().split("\n").slice(0, -1);
    return lines.map((line) => JSON.parse(line));
  };

  function reply(id) {
    const arrived = new Promise((resolve, reject) => {
      const look = () => {
        const frame = frames().find((frame) => frame.id === id);
        if (frame === undefined) return;
        stdout.off("data", look);
        resolve(frame);
      };
      stdout.on("data", look);
      look();
      run.exited.then(({ code, signal }) => {
        reject(new Error(`exit ${code ?? signal} before the reply to ${id}: ${run.stderr()}`));
      });
    });
    return within(arrived, `the reply to ${id}`);
  }

  /** Writes one line, a string or bytes, exactly as given. */
  function writeLine(line) {
    stdin.write(line);
    stdin.write("\n");
  }

  function notify(method, params) {
    writeLine(JSON.stringify({ jsonrpc: "2.0", method, params }));
  }

  /** Sends a request and returns its id, without waiting. */
  function send(method, params) {
    lastId += 1;
    writeLine(JSON.stringify({ jsonrpc: "2.0", id: lastId, method, params }));
    return lastId;
  }

  const request = (method, params) => reply(send(method, params));

  async function initialize(protocolVersion = "2025-11-25") {
    const params = { protocolVersion, capabilities: {}, clientInfo: CLIENT_INFO };
    const frame = await request("initialize", params);
    notify("notifications/initialized");
    return frame;
  }

  async function call(name, args) {
    const { result, error } = await request("tools/call", { name, arguments: args });
    if (error) throw new Error(`protocol error: ${JSON.stringify(error)}`);
    return result;
  }

  /** Ends the input and waits for the exit status. */
  function close() {
    stdin.end();
    return within(run.exited, "the server to exit");
  }

  if (handshake) await initialize();
  return {
    ...run,
    frames,
    reply,
    writeLine,
    notify,
    send,
    request,
    initialize,
    call,
    search: (args = {}) => call("search_opportunities", args),
    fetch: (id) => call("fetch_opportunity", { id }),
    close,
  };
}
