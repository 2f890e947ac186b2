import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { makeDocument, makeRecord, sampleRecords } from "./hub/index.mjs";
import {
  ageCatalog,
  answeredFrom,
  exportOf,
  exportRequests,
  holdExport,
  openDesk,
  openSubmitter,
  scratchDir,
  serveDesk,
  splitFences,
  succeeded,
  textOf,
  within,
} from "./support/index.mjs";

const LISTED = makeRecord({
  id: "heron:wallet-safety",
  title: "Heron Wallet Safety Grants",
  operatingOrganizations: [{ name: "Heron Guild", slug: "heron" }],
  applicationUrl: "https://heron.example/apply",
});
const OURS = makeRecord({ id: "example-org:kelp", title: "Kelp Forest Indexer Fellowship" });
const records = [...sampleRecords(), LISTED, OURS];
const REPEAT = makeDocument({ title: LISTED.title });

const named = (result) => succeeded(result).preview.likelyDuplicates?.map(({ id }) => id);

describe("with a catalog at hand, a preview", { concurrency: 3 }, () => {
  const { applicationUrl } = LISTED;
  const cases = [
    ["the same title", { title: LISTED.title }, [LISTED.id]],
    ["other case and punctuation", { title: 'HERON: "wallet-safety" grant!' }, [LISTED.id]],
    ["its operator's similar title", { title: "Kelp Forest Indexer Fund 2" }, [OURS.id]],
    ["the same link, retitled", { title: "Wallet Safety Fund", applicationUrl }, [LISTED.id]],
    [
      "the same link, in other words",
      { title: "Ayudas para carteras", applicationUrl },
      [LISTED.id],
    ],
    ["a shared word", { title: "Marmot Wallet Hackathon" }, []],
    ["a shared operator", { title: "Marmot Translation Sprint" }, []],
    ["a title without words", { title: "🏮 ***" }, []],
  ];
  for (const [name, overrides, expected] of cases) {
    test(`names ${expected.length} for ${name}`, async (t) => {
      const server = await openSubmitter(t, { records });
      await server.search();

      const result = await server.preview(makeDocument(overrides));

      assert.deepEqual(named(result), expected);
      const { inside, outside } = splitFences(textOf(result));
      for (const id of expected) assert.ok(inside.includes(id) && !outside.includes(id));
      assert.equal(succeeded(result).status, "pending");
    });
  }

  test("names five at most", async (t) => {
    const copies = Array.from({ length: 30 }, (_, n) => ({ ...LISTED, id: `heron:copy-${n}` }));
    const server = await openSubmitter(t, { records: copies });
    await server.search();

    assert.equal(named(await server.preview(REPEAT)).length, 5);
  });

  test("uses the one that another process stored", async (t) => {
    const desk = await openDesk(t, { records });
    await (await serveDesk(t, desk)).search();

    assert.deepEqual(named(await (await serveDesk(t, desk)).preview(REPEAT)), [LISTED.id]);
    assert.equal(exportRequests(desk.hub).length, 1);
  });

  test("uses a snapshot that a search has read", async (t) => {
    const file = join(scratchDir(t), "export.json");
    writeFileSync(file, JSON.stringify(exportOf(records)));
    const server = await serveDesk(t, { ...(await openDesk(t)), args: ["--snapshot", file] });
    await server.search();

    assert.deepEqual(named(await server.preview(REPEAT)), [LISTED.id]);
  });
});

describe("a preview names none, and does not wait,", { concurrency: 3 }, () => {
  test("before any search", async (t) => {
    const server = await openSubmitter(t, { records });

    assert.equal(named(await server.preview(REPEAT)), undefined);
    assert.deepEqual(exportRequests(server.hub), []);
  });

  test("beside a stale catalog", async (t) => {
    const desk = await openDesk(t, { records });
    await (await serveDesk(t, desk)).search();
    ageCatalog(desk.stateDir, 301);

    assert.equal(named(await (await serveDesk(t, desk)).preview(REPEAT)), undefined);
    assert.equal(exportRequests(desk.hub).length, 1);
  });

  test("during a download", async (t) => {
    const server = await openSubmitter(t, { records });
    const release = holdExport(server.hub);
    const search = server.search();
    await server.hub.nextRequest();

    assert.equal(named(await within(server.preview(REPEAT), "the preview", 4000)), undefined);

    release();
    answeredFrom("catalog", await search);
  });
});

test("a preview's text tells finding no duplicates from not looking", async (t) => {
  const server = await openSubmitter(t, { records });

  const unchecked = await server.preview();
  await server.search();
  const checked = await server.preview();

  assert.deepEqual([named(unchecked), named(checked)], [undefined, []]);
  assert.notEqual(textOf(unchecked), textOf(checked));
});
