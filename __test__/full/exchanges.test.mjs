// Replays requests recorded from the real Hub against the fake, so that the fake cannot drift.
// Each runs on a Hub of its own, first brought to the state that the real one was in.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { makeDocument, sampleRecords, startHub } from "../hub/index.mjs";
import { Standard } from "../hub/submission/standard.mjs";

const SHARED = new URL("../../../shared/", import.meta.url);
const readShared = (path) => JSON.parse(readFileSync(new URL(path, SHARED)));
const readAll = (folder) =>
  readdirSync(new URL(folder, SHARED)).map((file) => [file, readShared(folder + file)]);

const schema = readShared("standard/opportunity.schema.json");
const dataset = readShared("hub/export.json");
const exchanges = new Map(readAll("hub/exchanges/").map(([, found]) => [found.case, found]));

/** Routes that the product never calls. The fake must not pretend to know them. */
const NOT_MODELLED = ["meta-audit", "meta-duplicates", "meta-verification-404-never-checked"];

/** The recordings' accounts, in the order of their ids. */
const ACCOUNTS = {
  "<KEY:read>": { account: "read", scopes: ["read"] },
  "<KEY:read+write>": { account: "write", scopes: ["read", "write"] },
  "<KEY:read+write+publish>": { account: "publish", scopes: ["read", "write", "publish"] },
  "<KEY:stranger>": { account: "stranger", scopes: ["read", "write"] },
};
const OTHER_WRITER = { "<KEY:read+write>": { account: "other" } };
const VERIFIED_PUBLISHER = {
  "<KEY:read+write+publish>": {
    scopes: ["read", "write", "publish"],
    memberships: [{ slug: "example-org", name: "Example Org", verified: true }],
  },
};

const requestOf = (name) => exchanges.get(name).request;
const firstRound = requestOf("submit-201-pending");
const strangersRound = {
  ...firstRound,
  headers: { ...firstRound.headers, authorization: "Bearer <KEY:stranger>" },
};
const fivePending = [
  firstRound,
  requestOf("submit-201-warnings"),
  requestOf("submit-201-normalised-and-server-owned"),
  requestOf("submit-201-duplicate-suspected"),
  { ...firstRound, body: { ...firstRound.body, id: "example-org:fifth" } },
];

/** Where a recording needs more than a fresh Hub: its `options`, `keys` and `earlier` requests. */
const SETUPS = {
  "detail-404-own-pending": { earlier: [firstRound] },
  "export-304": { earlier: [requestOf("export-ok")] },
  "me-opportunities-list": { earlier: fivePending },
  "me-opportunity-404-not-mine": { earlier: [strangersRound] },
  "me-opportunity-one": { earlier: [firstRound] },
  publishers: { keys: VERIFIED_PUBLISHER },
  "schema-304": { earlier: [requestOf("schema-ok")] },
  "submit-200-identical-repeat": { earlier: [firstRound] },
  "submit-201-approved-verified-publisher": { keys: VERIFIED_PUBLISHER },
  "submit-201-duplicate-check-disabled": {
    keys: OTHER_WRITER,
    options: { duplicateCheck: "disabled" },
  },
  "submit-409-id-conflict": { earlier: [firstRound] },
  "submit-409-pending-limit": { earlier: fivePending },
  "submit-409-source-key-conflict": {
    keys: VERIFIED_PUBLISHER,
    earlier: [requestOf("submit-201-approved-verified-publisher")],
  },
  "submit-429": { earlier: Array(60).fill(requestOf("submit-400-invalid-body")) },
};

/** Bodies that were too large to record. */
const OMITTED_REQUESTS = {
  "submit-413-body-too-large": JSON.stringify(makeDocument()).padEnd(262_145),
};
const OMITTED_REPLIES = {
  "export-ok": { ...dataset, generatedAt: "<recording time>" },
  "schema-ok": schema,
};

/** The headers that a client acts on. One that the real Hub left out must be absent too. */
const HEADERS = {
  "cache-control": String,
  "content-encoding": String,
  "content-length": () => "<length>",
  "content-type": String,
  etag: (tag) => tag.replace(/"[^"]+"/, "<tag>"),
  location: String,
  "retry-after": String,
  "x-ratelimit-limit": String,
  "x-ratelimit-remaining": (left) => (left > 0 ? "<some>" : left),
  "x-ratelimit-reset": String,
};

/** A reply without what cannot repeat: the moment it was made, and a model's similarity score. */
function comparable({ status, headers, body }, recordedAt) {
  const steady = (name, value) => {
    if (name === "similarity") return typeof value;
    const isTimestamp = typeof value === "string" && /^\d{4}-.+\.\d{3}Z$/.test(value);
    const isRecent = isTimestamp && Math.abs(Date.parse(value) - recordedAt) < 600_000;
    return isRecent ? "<recording time>" : value;
  };
  const relevant = Object.entries(HEADERS).filter(([name]) => name in headers);
  return {
    status,
    headers: Object.fromEntries(relevant.map(([name, mask]) => [name, mask(headers[name])])),
    body: JSON.parse(JSON.stringify(body), steady),
  };
}

/** Sends recorded requests, with the keys and entity tags of this Hub in place of the real ones. */
function clientOf(hub, accounts) {
  const keys = Object.fromEntries(
    Object.entries(accounts).map(([placeholder, options]) => [placeholder, hub.addKey(options)]),
  );
  keys["<KEY:unknown>"] = hub.addKey();
  hub.revokeKey(keys["<KEY:unknown>"]);
  let etag;

  return async ({ method, path, headers: recorded, body }) => {
    const headers = { ...recorded };
    headers.authorization &&= headers.authorization.replace(/<.+>/, (found) => keys[found]);
    headers["if-none-match"] &&= etag;
    const response = await fetch(hub.origin + path, {
      method,
      headers,
      body: body === null || typeof body === "string" ? body : JSON.stringify(body),
      redirect: "manual",
    });
    etag = response.headers.get("etag");
    const text = await response.text();
    return {
      status: response.status,
      headers: Object.fromEntries(response.headers),
      body: text ? JSON.parse(text) : null,
    };
  };
}

async function replay(t, { case: name, request }, recordedAt) {
  const { options, keys, earlier = [] } = SETUPS[name] ?? {};
  const now = () => recordedAt;
  const hub = await startHub({ records: dataset.opportunities, schema, now, ...options });
  t.after(hub.close);

  const send = clientOf(hub, { ...ACCOUNTS, ...keys });
  for (const step of earlier) await send(step);
  return send({ ...request, body: OMITTED_REQUESTS[name] ?? request.body });
}

describe("the fake Hub answers as the real one did", () => {
  it("names only recordings that exist", () => {
    const named = [...NOT_MODELLED, ...Object.keys(SETUPS)];
    const missing = named.filter((name) => !exchanges.has(name));
    assert.deepEqual(missing, []);
  });

  for (const [name, exchange] of exchanges) {
    const { response } = exchange;
    const recordedAt = Date.parse(response.headers.date);

    if (NOT_MODELLED.includes(name)) {
      it(`${name} is not modelled`, async (t) => {
        const { body } = await replay(t, exchange, recordedAt);
        assert.match(body.message, /^route .+ not found$/);
      });
      continue;
    }
    it(name, async (t) => {
      const actual = await replay(t, exchange, recordedAt);
      const expected = { ...response, body: OMITTED_REPLIES[name] ?? response.body };
      assert.deepEqual(comparable(actual, recordedAt), comparable(expected, recordedAt));
    });
  }
});

describe("the fake Hub keeps to the Standard", () => {
  const standard = new Standard(schema, { later: false });

  it("serves and builds valid records", () => {
    const built = schema.properties.fundingType.enum.map((fundingType) =>
      makeDocument({ fundingType }),
    );
    for (const document of [...sampleRecords(), ...built]) {
      assert.deepEqual(standard.violations(document), [], document.id);
    }
  });

  it("accepts the conformance documents that pass, and no others", () => {
    for (const [file, document] of readAll("standard/pass/")) {
      assert.deepEqual(standard.violations(document), [], file);
    }
    for (const [file, document] of readAll("standard/fail/")) {
      assert.notDeepEqual(standard.violations(document), [], file);
    }
  });
});
