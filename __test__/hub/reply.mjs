// Routes return replies as values, `{status, headers, body}`, so that a fault can deliver a true
// reply badly: late, in part, or not at all.

import { createHash } from "node:crypto";

export const JSON_TYPE = "application/json; charset=utf-8";

export function bytes(status, body, headers) {
  return { status, headers: { "content-length": body.length, ...headers }, body };
}

export function json(status, value, headers) {
  const body = Buffer.from(JSON.stringify(value));
  return bytes(status, body, { "content-type": JSON_TYPE, ...headers });
}

/** The body, or 304 if the request shows that the client has it. */
export function conditional(request, body, { "content-type": type, ...headers }) {
  const opaque = (tag) => tag.trim().replace(/^W\//, "");
  const held = request.headers["if-none-match"]?.split(",").map(opaque) ?? [];
  if (held.includes(opaque(headers.etag))) return { status: 304, headers, body: Buffer.alloc(0) };
  return bytes(200, body, { "content-type": type, ...headers });
}

export function entityTag(content) {
  return `"${createHash("sha256").update(content).digest("base64url").slice(0, 27)}"`;
}

export function send(response, { status, headers, body }) {
  response.writeHead(status, headers).end(body);
}

/** Thrown by a route to answer with the Hub's `{error, message}`. */
export class Refusal extends Error {
  constructor(status, error, message, members) {
    super(message);
    this.reply = json(status, { error, message, ...members });
  }
}

export const badRequest = (message) => new Refusal(400, "bad_request", message);
export const notFound = (message) => new Refusal(404, "not_found", message);
export const internalError = () => new Refusal(500, "internal_error", "internal server error");

/** Runs a route. Any error but a refusal is a bug in the fake, and fails the test that met it. */
export function answer(run) {
  try {
    return run();
  } catch (error) {
    if (error instanceof Refusal) return error.reply;
    throw error;
  }
}
