// What real clients do to a server. Quirks 3 to 8 are in schemas.test.mjs, 19 in network.test.mjs.
import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { faults } from "./hub/index.mjs";
import {
  CLIENTS,
  COUNTERS,
  failed,
  failFetch,
  KEY,
  lastListQuery,
  openHub,
  RECORD,
  rawSession,
  runCli,
  scratchDir,
  serve,
  splitFences,
  statelessMeta,
  succeeded,
  textOf,
  within,
  writePrivate,
} from "./support/index.mjs";

describe("quirk 1: values that arrive as strings", () => {
  test("are decoded where another type is declared", async (t) => {
    const { hub, mcp } = await serve(t);
    const args = { limit: 5, page: 2, minAward: 1.5, status: ["open"], category: ["A", "B"] };
    succeeded(await mcp.search(args));
    const expected = lastListQuery(hub);

    const stringified = Object.entries(args).map(([name, value]) => [name, JSON.stringify(value)]);
    succeeded(await mcp.search(Object.fromEntries(stringified)));

    assert.deepEqual(lastListQuery(hub), expected);
  });

  test("stay as they are where a string is declared", async (t) => {
    const { hub, mcp } = await serve(t);
    for (const q of ["2031", "null", '["grant"]']) {
      succeeded(await mcp.search({ q }));
      assert.equal(lastListQuery(hub).q, q);
    }
  });

  test("are decoded only once, and then validated as usual", async (t) => {
    const { mcp } = await serve(t);
    for (const args of [{ limit: '"5"' }, { limit: "26" }, { status: '["paused"]' }]) {
      failed(await mcp.search(args), "invalid_input");
    }
  });
});

test("quirk 2: null and the empty string mean that an optional argument is unset", async (t) => {
  const { hub, mcp } = await serve(t);
  const names = Object.keys(mcp.tools[0].inputSchema.properties);
  succeeded(await mcp.search());
  const unfiltered = lastListQuery(hub);

  for (const unset of [null, ""]) {
    succeeded(await mcp.search(Object.fromEntries(names.map((name) => [name, unset]))));
    assert.deepEqual(lastListQuery(hub), unfiltered);
    failed(await mcp.search({ keywords: unset }), "invalid_input");
  }
});

test("quirk 9: text and structured content each carry the data and the notice", async (t) => {
  const { mcp } = await serve(t);

  for (const result of [await mcp.search(), await mcp.fetch(RECORD.id)]) {
    const structured = succeeded(result);
    const { inside, outside } = splitFences(textOf(result));
    for (const notice of [structured.notice, outside]) {
      assert.match(notice, /third.part(y|ies)/i);
      assert.match(notice, /instructions/i);
      assert.match(notice, /URL|link/i);
    }
    for (const data of [JSON.stringify(structured), inside]) {
      assert.ok(data.includes(RECORD.id) && data.includes(RECORD.title));
    }
  }
});

for (const client of CLIENTS) {
  test(`quirk 10: an error is text alone, so the ${client} client shows its cause`, async (t) => {
    const { hub, mcp } = await serve(t, { client });
    failFetch(hub, faults.serverError());

    assert.match(failed(await mcp.fetch(RECORD.id), "exec_failed"), /500/);
    assert.match(failed(await mcp.search({ limit: 0 }), "invalid_input"), /limit/);
  });
}

test("quirk 11: a long record is whole and compact, with the notice first", async (t) => {
  const record = { ...RECORD, description: "word ".repeat(30_000) };
  const { mcp } = await serve(t, { records: [record] });

  const result = await mcp.fetch(record.id);

  assert.equal(splitFences(textOf(result)).inside.length, JSON.stringify(record).length);
  for (const each of [result, await mcp.search()]) {
    assert.equal(Object.keys(succeeded(each))[0], "notice");
    assert.ok(textOf(each).startsWith(succeeded(each).notice));
  }
});

test("quirk 12: stdout carries protocol frames alone, even with things to warn of", async (t) => {
  const env = { RUST_LOG: "trace", NODE_EXTRA_CA_CERTS: join(scratchDir(t), "gone.pem") };
  const session = await rawSession(t, { hub: await openHub(t), key: "${API_KEY}", env });

  session.writeLine("not JSON");
  await session.fetch(RECORD.id);
  await session.call("no_such_tool", {});
  await session.close();

  assert.ok(session.stdout().endsWith("}\n"));
  for (const frame of session.frames()) assert.equal(frame.jsonrpc, "2.0");
});

describe("quirk 13: a client that dies without a signal leaves no orphan", () => {
  test("with an idle connection to the Hub", async (t) => {
    const session = await rawSession(t, { hub: await openHub(t) });
    succeeded(await session.fetch(RECORD.id));

    assert.equal((await within(session.close(), "a prompt exit", 10_000)).code, 0);
  });

  test("with a reply that can no longer be written", async (t) => {
    const session = await rawSession(t, { hub: await openHub(t, { latencyMs: 200 }) });
    session.send("tools/call", { name: "fetch_opportunity", arguments: { id: RECORD.id } });

    session.child.stdout.destroy();
    session.child.stderr.destroy();

    assert.deepEqual(await within(session.close(), "a prompt exit", 10_000), {
      code: 0,
      signal: null,
    });
  });
});

describe("quirk 14: discovery and a notification may come before initialize", () => {
  for (const [name, params] of [
    ["a stateless discovery", { _meta: statelessMeta() }],
    ["a bare discovery", undefined],
  ]) {
    test(`${name} is answered, and the handshake still works`, async (t) => {
      const session = await rawSession(t, { hub: await openHub(t), handshake: false });

      await session.request("server/discover", params);
      session.notify("notifications/roots/list_changed");
      const { result } = await session.initialize("2025-06-18");

      assert.equal(result.protocolVersion, "2025-06-18");
      succeeded(await session.fetch(RECORD.id));
    });
  }

  test("a notification as the very first message is ignored", async (t) => {
    const session = await rawSession(t, { handshake: false });

    session.notify("notifications/roots/list_changed");
    await session.initialize();

    assert.equal(session.frames().length, 1);
  });
});

describe("quirk 17: variables that the client did not fill in", () => {
  async function listWith(t, options) {
    const session = await rawSession(t, options);
    const { tools } = (await session.request("tools/list")).result;
    await session.close();
    return { count: tools.length, stderr: session.stderr() };
  }

  for (const key of ["${API_KEY}", "${user_config.api_key}", "${input:rfphub-key}"]) {
    test(`the key ${key} counts as none, with a warning`, async (t) => {
      const { count, stderr } = await listWith(t, { key });

      assert.equal(count, 2);
      assert.match(stderr, /RFPHUB_API_KEY.*placeholder/);
    });
  }

  // These two select the public Hub, so they list the tools and must never call one.
  test("blank values are unset", async (t) => {
    for (const blank of ["", " \t"]) {
      const { count, stderr } = await listWith(t, { origin: blank, key: blank });
      assert.equal(count, 2);
      assert.doesNotMatch(stderr, /placeholder/);
    }
  });

  test("a placeholder origin without a key is unset, with a warning", async (t) => {
    const { count, stderr } = await listWith(t, { origin: "${user_config.base}" });

    assert.equal(count, 2);
    assert.match(stderr, /RFPHUB_API_BASE.*placeholder/);
  });

  test("a placeholder origin with a real key is refused", async () => {
    const { code, stderr } = await runCli([], { origin: "${user_config.base}", key: KEY });

    assert.equal(code, 2);
    assert.match(stderr, /RFPHUB_API_BASE/);
  });
});

describe("quirk 18: paths get no shell", () => {
  test("a leading ~ in --state-dir is the home directory", async (t) => {
    const cwd = scratchDir(t);
    const session = await rawSession(t, { hub: await openHub(t), stateDir: "~/kept/~", cwd });

    succeeded(await session.fetch(RECORD.id));

    assert.ok(existsSync(join(session.home, "kept", "~", COUNTERS)));
    assert.deepEqual(readdirSync(cwd), []);
  });

  test("an absolute --state-dir needs no HOME", async (t) => {
    const env = { HOME: undefined, USERPROFILE: undefined };
    const session = await rawSession(t, { hub: await openHub(t), env });

    succeeded(await session.fetch(RECORD.id));

    assert.ok(existsSync(join(session.stateDir, COUNTERS)));
  });

  // The system then names the real home, so this test makes no call that would write there.
  test("the server starts with neither HOME nor --state-dir", async (t) => {
    const env = { HOME: undefined, USERPROFILE: undefined };
    const session = await rawSession(t, { stateDir: null, env });

    assert.equal((await session.request("tools/list")).result.tools.length, 2);
  });

  test("a home that cannot hold the state is refused, with no fallback", async (t) => {
    const [cwd, TMPDIR] = [scratchDir(t), scratchDir(t)];
    const HOME = join(scratchDir(t), "file");
    writePrivate(HOME, "");
    const env = { HOME, USERPROFILE: HOME, TMPDIR };
    const session = await rawSession(t, { hub: await openHub(t), stateDir: null, env, cwd });

    assert.match(failed(await session.fetch(RECORD.id), "policy_denied"), /--state-dir/);

    assert.deepEqual([readdirSync(cwd), readdirSync(TMPDIR)], [[], []]);
  });
});
