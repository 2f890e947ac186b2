// Everything that is reached by putting an id in a path.

import {
  bytes,
  conditional,
  entityTag,
  internalError,
  json,
  notFound,
  Refusal,
} from "../reply.mjs";

export function detail(_request, { catalog, later }, id) {
  if (id.includes("\0")) throw internalError();
  const record = catalog.get(id);
  if (record) return json(200, record);

  const survivor = later && catalog.survivorOf(id);
  if (!survivor) throw notFound(`opportunity '${id}' not found`);
  throw new Refusal(404, "opportunity_merged", `opportunity '${id}' was merged`, {
    mergedInto: { id: survivor.id, title: survivor.title },
  });
}

export function schema(request, { standard }) {
  const body = Buffer.from(JSON.stringify(standard.schema));
  return conditional(request, body, {
    "content-type": "application/schema+json",
    "cache-control": "public, max-age=3600, must-revalidate",
    etag: entityTag(body),
  });
}

/** Neither link falls back on the other. */
export function followLink(_request, { catalog, limits }, id, kind) {
  return limits.redirect.guard(kind, () => {
    const link = catalog.get(id)?.[kind === "apply" ? "applicationUrl" : "website"];
    if (!/^https?:/i.test(link) || !URL.canParse(link)) {
      throw notFound(`no ${kind} link for ${JSON.stringify(id)}.`);
    }
    return bytes(302, Buffer.alloc(0), { location: new URL(link).href });
  });
}
