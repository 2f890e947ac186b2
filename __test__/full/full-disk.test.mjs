// A limit on file size stands in for a full disk: it needs no privileges, and can be lifted.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { makeDocument } from "../hub/index.mjs";
import { startIssuer, startServe } from "../remote/index.mjs";
import {
  AUDIT_LOG,
  answer,
  answeredFrom,
  approve,
  cacheFiles,
  failed,
  idsOn,
  launcher,
  openHub,
  openSubmitter,
  PREVIEWS,
  plantApproval,
  posts,
  RECORD,
  review,
  rounds,
  serveCatalog,
  spent,
  succeeded,
} from "../support/index.mjs";

const REMEDY = /free space.*--state-dir/;

/** No file of this process can grow past `bytes` until the returned function is called. */
function fillDisk({ child }, bytes = 0) {
  const limit = (size) => execFileSync("prlimit", [`--pid=${child.pid}`, `--fsize=${size}:`]);
  limit(bytes);
  return () => limit("unlimited");
}

const litter = ({ stateDir }) =>
  readdirSync(stateDir, { recursive: true }).filter((name) => /\.tmp$|counters\.lock/.test(name));

describe("a full disk", { skip: process.platform !== "linux" }, () => {
  test("denies a read, and keeps the counters", async (t) => {
    const { mcp } = await serveCatalog(t);
    succeeded(await mcp.fetch(RECORD.id));
    const free = fillDisk(mcp, 10);

    assert.match(failed(await mcp.fetch(RECORD.id), "policy_denied"), REMEDY);

    assert.deepEqual(litter(mcp), []);
    free();
    succeeded(await mcp.fetch(RECORD.id));
    assert.equal(spent(mcp, "read"), 2);
  });

  test("leaves no part of a preview", async (t) => {
    const desk = await openSubmitter(t);
    const document = makeDocument({ description: "Words. ".repeat(1000) });
    const free = fillDisk(desk, 4096);

    assert.match(failed(await desk.preview(document), "policy_denied"), REMEDY);

    assert.deepEqual([...idsOn(desk, PREVIEWS), ...litter(desk)], []);
    free();
    succeeded(await desk.preview(document));
  });

  test("under approve keeps the preview, so that the remedy works", async (t) => {
    const desk = await openSubmitter(t);
    const { approvalId } = succeeded(await desk.preview());
    const program = ["prlimit", "--fsize=0", process.execPath, launcher];

    const { code, output } = await answer(await review(t, desk, approvalId, { program }));

    assert.notEqual(code, 0);
    assert.match(output, REMEDY);
    failed(await desk.commit(approvalId), "confirmation_required");
    assert.deepEqual(litter(desk), []);
    assert.equal((await approve(t, desk, approvalId)).code, 0);
  });

  test("before a commit sends nothing, and the approval is then good once", async (t) => {
    const desk = await openSubmitter(t);
    const id = plantApproval(desk);
    const free = fillDisk(desk);

    assert.match(failed(await desk.commit(id), "policy_denied"), /Nothing was sent/);

    free();
    succeeded(await desk.commit(id));
    failed(await desk.commit(id), "confirmation_invalid");
    assert.equal(posts(desk.hub).length, 1);
  });

  test("after the claim does not hide the Hub's answer", async (t) => {
    const desk = await openSubmitter(t);
    const id = plantApproval(desk);
    let free;
    const fillThenServe = (_request, _response, serve) => {
      free = fillDisk(desk);
      serve();
    };
    desk.hub.inject(fillThenServe, { match: "POST" });

    succeeded(await desk.commit(id));

    free();
    failed(await desk.commit(id), "confirmation_invalid");
  });

  test("in the middle of an audit line does not spoil the next", async (t) => {
    const { mcp, stateDir } = await serveCatalog(t);
    const log = join(stateDir, AUDIT_LOG);
    for (let call = 0; call < 3; call++) await mcp.fetch(RECORD.id);
    const free = fillDisk(mcp, statSync(log).size + 20);
    succeeded(await mcp.fetch(RECORD.id));
    free();

    await mcp.search();

    const last = readFileSync(log, "utf8").trimEnd().split("\n").at(-1);
    assert.equal(JSON.parse(last).tool, "search_opportunities");
  });

  test("under a new catalog does not bring back the old one", async (t) => {
    const { hub, mcp, stateDir, another } = await serveCatalog(t, { exportMaxAge: 0 });
    await mcp.search();
    const free = fillDisk(mcp, 8192);
    hub.setRecords(rounds(3));

    for (const server of [mcp, mcp, await another()]) {
      assert.equal(answeredFrom("catalog", await server.search()).total, 3);
    }

    free();
    assert.equal(answeredFrom("catalog", await mcp.search()).total, 3);
    assert.equal(cacheFiles(stateDir, ".sqlite").length, 1);
  });

  test("under the ledger withholds results, charges nothing, and needs no restart", async (t) => {
    const [hub, issuer] = [await openHub(t), await startIssuer(t)];
    const server = await startServe(t, { hub, issuer });
    const token = await issuer.token(server.audience);
    const call = (name, args) => server.call(name, args, { token });
    succeeded(await call("search", {}));
    const free = fillDisk(server);

    failed(await call("search", {}), "unavailable");

    free();
    succeeded(await call("search", {}));
    const { data } = succeeded(await call("fetch", { id: "rfphub://account/credits" }));
    assert.equal(data.monthly.used, 2);
  });
});
