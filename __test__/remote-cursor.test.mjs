import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { faults } from "./hub/index.mjs";
import {
  codesOf,
  fixed,
  listing,
  namesIn,
  openRemote,
  organization,
  remoteOf,
} from "./remote/listings.mjs";
import { exportRequests, failExport, openHub, rounds } from "./support/index.mjs";

const remote = await remoteOf(
  Array.from({ length: 7 }, (_, n) =>
    listing(`round-${n}`, {
      title: "Cartography Round",
      operatingOrganizations: [{ ...organization(`Orchard ${n}`), name: "Orchard" }],
      deadlines: [fixed("application", 10 + (n % 2))],
    }),
  ),
);

/** Two replicas of one Hub, each with a state directory of its own. */
async function replicas(t, records) {
  const hub = await openHub(t, { records });
  return [hub, ...(await Promise.all([openRemote(t, hub), openRemote(t, hub)]))];
}

const cursorOf = async (server, args) => (await server.search(args)).meta.cursor;

test("pages of every operation add up to the whole, across replicas", async (t) => {
  const servers = [remote, await openRemote(t, remote.hub)];

  for (const args of [
    { query: "cartography" },
    { operation: "organization.search" },
    { operation: "organization.resolve", query: "Orchard", filters: { identifier_type: "name" } },
    { operation: "event.search" },
    ...["opportunity", "organization"].map((kind) => ({
      operation: `${kind}.query`,
      contract: { version: `${kind}_query.v1`, value: { predicates: [] } },
    })),
  ]) {
    const pages = [];
    for (const [turn, limit] of [2, 3, 2].entries()) {
      pages.push(
        await servers[turn % 2].search({ ...args, limit, cursor: pages.at(-1)?.meta.cursor }),
      );
    }

    assert.deepEqual(pages.flatMap(namesIn), await remote.ordered(args));
    assert.deepEqual(
      pages.map(({ meta }) => "cursor" in meta),
      [true, true, false],
    );
  }
});

test("other conditions are refused, and the order of keys is not a condition", async () => {
  const args = {
    query: "cartography",
    filters: { fundingType: ["grant"], availability: ["open"] },
    limit: 2,
  };
  const cursor = await cursorOf(remote, args);

  for (const change of [
    { query: "round" },
    { filters: {} },
    { operation: "organization.search" },
  ]) {
    assert.match(
      await remote.refused({ ...args, ...change, cursor }),
      /\/cursor: .*other conditions/,
    );
  }
  const filters = { availability: ["open"], fundingType: ["grant"] };
  await remote.search({ ...args, operation: "opportunity.search", filters, cursor });
});

test("a damaged cursor is refused", async () => {
  const cursor = await cursorOf(remote, { limit: 2 });

  for (const damaged of ["2", "not a cursor", cursor.slice(0, -4), `${cursor}AAAA`]) {
    assert.match(await remote.refused({ cursor: damaged }), /\/cursor: is not a cursor/);
  }
});

test("a replica that is behind revalidates, and then continues", async (t) => {
  const [hub, behind, ahead] = await replicas(t, rounds(3));
  await behind.search({});
  hub.setRecords(rounds(4));
  const cursor = await cursorOf(ahead, { limit: 2 });

  assert.deepEqual(await behind.ordered({ cursor }), ["round-2", "round-3"]);
  assert.equal(exportRequests(hub).length, 3);
});

test("a cursor of an older catalog is refused after one revalidation", async (t) => {
  const [hub, behind, ahead] = await replicas(t, rounds(3));
  const cursor = await cursorOf(behind, { limit: 2 });
  hub.setRecords(rounds(4));
  await ahead.search({});

  assert.match(await ahead.refused({ cursor }, "cursor_expired"), /without cursor/);
  assert.equal(exportRequests(hub).length, 3);
});

test("a deadline that passes between two pages moves no row", async (t) => {
  const hub = await openHub(t);
  const server = await openRemote(t, hub);
  const closesAt = Date.now() + 2000;
  const deadline = { ...fixed("application", 0), date: new Date(closesAt).toISOString() };
  hub.setRecords([listing("closing", { deadlines: [deadline] }), ...rounds(2)]);
  const first = await server.search({ limit: 1 });
  await sleep(closesAt - Date.now() + 20);

  const rest = await server.ordered({ cursor: first.meta.cursor });

  assert.deepEqual([...namesIn(first), ...rest].sort(), ["closing", "round-0", "round-1"]);
  assert.equal((await server.ordered({})).at(-1), "closing");
});

test("pages that began on the Hub's list stay there, and the reverse is refused", async (t) => {
  const [hub, degraded, healthy] = await replicas(t, rounds(4));
  failExport(hub, faults.reply(404));
  const first = await degraded.search({ limit: 2 });
  const { cursor } = first.meta;

  const second = await healthy.search({ limit: 2, cursor });

  assert.deepEqual(codesOf(second), ["catalog_unavailable"]);
  assert.deepEqual([...namesIn(first), ...namesIn(second)].sort(), [
    "round-0",
    "round-1",
    "round-2",
    "round-3",
  ]);
  assert.match(await healthy.refused({ limit: 3, cursor }), /\/limit: /);
  const ofCatalog = await cursorOf(healthy, { limit: 2 });
  assert.equal((await degraded.raw.search({ limit: 2, cursor: ofCatalog })).isError, true);
});
