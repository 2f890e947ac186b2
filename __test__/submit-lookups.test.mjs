import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { faults, makeDocument, makeRecord } from "./hub/index.mjs";
import {
  DOCUMENT,
  failed,
  idsOn,
  openSubmitter,
  PREVIEWS,
  plantApproval,
  RECORD,
  review,
  submitDirectly,
  succeeded,
  textOf,
  within,
} from "./support/index.mjs";

const isLookup = ({ method, path }) => method === "GET" && path !== "/v1/me";
const warningCodes = (result) =>
  succeeded(result).preview.validatorWarnings.map((warning) => warning.split(":")[0]);

test("lookups run at preview only, send DNT, and keep the key off public routes", async (t) => {
  const desk = await openSubmitter(t);

  succeeded(await desk.preview());
  const lookups = desk.hub.requests.filter(isLookup);
  succeeded(await desk.commit(plantApproval(desk)));

  assert.ok(lookups.length > 0);
  for (const { path, headers } of lookups) {
    assert.equal(headers.dnt, "1", path);
    assert.equal("authorization" in headers, path.startsWith("/v1/me/"), path);
  }
  assert.deepEqual(desk.hub.requests.filter(isLookup), lookups);
});

describe("an id", () => {
  const records = [RECORD, makeRecord({ id: DOCUMENT.id })];

  test("that is public and another's is refused", async (t) => {
    const desk = await openSubmitter(t, { records });
    assert.match(failed(await desk.preview(), "invalid_input"), /- \/id: .*public/);
    assert.deepEqual(idsOn(desk, PREVIEWS), []);
  });

  test("that was merged away is refused", async (t) => {
    const desk = await openSubmitter(t, { records, later: true });
    desk.hub.merge(DOCUMENT.id, RECORD.id);
    assert.match(failed(await desk.preview(), "invalid_input"), /- \/id: .*merged/);
  });

  test("that is public is not refused while its owner is unknown", async (t) => {
    const desk = await openSubmitter(t, { records });
    desk.hub.inject(faults.serverError(), { match: "GET /v1/me/opportunities/" });
    assert.deepEqual(warningCodes(await desk.preview()), ["lookup_failed"]);
  });

  test("that this account has is a warning, in review or public", async (t) => {
    const desk = await openSubmitter(t);
    await submitDirectly(desk, DOCUMENT);

    assert.deepEqual(warningCodes(await desk.preview()), ["id_exists"]);
    desk.hub.review(DOCUMENT.id, "approve");
    const result = await desk.preview();

    assert.match(textOf(result), /id_exists.*cannot edit/);
    assert.match((await review(t, desk, succeeded(result).approvalId)).output(), /id_exists/);
  });
});

describe("submissions in review", () => {
  const cases = [
    ["four are no warning", 4, {}, []],
    ["five are a warning", 5, {}, ["pending_limit"]],
    ["five are none to a verified member", 5, { memberships: [{ slug: "lantern" }] }, []],
  ];
  for (const [name, count, account, expected] of cases) {
    test(name, async (t) => {
      const desk = await openSubmitter(t, { account });
      for (let n = 0; n < count; n++) {
        await submitDirectly(desk, makeDocument({ id: `example-org:earlier-${n}` }));
      }
      assert.deepEqual(warningCodes(await desk.preview()), expected);
    });
  }
});

describe("lookups become one warning, within 3 s in all, when they meet", {
  concurrency: true,
}, () => {
  const failures = {
    "a server error": faults.serverError(),
    "a page of HTML": faults.html(404),
    "a rate limit": faults.rateLimited("5"),
    "a dropped connection": faults.drop(),
    silence: faults.stall(),
    "a trickle": faults.drip(),
  };
  for (const [name, fault] of Object.entries(failures)) {
    test(name, async (t) => {
      const desk = await openSubmitter(t);
      desk.hub.inject(fault, { match: isLookup, times: Number.POSITIVE_INFINITY });
      const result = desk.preview();
      await desk.hub.nextRequest(isLookup);

      assert.deepEqual(warningCodes(await within(result, "the preview", 5500)), ["lookup_failed"]);
    });
  }
});
