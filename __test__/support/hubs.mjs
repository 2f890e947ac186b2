import { faults, startHub } from "../hub/index.mjs";
import { makeRecord } from "../hub/records.mjs";
import { defer } from "./cleanup.mjs";
import { connect } from "./client.mjs";

export const LIST_PATH = "/v1/opportunities";

/** A record that every Hub below serves, unless the test names its own. */
export const RECORD = makeRecord({
  id: "lantern:tooling-grants",
  title: "Lantern Tooling Grants",
  applicationUrl: "https://lantern.example/apply",
  website: "https://lantern.example/",
});

/** A fake Hub that closes when `t` ends. Takes `startHub`'s options. */
export async function openHub(t, options = {}) {
  const hub = await startHub({ records: [RECORD], ...options });
  defer(t, () => hub.close());
  return hub;
}

/** A Hub without an export, where the list endpoint is the only way to search. */
export async function startListOnlyHub(t, options) {
  const hub = await openHub(t, options);
  hub.inject(faults.reply(404, { error: "not_found", message: "No such route" }), {
    match: "GET /v1/export/opportunities.json",
    times: Number.POSITIVE_INFINITY,
  });
  return hub;
}

/** A list-only Hub with `records`, and a client of it made with `connect`'s options. */
export async function serve(t, { records = [RECORD], ...options } = {}) {
  const hub = await startListOnlyHub(t, { records });
  return { hub, mcp: await connect(t, { hub, ...options }) };
}

/** Like `serve`, but searches read a catalog, which follows `hub.setRecords` at once. */
export async function serveLive(t, { records = [RECORD], ...options } = {}) {
  const hub = await openHub(t, { records, exportMaxAge: 0 });
  return { hub, mcp: await connect(t, { hub, ...options }) };
}

export const recordPath = (id) => `${LIST_PATH}/${encodeURIComponent(id)}`;

/** The requests that the Hub has had for exactly `path`. */
export const requestsTo = (hub, path) => hub.requests.filter((r) => r.path === path);

/** The parameters of the latest list request. */
export const lastListQuery = (hub) => Object.fromEntries(requestsTo(hub, LIST_PATH).at(-1).query);

/** Makes the next `times` reads of `RECORD` meet `fault`. */
export function failFetch(hub, fault, times = 1) {
  hub.inject(fault, { match: ({ path }) => path === recordPath(RECORD.id), times });
}

/** Makes the next list request meet `fault`. */
export function failList(hub, fault) {
  hub.inject(fault, { match: ({ path }) => path === LIST_PATH, times: 1 });
}

/** A one-page list reply holding `items`, whatever they are. */
export const pageOf = (items) => ({
  items,
  page: 1,
  limit: 10,
  total: items.length,
  totalPages: 1,
});
