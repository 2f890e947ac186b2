// Query strings, read as the Hub reads them. A reader is `(values, name) => value`, where `values`
// holds every occurrence of the parameter, and `undefined` means no filter.

import { badRequest, internalError } from "./reply.mjs";

const DATE_TIME = /^\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d(:?\d\d)?)$/i;

const invalid = (name, rule) => badRequest(`querystring/${name} ${rule}`);

export function readQuery(query, readers) {
  const names = [...new Set(query.keys())];
  if (names.some((name) => !Object.hasOwn(readers, name))) {
    throw badRequest("querystring must NOT have additional properties");
  }
  return Object.fromEntries(names.map((name) => [name, readers[name](query.getAll(name), name)]));
}

function single(values, name, type) {
  if (values.length > 1) throw invalid(name, `must be ${type}`);
  return values[0];
}

function numeric(values, name, type) {
  const value = single(values, name, type);
  if (value === "" || Number.isNaN(Number(value))) throw invalid(name, `must be ${type}`);
  return Number(value);
}

export function text(values, name) {
  return single(values, name, "string").trim() || undefined;
}

export const oneOf = (allowed) => (values, name) => {
  const value = single(values, name, "string");
  if (!allowed.includes(value)) throw invalid(name, "must be equal to one of the allowed values");
  return value;
};

/** Splits after decoding, so no escape protects a comma. */
export function textList(values) {
  const items = values.flatMap((value) => value.split(",")).map((item) => item.trim());
  return items.some(Boolean) ? items.filter(Boolean) : undefined;
}

export const listOf = (allowed) => (values, name) => {
  const item = `\\s*(?:${allowed.join("|")})\\s*`;
  const pattern = `^(?:\\s*|${item}(?:,${item})*)$`;
  const index = values.findIndex((value) => !new RegExp(pattern).test(value));
  if (index >= 0) throw invalid(`${name}/${index}`, `must match pattern "${pattern}"`);
  return textList(values);
};

/** `Infinity` is accepted, and the filter silently dropped. */
export function amount(values, name) {
  const value = numeric(values, name, "number");
  return Number.isFinite(value) ? value : undefined;
}

/** An hour-only offset or a leap second is accepted, and the filter silently dropped. */
export function instant(values, name) {
  const value = single(values, name, "string");
  const repaired = value.replace(/:59:60/, ":59:59").replace(/[+-]\d\d$/, "$&:00");
  if (!DATE_TIME.test(value) || Number.isNaN(Date.parse(repaired)) || !dayExists(value)) {
    throw invalid(name, 'must match format "date-time"');
  }
  return repaired === value ? Date.parse(value) : undefined;
}

/** `Date.parse` alone would roll February 30 over into March. */
function dayExists(timestamp) {
  const day = timestamp.slice(0, 10);
  return new Date(day).toJSON()?.startsWith(day);
}

const countUpTo = (maximum) => (values, name) => {
  const value = numeric(values, name, "integer");
  if (!Number.isFinite(value)) return undefined;
  if (!Number.isInteger(value)) throw invalid(name, "must be integer");
  if (value < 1) throw invalid(name, "must be >= 1");
  if (value > maximum) throw invalid(name, `must be <= ${maximum}`);
  return value;
};

export const PAGING = { page: countUpTo(Infinity), limit: countUpTo(100) };

export function paginate(all, { page = 1, limit = 20 }, toItem) {
  const offset = (page - 1) * limit;
  // The real offset goes to the database as a 64-bit integer.
  if (offset >= 2 ** 63) throw internalError();
  const items = all.slice(offset, offset + limit).map(toItem);
  const totalPages = Math.max(1, Math.ceil(all.length / limit));
  return { items, page, limit, total: all.length, totalPages };
}
