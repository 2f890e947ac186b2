import assert from "node:assert/strict";
import { test } from "node:test";
import {
  daysFromNow,
  fixed,
  gapOf,
  hackathon,
  listing,
  namesIn,
  organization,
  remoteOf,
  rolling,
} from "./remote/listings.mjs";

const remote = await remoteOf([
  listing("jam", {
    title: "Cartography Jam",
    ecosystems: ["Tide"],
    operatingOrganizations: [organization("Emberjam")],
    deadlines: [
      fixed("event end", 14),
      fixed("registration", 10),
      fixed("event start", 12),
      fixed("submission", 13),
    ],
    ...hackathon({ online: true }),
  }),
  listing("soon", {
    status: "upcoming",
    opensAt: daysFromNow(5),
    deadlines: [fixed("application", 20)],
  }),
  listing("past", { deadlines: [fixed("application", -5)] }),
  listing("always", { deadlines: [rolling()] }),
  listing("withdrawn", {
    status: "closed",
    categories: ["Withdrawn"],
    deadlines: [fixed("application", 100)],
  }),
]);

const operation = "event.search";
const search = (filters, query) =>
  remote.search({ operation, query, filters: { to: "60d", ...filters } });

async function events(filters, query) {
  const page = await search(filters, query);
  return namesIn(page).map((name, at) => `${name} ${page.results[at].event.kind}`);
}

test("each date to come is a result, the earliest first", async () => {
  const { results, data } = await search();

  assert.deepEqual(
    results.map(({ event }) => event),
    [
      { kind: "opening", at: daysFromNow(5), label: null },
      { kind: "deadline", at: daysFromNow(10), label: "registration" },
      { kind: "event", at: daysFromNow(12), label: "event start" },
      { kind: "other", at: daysFromNow(13), label: "submission" },
      { kind: "event", at: daysFromNow(14), label: "event end" },
      { kind: "deadline", at: daysFromNow(20), label: "application" },
    ],
  );
  assert.equal(data.total, 6);
});

test("the window includes both ends, as instants or as whole days", async () => {
  const [from, to] = [daysFromNow(10), daysFromNow(12)];
  const day = to.slice(0, 10);

  assert.deepEqual(await events({ from, to }), ["jam deadline", "jam event"]);
  assert.deepEqual(await events({ from: day, to: day }), ["jam event"]);
  assert.deepEqual((await search({ from: day, to: day })).data, {
    from: `${day}T00:00:00.000Z`,
    to: `${day}T23:59:59.999Z`,
    total: 1,
  });
});

test("the window can lie in the past, and has no end by default", async () => {
  assert.deepEqual(await events({ from: "-7d", to: "yesterday" }), ["past deadline"]);
  assert.equal((await remote.search({ operation })).data.to, null);
});

test("kind picks among the dates", async () => {
  assert.deepEqual(await events({ kind: ["deadline", "opening"] }), [
    "soon opening",
    "jam deadline",
    "soon deadline",
  ]);
});

test("the words and the other filters pick among the listings", async () => {
  const kind = ["deadline"];
  for (const filter of [
    { fundingType: ["hackathon"] },
    { ecosystem: ["tide"] },
    { organization: "Emberjam" },
    { online: true },
  ]) {
    assert.deepEqual(await events({ kind, ...filter }), ["jam deadline"]);
  }
  assert.deepEqual(await events({ kind }, "cartography"), ["jam deadline"]);
});

test("listings that are open without a date are counted", async () => {
  assert.equal(gapOf(await search(), "no_deadline").count, 1);
});

test("a closed listing has no deadline to come", async () => {
  assert.deepEqual(await events({ category: ["Withdrawn"], to: "200d" }), []);
});

test("a window that cannot be read, or runs backwards, is refused", async () => {
  for (const [filters, path] of [
    [{ from: "soon" }, "from"],
    [{ from: "30d", to: "7d" }, "to"],
    [{ to: "yesterday" }, "to"],
    [{ kind: ["party"] }, "kind"],
  ]) {
    assert.match(await remote.refused({ operation, filters }), new RegExp(`/filters/${path}`));
  }
});
