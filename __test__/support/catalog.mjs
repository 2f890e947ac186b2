// The export that a catalog is made from, and the files that it is kept in.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { makeRecord } from "../hub/records.mjs";
import { send } from "../hub/reply.mjs";
import { openHub, requestsTo } from "./hubs.mjs";
import { rawSession } from "./raw.mjs";
import { succeeded } from "./results.mjs";
import { writePrivate } from "./state.mjs";

export const EXPORT_PATH = "/v1/export/opportunities.json";

export const exportRequests = (hub) => requestsTo(hub, EXPORT_PATH);

/** Makes the next `times` requests for the export meet `fault`. */
export function failExport(hub, fault, times = 1) {
  hub.inject(fault, { match: `GET ${EXPORT_PATH}`, times });
}

/** A fault: the normal reply, with other headers. `undefined` removes one. */
export function withHeaders(changes) {
  return (_request, response, serve) =>
    serve((reply) => {
      const headers = Object.entries({ ...reply.headers, ...changes });
      const kept = headers.filter(([, value]) => value !== undefined);
      send(response, { ...reply, headers: Object.fromEntries(kept) });
    });
}

/** Holds back the next export until the returned function is called. */
export function holdExport(hub) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  failExport(hub, (_request, _response, serve) => released.then(() => serve()));
  return release;
}

export const rounds = (count) =>
  Array.from({ length: count }, (_, n) =>
    makeRecord({ id: `lantern:round-${n}`, title: `Lantern Round ${n}` }),
  );

/** An export that holds `opportunities`, whatever they are; `members` replace the usual ones. */
export const exportOf = (opportunities, members = {}) => ({
  specVersion: "1.0.0",
  license: "CC0-1.0",
  generatedAt: new Date().toISOString(),
  count: opportunities.length,
  opportunities,
  ...members,
});

/** A Hub made with `startHub`'s options, and a server that has not searched yet. */
export async function serveCatalog(t, options) {
  const hub = await openHub(t, options);
  const mcp = await rawSession(t, { hub });
  const { stateDir } = mcp;
  return { hub, mcp, stateDir, another: () => rawSession(t, { hub, stateDir }) };
}

/** Asserts that a search was answered from a source of this `kind`; returns its content. */
export function answeredFrom(kind, result) {
  const content = succeeded(result);
  assert.equal(content.source.kind, kind, JSON.stringify(content.gaps));
  return content;
}

/** The paths under `cache/` whose names end with `suffix`. */
export function cacheFiles(stateDir, suffix = "") {
  const names = readdirSync(join(stateDir, "cache")).filter((name) => name.endsWith(suffix));
  return names.map((name) => join(stateDir, "cache", name));
}

/** Redates the stored catalog, so that it seems `seconds` older to the next process. */
export function ageCatalog(stateDir, seconds) {
  const [stamp] = cacheFiles(stateDir, ".json");
  const earlier = (date) => new Date(Date.parse(date) - seconds * 1000).toISOString();
  // As text, because the stamp holds a number that JSON.parse would round.
  writePrivate(stamp, readFileSync(stamp, "utf8").replace(/\d{4}-\d\d-\d\dT[\d:.]+Z/g, earlier));
}
