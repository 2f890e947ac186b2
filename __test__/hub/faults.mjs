// Ways for a Hub, or something in front of it, to go wrong. Pass one to `hub.inject`.
//
// A fault is `(request, response, serve) => void` over Node's http objects, called once the
// request's body has been read. `serve()` runs the normal route and sends its reply;
// `serve(deliver)` hands the reply, `{status, headers, body}`, to `deliver` instead.

import { bytes, internalError, JSON_TYPE, send } from "./reply.mjs";

/** A fixed reply. A string or buffer is sent as it is, anything else as JSON. */
export function reply(status, body = "", headers = {}) {
  const isRaw = typeof body === "string" || Buffer.isBuffer(body);
  const content = Buffer.from(isRaw ? body : JSON.stringify(body));
  const overrides = Object.fromEntries(new Headers(headers));
  const fixed = bytes(status, content, { "content-type": JSON_TYPE, ...overrides });
  return (_request, response) => send(response, fixed);
}

/** What a captive portal or a proxy's error page looks like. */
export function html(status = 200) {
  const page = "<!doctype html><html><body><h1>Please sign in to the network</h1></body></html>";
  return reply(status, page, { "content-type": "text/html; charset=utf-8" });
}

/**
 * The normal reply, padded with spaces to `size` bytes so that size is all that is wrong with it.
 * When `chunked`, no Content-Length warns the client.
 */
export function oversize(size = 2 * 1024 * 1024, { chunked = false } = {}) {
  return (_request, response, serve) =>
    serve(({ status, headers: { "content-length": _, ...headers }, body }) => {
      const padded = Buffer.alloc(Math.max(size, body.length), " ");
      body.copy(padded);
      send(response, chunked ? { status, headers, body: padded } : bytes(status, padded, headers));
    });
}

/** Never answers, and never runs the route. */
export function stall() {
  return () => {};
}

/** Sends the normal headers and half the body, then nothing. */
export function stallBody() {
  return (_request, response, serve) =>
    serve(({ status, headers, body }) => {
      response.writeHead(status, headers).write(body.subarray(0, body.length >> 1));
    });
}

/** Sends the normal body a byte at a time, which defeats a timeout that only measures silence. */
export function drip(intervalMs = 100) {
  return (_request, response, serve) =>
    serve(({ status, headers, body }) => {
      response.writeHead(status, headers).flushHeaders();
      let sent = 0;
      const timer = setInterval(() => {
        if (response.destroyed) clearInterval(timer);
        else if (sent < body.length) response.write(body.subarray(sent, ++sent));
        else response.end();
      }, intervalMs).unref();
    });
}

/** Closes the connection without running the route. */
export function drop() {
  return (_request, response) => response.destroy();
}

/** Runs the route, so a write is stored, then closes the connection without a reply. */
export function dropAfterServing() {
  return (_request, response, serve) => serve(() => response.destroy());
}

export function redirect(location, status = 302) {
  const moved = bytes(status, Buffer.alloc(0), { location });
  return (_request, response) => send(response, moved);
}

/** A 429, with `retryAfter` (if given) as its Retry-After header. */
export function rateLimited(retryAfter) {
  const headers = retryAfter === undefined ? {} : { "retry-after": retryAfter };
  return reply(429, { error: "client_error", message: "Rate limit exceeded" }, headers);
}

export function serverError() {
  return (_request, response) => send(response, internalError().reply);
}

/** Runs the route late, even if the client has left by then, as a slow server would. */
export function delay(ms) {
  return (_request, _response, serve) => void setTimeout(serve, ms).unref();
}
