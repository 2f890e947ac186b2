import assert from "node:assert/strict";
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import {
  approvalIdOf,
  approve,
  bindingOf,
  CLIENTS,
  canonical,
  connect,
  DOCUMENT,
  failed,
  modeOf,
  openDesk,
  openSubmitter,
  POSIX_ONLY,
  plantApproval,
  posts,
  readAudit,
  SUBMIT,
  scratchDir,
  serveDesk,
  succeeded,
} from "./support/index.mjs";

for (const client of CLIENTS) {
  test(`the ${client} client previews, a person approves, and it commits once`, async (t) => {
    const desk = await openDesk(t);
    const mcp = await connect(t, { ...desk, client });

    const { approvalId } = succeeded(await mcp.call(SUBMIT, { document: DOCUMENT }));
    const commit = () => mcp.call(SUBMIT, { document: DOCUMENT, approvalId });
    assert.equal(approvalId, approvalIdOf(bindingOf(desk)), "whatever revision was negotiated");
    failed(await commit(), "confirmation_required");
    assert.equal((await approve(t, desk, approvalId)).code, 0);
    assert.deepEqual(posts(desk.hub), []);

    assert.equal(succeeded(await commit()).status, "submitted");
    failed(await commit(), "confirmation_invalid");

    assert.deepEqual(
      posts(desk.hub).map(({ body }) => String(body)),
      [canonical(DOCUMENT)],
    );
  });
}

test("a spent id can be previewed and approved again, and the Hub sees a repeat", async (t) => {
  const desk = await openSubmitter(t);
  const id = plantApproval(desk);
  succeeded(await desk.commit(id));

  assert.equal(succeeded(await desk.preview()).approvalId, id);
  failed(await desk.commit(id), "confirmation_required");
  await approve(t, desk, id);

  assert.match(succeeded(await desk.commit(id)).note, /already had/);
  assert.equal(desk.hub.submissions.length, 1);
});

test("the flow leaves private files, and audit lines without values", POSIX_ONLY, async (t) => {
  const desk = await openSubmitter(t, { stateDir: join(scratchDir(t), "new", "state") });

  await desk.call(SUBMIT, { document: DOCUMENT, force: true });
  const { approvalId } = succeeded(await desk.preview());
  await desk.commit(approvalId);
  await approve(t, desk, approvalId);
  await desk.commit(approvalId);
  await desk.close();

  const lines = readAudit(desk.stateDir);
  assert.deepEqual(
    lines.map(({ kind, status, inputSummary }) => `${kind} ${status} ${inputSummary.keys}`),
    [
      "attempt invalid_input document,force",
      "preview ok document",
      "preview confirmation_required approvalId,document",
      "commit ok approvalId,document",
    ],
  );
  assert.doesNotMatch(JSON.stringify(lines), new RegExp(`example|${approvalId}`, "i"));
  for (const name of ["", ...readdirSync(desk.stateDir, { recursive: true })]) {
    const path = join(desk.stateDir, name);
    assert.equal(modeOf(path), statSync(path).isDirectory() ? 0o700 : 0o600, name);
  }
});

describe("the tool", () => {
  test("does not exist without a key", async (t) => {
    const desk = await serveDesk(t, { ...(await openDesk(t)), key: undefined });

    const { result } = await desk.request("tools/list");

    assert.ok(!result.tools.some(({ name }) => name === SUBMIT));
    failed(await desk.preview(), "tool_not_found");
    assert.deepEqual(desk.hub.requests, []);
  });

  test("is listed within 3,000 tokens, touching neither disk nor network", async (t) => {
    const desk = await openSubmitter(t);

    const { result } = await desk.request("tools/list");

    const tokens = countTokens(JSON.stringify(result));
    t.diagnostic(`tools/list with a key: ${tokens} tokens`);
    assert.ok(tokens <= 3000, `${tokens} tokens`);
    const { inputSchema } = result.tools.find(({ name }) => name === SUBMIT);
    assert.deepEqual(Object.keys(inputSchema.properties), ["document", "approvalId"]);
    assert.deepEqual(inputSchema.properties.document.required.sort(), Object.keys(DOCUMENT).sort());
    assert.deepEqual([desk.hub.requests, readdirSync(desk.stateDir)], [[], []]);
  });

  test("refuses bad arguments before any request", async (t) => {
    const desk = await openSubmitter(t);
    const mistakes = [
      [{}, "document"],
      [{ document: [DOCUMENT] }, "/document"],
      [{ document: DOCUMENT, approved: true }, "approved"],
      [{ document: DOCUMENT, approvalId: "../policy-counters" }, "/approvalId"],
      [{ document: DOCUMENT, approvalId: "a".repeat(12) }, "/approvalId"],
    ];
    for (const [args, place] of mistakes) {
      const text = failed(await desk.call(SUBMIT, args), "invalid_input");
      assert.ok(text.includes(place), text);
      assert.match(text, /nothing was sent/i);
    }
    assert.deepEqual(desk.hub.requests, []);
  });

  test("reads a stringified document and an empty id as the client meant them", async (t) => {
    const desk = await openSubmitter(t);
    for (const approvalId of [null, ""]) {
      const result = await desk.call(SUBMIT, { document: JSON.stringify(DOCUMENT), approvalId });
      assert.equal(succeeded(result).approvalId, approvalIdOf(bindingOf(desk)));
    }
  });
});
