// Views of the whole public set.

import { readQuery } from "../query.mjs";
import { conditional, JSON_TYPE, json } from "../reply.mjs";

export function exportAll(request, { catalog, exportMaxAge }) {
  // It knows no parameter, so a cache-busting one is a 400.
  readQuery(request.query, {});
  const { body, etag } = catalog.export;
  return conditional(request, body, {
    "content-type": JSON_TYPE,
    "cache-control": `public, max-age=${exportMaxAge}, must-revalidate`,
    etag,
  });
}

export function stats(_request, { catalog }) {
  const valuesOf = (member) => catalog.records.flatMap((record) => record?.[member] ?? []);
  const topEcosystems = [...tally(valuesOf("ecosystems"))]
    .map(([ecosystem, count]) => ({ ecosystem, count }))
    .sort((a, b) => b.count - a.count || (a.ecosystem < b.ecosystem ? -1 : 1))
    .slice(0, 10);
  return json(200, {
    total: catalog.rows.length,
    byFundingType: Object.fromEntries(tally(valuesOf("fundingType"))),
    byStatus: Object.fromEntries(tally(valuesOf("status"))),
    topEcosystems,
    lastUpdatedAt: valuesOf("updatedAt").sort().at(-1) ?? null,
  });
}

function tally(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return counts;
}
