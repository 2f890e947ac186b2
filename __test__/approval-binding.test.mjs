import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { makeDocument } from "./hub/index.mjs";
import {
  APPROVALS,
  approvalIdOf,
  approve,
  bindingOf,
  DOCUMENT,
  failed,
  idsOn,
  openDesk,
  openSubmitter,
  PREVIEWS,
  plantApproval,
  plantPreview,
  posts,
  readFiled,
  scratchDir,
  serveDesk,
  succeeded,
  writeFiled,
} from "./support/index.mjs";

const PARTS = ["apiOrigin", "keyFingerprint", "operation", "protocolVersion", "document"];

describe("a mismatch names what changed, and nothing else", () => {
  const changes = {
    apiOrigin: { binding: { apiOrigin: "https://staging.hub.example" } },
    keyFingerprint: { binding: { keyFingerprint: "0badc0de" } },
    operation: { binding: { operation: "replace_opportunity" } },
    protocolVersion: { binding: { protocolVersion: "2025-11-25" } },
    document: { document: makeDocument({ title: `${DOCUMENT.title} ` }) },
  };
  for (const [part, options] of Object.entries(changes)) {
    test(part, async (t) => {
      const desk = await openSubmitter(t);
      for (const plant of [plantPreview, plantApproval]) {
        const text = failed(await desk.commit(plant(desk, options)), "confirmation_invalid");

        assert.deepEqual(
          PARTS.filter((name) => text.includes(name)),
          [part],
        );
        assert.match(text, /nothing was sent/i);
      }
      assert.deepEqual([posts(desk.hub), idsOn(desk, APPROVALS).length], [[], 1]);
    });
  }
});

test("an approval serves only the Hub and key that it was given for", async (t) => {
  const desk = await openDesk(t, { account: { account: "mira" } });
  const id = plantApproval(desk);
  const rotated = await serveDesk(t, { ...desk, key: desk.hub.addKey({ account: "mira" }) });
  const elsewhere = await openSubmitter(t, { stateDir: desk.stateDir });

  assert.match(failed(await rotated.commit(id), "confirmation_invalid"), /keyFingerprint/);
  assert.match(failed(await elsewhere.commit(id), "confirmation_invalid"), /apiOrigin/);

  assert.deepEqual([posts(desk.hub), posts(elsewhere.hub)], [[], []]);
  succeeded(await (await serveDesk(t, desk)).commit(id));
});

test("a made-up id is invalid, and the right one is still unapproved", async (t) => {
  const desk = await openSubmitter(t);
  failed(await desk.commit("0".repeat(64)), "confirmation_invalid");
  failed(await desk.commit(approvalIdOf(bindingOf(desk))), "confirmation_required");
});

// Seen through `approve`, which hashes a preview again and makes no request.
describe("0.1's vectors", { concurrency: true }, () => {
  const vectors = [
    [
      '{"b":[3,1,{"z":null,"a":true}],"a":"x","B":{}}',
      "1fa3defcc4605d5d6462abc99a15138f7181f3235933d9d2a1c21392bd524205",
      "febe2297c2c69b1f3c0de3467a7f06d98818e80bc960e36ca8397364fb9afb6d",
    ],
    [
      '{"\\uff5e":"助成金","😀":"𝄞","é":"a\\u000a\\u001f\\"\\\\\\/","z":"end"}',
      "309f075bb37cd1cb4426dc514acb0863dfbac1dda7fcbc5fcbf41dc65ceafbac",
      "4f0d89d1d6f69a72bf7f114d2834215862fb5bd13165289153f6037ff5d9ad9c",
    ],
    [
      '{"n":[1e21,1e20,1.0,-0,0.000001,1e-7,1.50E2,9007199254740993]}',
      "d05aa640191cd07c11572353b01be863ff2c6f06e426752a7cc9c6382b2106b6",
      "3a623f1e055723727a919f1c1f9d8ff706c9aa97741f074fcc34a20d8d1e7b6b",
    ],
  ];
  for (const [json, documentHash, id] of vectors) {
    test(id.slice(0, 12), async (t) => {
      const stateDir = scratchDir(t);
      const desk = { origin: "https://api.rfpsear.ch", key: "rfph_test0000_vectorkey", stateDir };
      assert.equal(plantPreview(desk, { document: JSON.parse(json) }), id);
      const record = { ...readFiled(desk, PREVIEWS, id), document: "AS WRITTEN" };
      writeFiled(desk, PREVIEWS, id, JSON.stringify(record).replace('"AS WRITTEN"', json));

      assert.equal((await approve(t, desk, id)).code, 0);

      assert.equal(readFiled(desk, APPROVALS, id).documentHash, documentHash);
    });
  }
});
