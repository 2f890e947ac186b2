import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { faults, makeDocument } from "./hub/index.mjs";
import {
  CONTROL_C,
  CONTROL_D,
  ENTER,
  openDesk,
  openHub,
  POSIX_ONLY,
  runCli,
  runInTerminal,
  submitDirectly,
} from "./support/index.mjs";

const KEY_PROMPT = "(not shown)";
const list = (desk) => runCli(["submissions"], desk);

async function deskWith(t, count, options) {
  const desk = await openDesk(t, { pendingLimit: count, submitsPerMinute: 1000, ...options });
  const ids = Array.from({ length: count }, (_, n) => `example-org:round-${n}`);
  for (const id of ids) await submitDirectly(desk, makeDocument({ id }));
  return { ...desk, ids };
}

for (const later of [false, true]) {
  test(`shows review status and reason, from ${later ? "a later" : "the first"} Hub`, async (t) => {
    const desk = await deskWith(t, 3, { later });
    desk.hub.review(desk.ids[1], "approve");
    desk.hub.review(desk.ids[2], "reject", `No\x1b[2J\u202e\nbudget ${desk.key}`);

    const { code, stdout } = await list(desk);

    const about = (id) => stdout.split("\n\n").find((block) => block.startsWith(id));
    assert.equal(code, 0);
    assert.match(about(desk.ids[0]), /Example builder round.*pending; not public/s);
    assert.match(about(desk.ids[1]), /approved; public/);
    assert.match(about(desk.ids[2]), /rejected; not public.*reason: No.* budget \[REDACTED/s);
    assert.doesNotMatch(stdout, /[^\P{C}\n]/u);
  });
}

test("says so when this account has none", async (t) => {
  const desk = await deskWith(t, 1);

  const { code, stdout } = await list({ ...desk, key: desk.hub.addKey({ scopes: ["read"] }) });

  assert.equal(code, 0);
  assert.match(stdout, /no submissions/);
});

test("reads every page, and shows no part of the list if one fails", async (t) => {
  const desk = await deskWith(t, 201);

  const { stdout } = await list(desk);
  assert.deepEqual(stdout.match(/^example-org:.*/gm).sort(), desk.ids.sort());

  desk.hub.inject(faults.serverError(), { match: ({ query }) => query.get("page") === "2" });
  const broken = await list(desk);
  assert.deepEqual([broken.code, broken.stdout], [1, ""]);
});

test("never takes a failure for an empty list", async (t) => {
  const [desk, elsewhere] = await Promise.all([openDesk(t), openHub(t)]);
  const failures = [
    [faults.reply(401, { error: "unauthorized", message: "Revoked" }), "policy_denied"],
    [faults.html(), "exec_failed"],
    [faults.reply(200, {}), "exec_failed"],
    [faults.redirect(`${elsewhere.origin}/v1/me/opportunities`), "exec_failed"],
  ];
  for (const [fault, errorCode] of failures) {
    desk.hub.inject(fault);
    const { code, stdout, stderr } = await list(desk);
    assert.deepEqual([code, stdout, stderr.includes(errorCode)], [1, "", true], stderr);
  }
  assert.deepEqual(elsewhere.requests, []);
});

describe("without the variable", () => {
  /** Types `keys` at the prompt, which names where the key would go. */
  async function prompted(t, { hub }, keys) {
    const terminal = await runInTerminal(t, ["submissions"], { hub });
    await terminal.waitFor(KEY_PROMPT);
    assert.ok(terminal.output().includes(hub.origin));
    // Echo goes off just after the prompt appears, far sooner than a person could type.
    await sleep(200);
    terminal.type(keys);
    return terminal.exit();
  }

  test("it asks for the key without echo", async (t) => {
    const desk = await deskWith(t, 1);

    const { code, output } = await prompted(t, desk, `${desk.key}${ENTER}`);

    assert.equal(code, 0);
    assert.ok(output.includes(desk.ids[0]));
    assert.ok(!output.includes(desk.key.slice(-20)), "the key was echoed");
  });

  const refusals = { "an empty line": ENTER, "Ctrl-C": CONTROL_C, "Ctrl-D": CONTROL_D };
  for (const [name, keys] of Object.entries(refusals)) {
    test(`${name} ends it with no request`, POSIX_ONLY, async (t) => {
      const desk = await openDesk(t);
      assert.notEqual((await prompted(t, desk, keys)).code, 0);
      assert.deepEqual(desk.hub.requests, []);
    });
  }

  test("and without a terminal it exits 2, suggesting no key on a command line", async (t) => {
    const { hub, key } = await openDesk(t);

    const { code, stderr } = await runCli(["submissions"], { hub, input: `${key}\n` });

    assert.deepEqual([code, hub.requests], [2, []]);
    assert.match(stderr, /RFPHUB_API_KEY(?!=)/);
  });
});
