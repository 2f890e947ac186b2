import { query, words } from "./queries.mjs";
import { Random } from "./random.mjs";
import { FUNDING_TYPES, record } from "./records.mjs";
import { ECOSYSTEMS } from "./vocabulary.mjs";

/** @typedef {{ name: string, arguments: object }} Call */

/** @param {number} index */
const randomFor = (index) => new Random(-1 - index);

/**
 * One of the records that every catalog has.
 * @param {number} index
 */
export const known = (index) => record(index % 160);

/** @type {(operation: string, args: object) => Call} */
const search = (operation, args) => ({ name: "search", arguments: { operation, ...args } });

/** @type {(path: string) => Call} */
const read = (path) => ({ name: "fetch", arguments: { id: `rfphub://${path}` } });

/**
 * The nth query, in the remote tool's terms.
 * @param {number} index
 */
export function remoteSearch(index) {
  const { q, ...filters } = /** @type {{ q?: string }} */ (query(index));
  return search("opportunity.search", { query: q, filters });
}

/** @param {number} index */
export const remoteFetch = (index) => read(`opportunities/${known(index).id}`);

/** @type {(index: number) => Call} */
export const baselineSearch = (index) => ({
  name: "search_opportunities",
  arguments: query(index),
});

/** @type {(index: number) => Call} */
export const baselineFetch = (index) => ({
  name: "fetch_opportunity",
  arguments: { id: known(index).id },
});

/**
 * @param {string} subject
 * @param {number} index
 * @param {object} sort
 */
function contract(subject, index, sort) {
  const random = randomFor(index);
  const award = { amount: random.between(1, 100), currency: "USD", unit: "thousand" };
  const predicates = [
    { type: "funding_type", operator: "in", value: [random.zipf(FUNDING_TYPES)] },
    { type: "financial_metric", metric: "award", operator: "gte", value: award },
  ];
  const value = { predicates, requested_output: { sort: [{ ...sort, direction: "desc" }] } };
  return search(`${subject}.query`, { contract: { version: `${subject}_query.v1`, value } });
}

/**
 * The nth call of each remote operation that the baseline lacks.
 * @type {Record<string, (index: number) => Call>}
 */
export const OPERATIONS = {
  "`organization.search`": (n) => search("organization.search", { query: words(n) }),
  "`organization.resolve`": (n) =>
    search("organization.resolve", {
      query: known(n).operatingOrganizations[0].name,
      filters: { identifier_type: "name" },
    }),
  "`event.search`": (n) =>
    search("event.search", {
      filters: { to: `${30 + (n % 150)}d`, ecosystem: [randomFor(n).zipf(ECOSYSTEMS)] },
    }),
  "`opportunity.query`": (n) =>
    contract("opportunity", n, { type: "financial_metric", metric: "award" }),
  "`organization.query`": (n) => contract("organization", n, { type: "count", metric: "listings" }),
  "fetch an organization": (n) => read(`organizations/${known(n).operatingOrganizations[0].slug}`),
  "fetch usage": () => read("account/usage"),
  "fetch credits": () => read("account/credits"),
};
