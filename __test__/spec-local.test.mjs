// Promises of the local server that span its parts, and the Hub's traps for a client.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { chmodSync, mkdirSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, test } from "node:test";
import { faults, makeDocument, makeRecord } from "./hub/index.mjs";
import {
  APPROVALS,
  AUDIT_LOG,
  approvalIdOf,
  approve,
  bindingOf,
  COUNTERS,
  DOCUMENT,
  failed,
  failFetch,
  fileOf,
  KEY,
  makeCertificates,
  modeOf,
  openDesk,
  openSubmitter,
  POSIX_ONLY,
  PREVIEWS,
  PROXIED_HOST,
  plantApproval,
  plantPreview,
  posts,
  RECORD,
  REDACTED,
  runCli,
  scratchDir,
  serve,
  serveDesk,
  startProxy,
  submitDirectly,
  succeeded,
  textOf,
  WINDOW_MS,
} from "./support/index.mjs";

const warningCodes = (result) =>
  succeeded(result).preview.validatorWarnings.map((warning) => warning.split(":")[0]);

test("an id ignores the default port, and differs for another", async (t) => {
  const { caFile, tls } = await makeCertificates(t);
  const desk = await openDesk(t, { tls });
  const env = { HTTPS_PROXY: (await startProxy(t, desk.hub)).url, NODE_EXTRA_CA_CERTS: caFile };
  const origin = `https://${PROXIED_HOST}`;

  for (const [given, bound] of [
    [`${origin}:443`, origin],
    [`${origin}:444`, `${origin}:444`],
  ]) {
    const server = await serveDesk(t, { ...desk, origin: given, env });
    const { approvalId } = succeeded(await server.preview());
    assert.equal(approvalId, approvalIdOf(bindingOf({ ...desk, origin: bound })), given);
  }
});

test("a commit asks for a new preview after a revocation, or a preview's expiry", async (t) => {
  const desk = await openSubmitter(t);
  const { approvalId } = succeeded(await desk.preview());
  await approve(t, desk, approvalId);
  assert.equal((await runCli(["revoke", approvalId], desk)).code, 0);

  const revoked = await desk.commit(approvalId);
  const expired = await desk.commit(plantPreview(desk, { ageMs: WINDOW_MS }));

  for (const result of [revoked, expired]) {
    assert.match(failed(result, "confirmation_required"), /Nothing was sent.*without approvalId/);
  }
  assert.deepEqual(posts(desk.hub), []);
});

describe("the state directory", () => {
  test("is the only one that pending reads, wherever the flag stands", async (t) => {
    const desk = await openSubmitter(t);
    const { approvalId } = succeeded(await desk.preview());
    const pendingIn = async (dir) =>
      (await runCli(["pending", "--state-dir", dir], { stateDir: null })).stdout;

    assert.ok((await pendingIn(desk.stateDir)).includes(approvalId));
    assert.match(await pendingIn(scratchDir(t)), /^Nothing is waiting/);
  });

  test("holds no lock or temporary file between calls", async (t) => {
    const desk = await openSubmitter(t);

    succeeded(await desk.fetch(RECORD.id));
    succeeded(await desk.commit(plantApproval(desk)));

    assert.deepEqual(readdirSync(desk.stateDir).sort(), [APPROVALS, AUDIT_LOG, COUNTERS]);
  });

  test("has a subdirectory made private before a preview goes there", POSIX_ONLY, async (t) => {
    const desk = await openSubmitter(t);
    const shelf = join(desk.stateDir, PREVIEWS);
    mkdirSync(shelf);
    chmodSync(shelf, 0o755);

    succeeded(await desk.preview());

    assert.equal(modeOf(shelf), 0o700);
  });
});

describe("a named pipe holds up no call", POSIX_ONLY, () => {
  function plantPipe(path) {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    execFileSync("mkfifo", ["-m", "600", path]);
  }

  test("as the audit log, it loses the line", async (t) => {
    const desk = await openSubmitter(t);
    plantPipe(join(desk.stateDir, AUDIT_LOG));
    succeeded(await desk.fetch(RECORD.id));
  });

  test("as the counters, it is refused", async (t) => {
    const desk = await openSubmitter(t);
    plantPipe(join(desk.stateDir, COUNTERS));
    failed(await desk.fetch(RECORD.id), "policy_denied");
  });

  test("as an approval, it is refused", async (t) => {
    const desk = await openSubmitter(t);
    const id = approvalIdOf(bindingOf(desk));
    plantPipe(fileOf(desk, APPROVALS, id));
    failed(await desk.commit(id), "policy_denied");
  });
});

test("a key that ends in a hyphen or an underscore is masked to its end", async (t) => {
  const { hub, mcp } = await serve(t);
  failFetch(hub, faults.reply(200, { ...RECORD, description: `${KEY}- and ${KEY}_` }));

  const { opportunity } = succeeded(await mcp.fetch(RECORD.id));

  assert.equal(opportunity.description, `${REDACTED} and ${REDACTED}`);
});

test("the fallback warns that the Hub's list can match a category by letter case", async (t) => {
  const { mcp } = await serve(t, { records: [makeRecord({ categories: ["DeFi"] })] });

  const { total, gaps } = succeeded(await mcp.search({ category: ["defi"] }));

  assert.equal(total, 0);
  assert.match(gaps.map(({ message }) => message).join(" "), /categor[^;]*case/i);
});

describe("what the Hub already has", () => {
  test("a repeat of a rejected listing is said to be neither written nor public", async (t) => {
    const desk = await openSubmitter(t);
    await submitDirectly(desk, DOCUMENT);
    desk.hub.review(DOCUMENT.id, "reject");

    const result = await desk.commit(plantApproval(desk));

    const { note, reviewStatus, isPubliclyVisible } = succeeded(result);
    assert.deepEqual([reviewStatus, isPubliclyVisible], ["rejected", false]);
    for (const text of [note, textOf(result)]) assert.match(text, /wrote nothing/);
  });

  test("another account's id in review is hidden, so only the commit is refused", async (t) => {
    const desk = await openSubmitter(t);
    await submitDirectly({ ...desk, key: desk.hub.addKey() }, DOCUMENT);

    assert.deepEqual(warningCodes(await desk.preview()), []);
    assert.match(failed(await desk.commit(plantApproval(desk)), "policy_denied"), /id_conflict/);
  });

  test("a colleague's submissions do not count towards this account's five", async (t) => {
    const account = { memberships: [{ slug: "example-org", verified: false }] };
    const desk = await openSubmitter(t, { account, later: true });
    const colleague = { ...desk, key: desk.hub.addKey(account) };
    for (let n = 0; n < 5; n++) {
      await submitDirectly(colleague, makeDocument({ id: `example-org:earlier-${n}` }));
    }

    const preview = await desk.preview();

    succeeded(await desk.commit(plantApproval(desk)));
    assert.deepEqual(warningCodes(preview), []);
  });

  test("submissions does not call a merged listing public, and names its successor", async (t) => {
    const desk = await openDesk(t, { later: true });
    await submitDirectly(desk, DOCUMENT);
    desk.hub.review(DOCUMENT.id, "approve");
    desk.hub.merge(DOCUMENT.id, RECORD.id);

    const { stdout } = await runCli(["submissions"], desk);

    assert.doesNotMatch(stdout, /; public/);
    assert.ok(stdout.includes(RECORD.id), stdout);
  });
});

test("a key revoked after its check is refused by the Hub, at the commit", async (t) => {
  const desk = await openSubmitter(t);
  succeeded(await desk.preview());
  desk.hub.revokeKey(desk.key);

  assert.deepEqual(warningCodes(await desk.preview()), ["lookup_failed"]);
  const text = failed(await desk.commit(plantApproval(desk)), "policy_denied");

  assert.match(text, /stored nothing.*approval is spent.*revoked/s);
});
