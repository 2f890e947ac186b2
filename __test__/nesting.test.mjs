// JSON may be 127 levels deep in each text that is parsed. An envelope uses some of them.
import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { faults, makeDocument } from "./hub/index.mjs";
import { startServe } from "./remote/index.mjs";
import {
  answeredFrom,
  exportOf,
  failExport,
  failed,
  failFetch,
  openHub,
  openSubmitter,
  RECORD,
  rawSession,
  rounds,
  runCli,
  serveCatalog,
  succeeded,
} from "./support/index.mjs";

const DEEPEST = 127;

const nested = (depth) => JSON.parse(`${'{"a":'.repeat(depth)}0${"}".repeat(depth)}`);
/** `base`, made `depth` levels deep in all. */
const deepened = (base, depth) => ({ ...base, "@context": nested(depth - 1) });

test("a line on stdio may be 127 deep, and a deeper one is answered by its id", async (t) => {
  const session = await rawSession(t);

  assert.deepEqual((await session.request("ping", nested(DEEPEST - 1))).result, {});
  assert.equal((await session.request("ping", nested(DEEPEST))).error.code, -32700);
});

test("a request to serve may be 127 deep", async (t) => {
  const server = await startServe(t, { hub: await openHub(t) });
  const search = (depth) => server.post("search", { filters: nested(depth - 3) });

  failed((await (await search(DEEPEST)).json()).result, "invalid_arguments");
  assert.equal((await search(DEEPEST + 1)).status, 400);
});

test("validate refuses a file 128 deep as unusable", async () => {
  const validate = (depth) =>
    runCli(["validate", "-"], { input: JSON.stringify(deepened(makeDocument(), depth)) });

  assert.notEqual((await validate(DEEPEST)).code, 2);
  assert.equal((await validate(DEEPEST + 1)).code, 2);
});

describe("a document that previews can be approved", () => {
  const forms = [
    ["as an object", DEEPEST - 3, (document) => document],
    ["as JSON text", DEEPEST - 1, JSON.stringify],
    ["as JSON text", DEEPEST, JSON.stringify],
  ];
  for (const [form, depth, encode] of forms) {
    test(`${depth} deep, ${form}`, async (t) => {
      const desk = await openSubmitter(t);
      const document = deepened(makeDocument(), depth);

      const result = await desk.preview(encode(document));

      if (result.isError) failed(result, "invalid_input");
      else assert.ok((await runCli(["pending"], desk)).stdout.includes(document.title));
    });
  }
});

describe("a record", () => {
  test("127 deep is fetched on stdio, and a deeper one is exec_failed", async (t) => {
    const { hub, mcp } = await serveCatalog(t);
    failFetch(hub, faults.reply(200, deepened(RECORD, DEEPEST)));
    failFetch(hub, faults.reply(200, deepened(RECORD, DEEPEST + 1)));

    succeeded(await mcp.fetch(RECORD.id));
    failed(await mcp.fetch(RECORD.id), "exec_failed");
  });

  for (const depth of [DEEPEST - 4, DEEPEST]) {
    test(`${depth} deep is fetched whole through serve`, async (t) => {
      const record = deepened(RECORD, depth);
      const server = await startServe(t, { hub: await openHub(t, { records: [record] }) });

      const result = await server.call("fetch", { id: `rfphub://opportunities/${RECORD.id}` });

      assert.deepEqual(succeeded(result).data.opportunity["@context"], record["@context"]);
    });
  }

  test("127 deep is indexed, and a deeper one is skipped and counted", async (t) => {
    const { hub, mcp } = await serveCatalog(t);
    const [deep, deeper, ...others] = rounds(20);
    const records = [deepened(deep, DEEPEST), deepened(deeper, DEEPEST + 1), ...others];
    failExport(hub, faults.reply(200, exportOf(records)));

    const { items, gaps } = answeredFrom("catalog", await mcp.search({ limit: 25 }));

    assert.deepEqual([items.length, gaps[0].code, gaps[0].count], [19, "unreadable_records", 1]);
  });
});

test("JSON inside the member that the parser reserves gets round no limit", async () => {
  for (const start of ["$", "\\u0024"]) {
    const input = `{"@context": {"${start}serde_json::private::RawValue" : "[0]"}}`;

    const { code, stdout } = await runCli(["validate", "-"], { input });

    assert.equal(code, 2);
    assert.match(stdout, /name the parser reserves/);
  }
});
