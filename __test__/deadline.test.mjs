// The deadline cannot be shortened, so these tests wait for it side by side.
import assert from "node:assert/strict";
import { createServer } from "node:net";
import { describe, test } from "node:test";
import { faults } from "./hub/index.mjs";
import {
  failed,
  failFetch,
  listen,
  openHub,
  RECORD,
  rawSession,
  succeeded,
  until,
} from "./support/index.mjs";

const NAMES_THE_DEADLINE = /20 ?s/;

describe("the 20 s deadline", { concurrency: true }, () => {
  const stalls = {
    "a Hub that never answers": faults.stall(),
    "a body that stops half way": faults.stallBody(),
    "a body that trickles for ever": faults.drip(),
  };
  for (const [name, fault] of Object.entries(stalls)) {
    test(`cuts off ${name}, without a retry`, async (t) => {
      const hub = await openHub(t);
      const session = await rawSession(t, { hub });
      failFetch(hub, fault);

      assert.match(failed(await session.fetch(RECORD.id), "exec_failed"), NAMES_THE_DEADLINE);

      assert.equal(hub.requests.length, 1);
      await until(() => hub.requests[0].aborted, "the request to be aborted");
      succeeded(await session.fetch(RECORD.id));
    });
  }

  test("cuts off a TLS handshake that is never answered", async (t) => {
    const port = await listen(t, createServer());
    const session = await rawSession(t, { origin: `https://127.0.0.1:${port}` });

    assert.match(failed(await session.fetch(RECORD.id), "exec_failed"), NAMES_THE_DEADLINE);
  });

  test("lets a slow reply through", async (t) => {
    const session = await rawSession(t, { hub: await openHub(t, { latencyMs: 12_000 }) });
    assert.deepEqual(succeeded(await session.fetch(RECORD.id)).opportunity, RECORD);
  });

  // The protocol library alone would drop the call five seconds after the end of input.
  test("is still granted to a call that is running at the end of input", async (t) => {
    const hub = await openHub(t);
    const session = await rawSession(t, { hub });
    failFetch(hub, faults.stall());

    const [result, exit] = await Promise.all([session.fetch(RECORD.id), session.close()]);

    assert.match(failed(result, "exec_failed"), NAMES_THE_DEADLINE);
    assert.equal(exit.code, 0);
  });
});
