// From a request to its route. Not modelled: PUT, and a record's audit, duplicates and
// verification, none of which the product calls.

import { answer, json, notFound } from "./reply.mjs";
import { me, myOpportunities, myOpportunity, publishers } from "./routes/account.mjs";
import { detail, followLink, schema } from "./routes/detail.mjs";
import { exportAll, stats } from "./routes/export.mjs";
import { list } from "./routes/list.mjs";
import { submit } from "./routes/submit.mjs";

const MAX_PARAMETER_LENGTH = 100;

// The first match wins: an empty id gives the list, and the id "schema" the schema.
const ROUTES = [
  ["GET", /^\/v1\/opportunities\/?$/, list],
  ["GET", /^\/v1\/opportunities\/schema$/, schema],
  ["GET", /^\/v1\/opportunities\/([^/]+)$/, detail],
  ["GET", /^\/v1\/export\/opportunities\.json$/, exportAll],
  ["GET", /^\/v1\/stats$/, stats],
  ["GET", /^\/v1\/publishers$/, publishers],
  ["GET", /^\/v1\/r\/([^/]+)\/(apply|source)$/, followLink],
  ["GET", /^\/v1\/me$/, me],
  ["GET", /^\/v1\/me\/opportunities\/?$/, myOpportunities],
  ["GET", /^\/v1\/me\/opportunities\/([^/]+)$/, myOpportunity],
  ["POST", /^\/v1\/opportunities\/?$/, submit],
];

export function route(request, hub) {
  const { method, path } = request;
  for (const [routeMethod, pattern, handle] of ROUTES) {
    const match = routeMethod === method && pattern.exec(path);
    if (!match) continue;

    const parameters = decodeAll(match.slice(1));
    if (!parameters) {
      return routerError(400, "FST_ERR_BAD_URL", `'${path}' is not a valid url component`);
    }
    if (parameters.some(({ length }) => length > MAX_PARAMETER_LENGTH)) {
      const message = `'${path}' is exceeding the max param length`;
      return routerError(414, "FST_ERR_MAX_PARAM_LENGTH", message);
    }
    return answer(() => handle(request, hub, ...parameters));
  }
  return notFound(`route ${method} ${request.url} not found`).reply;
}

function decodeAll(segments) {
  try {
    return segments.map(decodeURIComponent);
  } catch {
    return undefined;
  }
}

/** These come from the Hub's web framework, so `error` is a phrase and not a code. */
function routerError(statusCode, code, message) {
  const body = { error: "Bad Request", code, message, statusCode };
  return json(statusCode, body, { "content-type": "application/json" });
}
