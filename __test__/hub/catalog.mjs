// The public records. Nothing here validates them, so that tests can publish broken ones.

import { entityTag } from "./reply.mjs";

export class Catalog {
  /** `{record, nextDeadlineAt}`, oldest insertion first. */
  rows;
  #byId;
  #mergedInto = new Map();
  #export;
  #now;

  constructor(records, now) {
    this.#now = now;
    this.replace(records);
  }

  get records() {
    return this.rows.map(({ record }) => record);
  }

  get(id) {
    return this.#byId.get(id);
  }

  replace(records) {
    // Like the real Hub, work out the next deadline on writing and let it go stale.
    const now = this.#now();
    this.rows = records.map((record) => ({ record, nextDeadlineAt: nextDeadline(record, now) }));
    this.#byId = new Map(records.map((record) => [record?.id, record]));
    this.#export = undefined;
  }

  add(record) {
    this.replace([...this.records, record]);
  }

  remove(id) {
    this.replace(this.records.filter((record) => record?.id !== id));
  }

  /** Takes `oldId` out of the public set. Only a `later` Hub tells where it went. */
  merge(oldId, intoId) {
    this.remove(oldId);
    this.#mergedInto.set(oldId, intoId);
  }

  wasMerged(id) {
    return this.#mergedInto.has(id);
  }

  /** The public record that `id` was merged into, if any. */
  survivorOf(id) {
    return this.wasMerged(id) ? this.get(this.#mergedInto.get(id)) : undefined;
  }

  /** `{body, etag}`, built once per set of records: 16,000 of them take about a second. */
  get export() {
    this.#export ??= buildExport(this.records, this.#now());
    return this.#export;
  }
}

function nextDeadline(record, now) {
  const deadlines = Array.isArray(record?.deadlines) ? record.deadlines : [];
  const ahead = deadlines
    .filter((deadline) => deadline?.deadlineType === "fixed")
    .map(({ date }) => Date.parse(date))
    .filter((time) => time > now);
  return ahead.length > 0 ? Math.min(...ahead) : undefined;
}

function buildExport(records, now) {
  const opportunities = records.toSorted((a, b) => (a?.id < b?.id ? -1 : 1));
  const envelope = {
    specVersion: "1.0.0",
    license: "CC0-1.0",
    generatedAt: new Date(now).toISOString(),
    count: opportunities.length,
    opportunities,
  };
  const body = Buffer.from(`${JSON.stringify(envelope, null, 2)}\n`);
  // The tag skips the envelope, so that equal records keep it whenever they are exported.
  return { body, etag: `W/${entityTag(body.subarray(body.indexOf('"count"')))}` };
}
