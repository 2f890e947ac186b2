import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { faults } from "./hub/index.mjs";
import {
  APPROVALS,
  failed,
  idsOn,
  openHub,
  openSubmitter,
  PREVIEWS,
  plantApproval,
  RECORD,
  succeeded,
} from "./support/index.mjs";

const isScopeCheck = ({ path }) => path === "/v1/me";
const profile = (members) =>
  faults.reply(200, { credentialKind: "api_key", scopes: ["read", "write"], ...members });

test("a good key is checked once, however many calls wait for it", async (t) => {
  const desk = await openSubmitter(t);

  (await Promise.all([desk.preview(), desk.preview()])).forEach(succeeded);
  succeeded(await desk.commit(plantApproval(desk)));

  const checks = desk.hub.requests.filter(isScopeCheck);
  assert.deepEqual(
    checks.map(({ headers }) => headers.authorization),
    [`Bearer ${desk.key}`],
  );
});

describe("a key is denied until exit, and its approval kept, when the Hub says", () => {
  const verdicts = [
    ["read only", profile({ scopes: ["read"] }), /write/],
    ["write and publish", profile({ scopes: ["read", "write", "publish"] }), /publish/],
    ["publish alone", profile({ scopes: ["read", "publish"] }), /publish/],
    ["scopes that are no list", profile({ scopes: "write" }), /write/],
    ["a sign-in token", profile({ credentialKind: "session" }), /not an API key/],
    ["401", faults.reply(401, { error: "unauthorized", message: "Revoked" }), /revoked/],
    ["403", faults.reply(403, { error: "forbidden", message: "No" }), /RFPHUB_API_KEY/],
  ];
  for (const [name, fault, reason] of verdicts) {
    test(name, async (t) => {
      const desk = await openSubmitter(t);
      desk.hub.inject(fault, { match: isScopeCheck });
      const id = plantApproval(desk);

      for (const result of [await desk.preview(), await desk.commit(id)]) {
        const text = failed(result, "policy_denied");
        assert.match(text, reason);
        assert.match(text, /nothing was sent/i);
      }

      assert.equal(desk.hub.requests.length, 1);
      assert.deepEqual([idsOn(desk, PREVIEWS), idsOn(desk, APPROVALS)], [[], [id]]);
      succeeded(await desk.fetch(RECORD.id));
    });
  }
});

test("a check that gets no verdict fails the call, and is made again", async (t) => {
  const desk = await openSubmitter(t);
  const elsewhere = await openHub(t);
  const silences = [
    faults.serverError(),
    faults.drop(),
    faults.html(),
    faults.html(403),
    faults.rateLimited("0"),
    faults.reply(204),
    faults.reply(404, { error: "not_found", message: "No such route" }),
    faults.redirect(`${elsewhere.origin}/v1/me`),
  ];
  for (const fault of silences) {
    desk.hub.inject(fault, { match: isScopeCheck });
    assert.match(failed(await desk.preview(), "exec_failed"), /nothing was sent/i);
  }

  succeeded(await desk.preview());
  assert.deepEqual(elsewhere.requests, []);
});
