import assert from "node:assert/strict";
import { test } from "node:test";
import { faults } from "./hub/index.mjs";
import { makeRecord, sampleRecords } from "./hub/records.mjs";
import {
  connect,
  failed,
  failFetch,
  openHub,
  RECORD,
  recordInText,
  recordPath,
  requestsTo,
  serve,
  splitFences,
  succeeded,
  textOf,
} from "./support/index.mjs";

test("every sample record comes back equal, in both forms", async (t) => {
  const records = sampleRecords();
  const { mcp } = await serve(t, { records });

  for (const record of records) {
    const result = await mcp.fetch(record.id);
    assert.deepEqual(succeeded(result).opportunity, record);
    assert.deepEqual(recordInText(textOf(result)), record);
  }
});

test("unknown members, unknown enum values, nulls and odd numbers pass unchanged", async (t) => {
  const record = {
    ...RECORD,
    status: "paused",
    website: null,
    deadlines: "soon",
    future: { empty: [{}, [], ""], numbers: [0.1 + 0.2, 1e21, 1e-7, 2 ** 53 - 1, -5] },
  };
  const { hub, mcp } = await serve(t);
  failFetch(hub, faults.reply(200, record));

  const result = await mcp.fetch(RECORD.id);

  assert.deepEqual(succeeded(result).opportunity, record);
  assert.deepEqual(recordInText(textOf(result)), record);
});

test("the links lead through the Hub, and none in the record is followed", async (t) => {
  const publisher = await openHub(t);
  const record = { ...RECORD, applicationUrl: publisher.origin, website: publisher.origin };
  const { hub, mcp } = await serve(t, { records: [record] });

  const result = await mcp.fetch(record.id);

  const base = `${hub.origin}/v1/r/lantern%3Atooling-grants`;
  const { links } = succeeded(result);
  assert.deepEqual(links, { apply: `${base}/apply`, source: `${base}/source` });
  for (const link of Object.values(links)) assert.ok(textOf(result).includes(link));
  assert.deepEqual(publisher.requests, []);
});

test("a link that the Hub would answer with 404 is left out", async (t) => {
  const record = { ...RECORD, applicationUrl: undefined, website: "https://lantern.example/" };
  const { mcp } = await serve(t, { records: [record] });

  const result = await mcp.fetch(record.id);

  assert.deepEqual(Object.keys(succeeded(result).links), ["source"]);
  assert.doesNotMatch(textOf(result), /\/v1\/r\/\S+\/apply/);
});

test("each fetch asks the Hub, so the record is current", async (t) => {
  const { hub, mcp } = await serve(t);
  succeeded(await mcp.fetch(RECORD.id));

  hub.setRecords([{ ...RECORD, status: "closed" }]);

  assert.equal(succeeded(await mcp.fetch(RECORD.id)).opportunity.status, "closed");
});

test("an id is one path segment, escaped as by encodeURIComponent", async (t) => {
  const ids = ["a:b/../../me", "a:b?x=1#y", "a:50% + more", "a:助成金", "a:(it's)~*!", "%2e%2e"];
  const records = [...ids, `a:${"x".repeat(98)}`].map((id) => ({ ...RECORD, id }));
  const { hub, mcp } = await serve(t, { records });

  for (const { id } of records) {
    const { opportunity, links } = succeeded(await mcp.fetch(id));
    assert.equal(opportunity.id, id);
    assert.equal(requestsTo(hub, recordPath(id)).length, 1, id);
    assert.equal(links.apply, `${hub.origin}/v1/r/${encodeURIComponent(id)}/apply`);
  }
});

test("an unknown id is invalid_input, and the error points to search", async (t) => {
  const { mcp } = await serve(t);

  for (const id of ["lantern:no-such-round", RECORD.id.toUpperCase()]) {
    assert.match(failed(await mcp.fetch(id), "invalid_input"), /search/);
  }
});

test("a merged id names the record that replaced it, as third-party text", async (t) => {
  const old = makeRecord({ id: "lantern:old-round" });
  const hub = await openHub(t, { records: [old, RECORD], later: true });
  const mcp = await connect(t, { hub });
  hub.merge(old.id, RECORD.id);

  const text = failed(await mcp.fetch(old.id), "invalid_input");

  const { inside, outside } = splitFences(text);
  assert.match(outside, /merged/);
  assert.ok(inside.includes(RECORD.id) && inside.includes(RECORD.title));
});
