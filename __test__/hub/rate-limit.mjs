import { answer, Refusal } from "./reply.mjs";

const WINDOW_MS = 60_000;

/** A fixed window per caller, which opens with that caller's first request. */
export class RateLimit {
  #windows = new Map();
  #limit;
  #now;
  #code;

  constructor(limit, { now, later }) {
    this.#limit = limit;
    this.#now = now;
    this.#code = later ? "rate_limited" : "client_error";
  }

  /** Counts one request and runs it if it fits. Refusals count, and carry the headers too. */
  guard(caller, run) {
    const now = this.#now();
    const window = this.#windowOf(caller, now);
    window.used += 1;

    const reset = Math.ceil((window.endsAt - now) / 1000);
    const headers = {
      "x-ratelimit-limit": this.#limit,
      "x-ratelimit-remaining": Math.max(0, this.#limit - window.used),
      "x-ratelimit-reset": reset,
    };
    const reply = answer(() => {
      if (window.used <= this.#limit) return run();
      headers["retry-after"] = reset;
      const wait = reset === 60 ? "1 minute" : `${reset} seconds`;
      throw new Refusal(429, this.#code, `Rate limit exceeded, retry in ${wait}`);
    });
    return { ...reply, headers: { ...reply.headers, ...headers } };
  }

  #windowOf(caller, now) {
    const open = this.#windows.get(caller);
    if (open && now < open.endsAt) return open;
    const window = { used: 0, endsAt: now + WINDOW_MS };
    this.#windows.set(caller, window);
    return window;
  }
}
