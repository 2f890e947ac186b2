// Promises of the remote server that span its tools, its accounts and the Hub.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { faults } from "./hub/index.mjs";
import { startIssuer, startServe } from "./remote/index.mjs";
import { codesOf, listing, namesIn, openRemote, remoteOf } from "./remote/listings.mjs";
import {
  failed,
  failFetch,
  inOneMinute,
  openHub,
  posts,
  RECORD,
  startListOnlyHub,
  succeeded,
} from "./support/index.mjs";

const uriOf = (id) => `rfphub://opportunities/${id}`;
const by = (name, slug) => ({ operatingOrganizations: [{ name, slug }] });
const contractOf = (kind) => ({
  operation: `${kind}.query`,
  contract: { version: `${kind}_query.v1`, value: { predicates: [] } },
});
const granting = (maxAward) => ({ fundingInfo: { currency: "USD", maxAward } });

const remote = await remoteOf([
  listing("maps", {
    sponsoringOrganizations: [{ name: "Wren Labs", slug: "wren-labs" }],
    ...by("Wren", "wren"),
    ...granting(60_000),
  }),
  listing("bees", { ...by("株式会社ミツバチ", "mitsubachi"), ...granting(90_000) }),
  listing("tiny", { eligibility: " ", ...by("7203", "7203"), ...granting(100) }),
  listing("forms", by("Schema", "schema")),
]);

describe("a name leads to a card, by way of the first result", () => {
  for (const [query, slug] of [
    ["Wren", "wren"],
    ["株式会社ミツバチ", "mitsubachi"],
    ["ミツバチ", "mitsubachi"],
    ["7203", "7203"],
    // Only among listings does the Hub give this word another meaning.
    ["Schema", "schema"],
  ]) {
    test(query, async () => {
      const { results } = await remote.search({ operation: "organization.search", query });

      const card = await remote.fetch(results[0].uri);

      assert.deepEqual([card.type, card.data.slug], ["organization.card", slug]);
      assert.ok(card.evidence.length > 0 && card.links.length > 0);
    });
  }
});

test("every link can be fetched, and is titled as its target is", async () => {
  const links = [{ uri: "rfphub://organizations/wren", title: "Wren" }];

  for (const { uri, title } of links) {
    const read = await remote.fetch(uri);
    assert.deepEqual([read.id, read.title], [uri, title]);
    links.push(...read.links.filter((link) => !links.some((seen) => seen.uri === link.uri)));
  }

  assert.equal(links.length, 3);
});

test("the manual's contract runs as printed", async () => {
  const manual = readFileSync(new URL("../docs/remote.md", import.meta.url), "utf8");

  const page = await remote.search(JSON.parse(/^```json\s(.*?)^```/ms.exec(manual)[1]));

  assert.deepEqual([namesIn(page), page.data.status], [["bees", "maps"], "complete"]);
});

test("a blank eligibility is unstated", async () => {
  assert.ok(codesOf(await remote.fetch(uriOf("t:tiny"))).includes("eligibility_unstated"));
});

test("a merged listing's error names a URI that fetch takes", async (t) => {
  const hub = await openHub(t, { records: [RECORD, listing("old")], later: true });
  hub.merge("t:old", RECORD.id);
  const { raw } = await openRemote(t, hub);

  const text = failed(await raw.fetch(uriOf("t:old")), "not_found");

  assert.ok(text.includes(uriOf(RECORD.id)), text);
});

describe("a refusal by the Hub is not blamed on the caller", () => {
  for (const status of [400, 401, 403]) {
    test(`${status} is exec_failed`, async () => {
      const refusal = faults.reply(status, { error: "refused", message: "No" });
      remote.hub.inject(refusal, { match: "GET /v1/opportunities/" });

      failed(await remote.raw.fetch(uriOf("t:maps")), "exec_failed");
    });
  }
});

test("what the Hub's list cannot take is refused by this tool's names", async (t) => {
  const { refused } = await openRemote(t, await startListOnlyHub(t));

  assert.match(await refused({ filters: { category: ["a,b"] } }), /- \/filters\/category\/0: /);
  assert.match(await refused({ query: "gr\0ant" }), /- \/query: /);
});

describe("with sign-in", () => {
  async function signedIn(t) {
    const [hub, issuer] = [await openHub(t), await startIssuer(t)];
    const key = hub.addKey();
    const server = await startServe(t, { hub, issuer, key });
    const token = await issuer.token(server.audience);
    return { hub, key, server, token, call: (name, args) => server.call(name, args, { token }) };
  }

  test("a Hub key is no token, and is not passed on", async (t) => {
    const { hub, key, server } = await signedIn(t);

    const response = await server.post("search", {}, { token: key });

    assert.equal(response.status, 401);
    assert.ok(!`${await response.text()}${server.stderr()}`.includes(key));
    assert.deepEqual(hub.requests, []);
  });

  test("nothing can be submitted, even when the server has a key", async (t) => {
    const { hub, server, token } = await signedIn(t);

    const response = await server.post("submit_opportunity", { document: RECORD }, { token });

    const { error, result } = await response.json();
    assert.ok(error || result.isError);
    assert.deepEqual(posts(hub), []);
  });

  test("the operation sets the charge, whichever tool runs it", (t) =>
    inOneMinute(async () => {
      const { hub, call } = await signedIn(t);
      const used = async () =>
        succeeded(await call("fetch", { id: "rfphub://account/credits" })).data.monthly.used;
      const resolving = { query: "nobody", filters: { identifier_type: "slug" } };

      for (const [tool, args, cost] of [
        ["search", { operation: "organization.search" }, 1],
        ["search", { operation: "organization.resolve", ...resolving }, 1],
        ["search", { operation: "event.search" }, 1],
        ["search", contractOf("opportunity"), 2],
        ["search", contractOf("organization"), 2],
        ["fetch", { id: uriOf(RECORD.id) }, 1],
        ["fetch", { id: "rfphub://organizations/example-org" }, 1],
      ]) {
        const before = await used();
        succeeded(await call(tool, args));
        assert.equal((await used()) - before, cost, JSON.stringify(args));
      }

      const before = await used();
      failFetch(hub, faults.rateLimited("0"), 2);
      failed(await call("fetch", { id: uriOf(RECORD.id) }), "rate_limited");
      assert.equal(await used(), before);
    }));
});
