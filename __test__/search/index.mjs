// For suites that ask many questions of one set of records.

import { after } from "node:test";
import { makeRecord } from "../hub/index.mjs";
import { openHub, rawSession, succeeded } from "../support/index.mjs";

export { Random } from "../../bench/data/random.mjs";
export { daysFromNow, fixed, organization, rolling } from "../hub/samples/parts.mjs";

// A state directory allows 60 reads a minute.
const READS_PER_SERVER = 60;
const LARGEST_PAGE = 25;
const NAMESPACE = "t:";

/** A record whose id is `name` in a namespace that `namesOf` removes again. */
export function listing(name, members = {}) {
  return makeRecord({ id: NAMESPACE + name, description: "Details follow.", ...members });
}

export const namesOf = ({ items }) => items.map(({ id }) => id.replace(NAMESPACE, ""));

export const gapOf = ({ gaps }, code) => gaps.find((gap) => gap.code === code);

export const paying = (fundingInfo) => ({ fundingInfo });

export function hackathon(details = {}) {
  return { fundingType: "hackathon", fundingDetails: { fundingType: "hackathon", ...details } };
}

/** Searches of `records`. Call it in a suite or at the top of a file, which then owns the servers. */
export function catalogOf(records) {
  const hooks = [];
  const scope = { after: (hook) => hooks.push(hook) };
  after(() => Promise.all(hooks.map((hook) => hook())));
  let hub;
  let session;
  let reads = 0;

  async function call(args) {
    hub ??= await openHub(scope, { records });
    if (reads++ % READS_PER_SERVER === 0) session = await rawSession(scope, { hub });
    return session.search(args);
  }

  const search = async (args) => succeeded(await call(args));

  /** The first page's result, with the items of every page. */
  async function everyPage({ limit = LARGEST_PAGE, ...args }) {
    const first = await search({ ...args, limit });
    for (let page = 2; page <= first.totalPages; page++) {
      first.items.push(...(await search({ ...args, limit, page })).items);
    }
    return first;
  }

  const ordered = async (args) => namesOf(await everyPage(args));
  const found = async (args) => (await ordered(args)).sort();
  return { call, search, everyPage, ordered, found };
}
