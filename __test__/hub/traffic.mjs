// What arrived, who waits for it, and which fault it meets.

/** `match` is absent, a method and path prefix such as "GET /v1/me", or a predicate. */
function matcher(match = "") {
  if (typeof match === "function") return match;
  return ({ method, path }) => `${method} ${path}`.startsWith(match);
}

/** Calls back if the client leaves before the whole reply has been handed to the network. */
function onAbort(socket, response, callback) {
  let delivered = false;
  // Node emits "finish" after a failed write too.
  response.once("finish", () => {
    delivered = !socket.destroyed && !socket.errored;
  });
  response.once("close", () => {
    // A socket that a fault destroyed has seen neither an end nor an error.
    if (!delivered && (socket.readableEnded || socket.errored)) callback();
  });
}

export class Traffic {
  requests = [];
  #record;
  #injections = [];
  #waiters = new Set();
  #connectionIds = new WeakMap();
  #connections = 0;

  constructor({ record }) {
    this.#record = record;
  }

  /** Resolves once the body is in, or to nothing if the client left before that. */
  async receive(request, response) {
    const { method, url, headers, socket } = request;
    const [path] = url.split("?", 1);
    const received = {
      method,
      url,
      path,
      query: new URLSearchParams(url.slice(path.length)),
      headers,
      body: Buffer.alloc(0),
      connectionId: this.#connectionId(socket),
      aborted: false,
    };
    if (this.#record) this.requests.push(received);

    onAbort(socket, response, () => {
      received.aborted = true;
    });

    try {
      received.body = Buffer.concat(await request.toArray());
    } catch {
      return undefined;
    }
    this.#announce(received);
    return received;
  }

  /** Resolves to the first matching request that arrives from now on. */
  next(match) {
    return new Promise((resolve) => this.#waiters.add({ matches: matcher(match), resolve }));
  }

  /** Faults apply in the order of injection, one per request. */
  inject(fault, { match, times = 1 } = {}) {
    this.#injections.push({ fault, matches: matcher(match), times });
  }

  takeFault(request) {
    const injection = this.#injections.find(({ times, matches }) => times > 0 && matches(request));
    if (injection) injection.times -= 1;
    return injection?.fault;
  }

  #announce(request) {
    for (const waiter of this.#waiters) {
      if (!waiter.matches(request)) continue;
      this.#waiters.delete(waiter);
      waiter.resolve(request);
    }
  }

  #connectionId(socket) {
    if (!this.#connectionIds.has(socket)) this.#connectionIds.set(socket, ++this.#connections);
    return this.#connectionIds.get(socket);
  }
}
