import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, test } from "node:test";
import { faults } from "./hub/index.mjs";
import {
  CLIENTS,
  failFetch,
  openHub,
  POSIX_ONLY,
  RECORD,
  rawSession,
  runCli,
  STATELESS_VERSION,
  serve,
  statelessMeta,
  succeeded,
  until,
  within,
} from "./support/index.mjs";

const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));
const FETCH = { name: "fetch_opportunity", arguments: { id: RECORD.id } };

describe("official clients", () => {
  for (const client of CLIENTS) {
    test(`the ${client} client lists two tools and calls both`, async (t) => {
      const { mcp } = await serve(t, { client });

      const names = mcp.tools.map((tool) => tool.name);
      assert.deepEqual(names, ["search_opportunities", "fetch_opportunity"]);
      const [row] = succeeded(await mcp.search()).items;
      assert.deepEqual(succeeded(await mcp.fetch(row.id)).opportunity, RECORD);
    });
  }
});

describe("with a handshake", () => {
  for (const revision of ["2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25"]) {
    test(`revision ${revision} is agreed and served`, async (t) => {
      const session = await rawSession(t, { hub: await openHub(t), handshake: false });

      const { result } = await session.initialize(revision);

      assert.equal(result.protocolVersion, revision);
      assert.deepEqual(succeeded(await session.fetch(RECORD.id)).opportunity, RECORD);
    });
  }

  test("an unknown revision is answered with the newest that has a handshake", async (t) => {
    const session = await rawSession(t, { handshake: false });
    assert.equal((await session.initialize("1999-01-01")).result.protocolVersion, "2025-11-25");
  });

  test("the server gives its name, the package's version, and tools alone", async (t) => {
    const session = await rawSession(t, { handshake: false });

    const { serverInfo, capabilities } = (await session.initialize()).result;

    assert.equal(serverInfo.name, "rfp-hub");
    assert.equal(serverInfo.version, version);
    assert.deepEqual(Object.keys(capabilities), ["tools"]);
  });

  test("ping is answered, and an unknown method is -32601", async (t) => {
    const session = await rawSession(t);
    assert.deepEqual((await session.request("ping")).result, {});
    assert.equal((await session.request("no/such/method")).error.code, -32601);
  });
});

describe("without a handshake", () => {
  const _meta = statelessMeta();

  test("discovery offers the stateless revision and tools", async (t) => {
    const session = await rawSession(t, { handshake: false });

    const { result } = await session.request("server/discover", { _meta });

    assert.ok(result.supportedVersions.includes(STATELESS_VERSION));
    assert.ok(result.capabilities.tools);
  });

  test("a call can be the first message, and its result names the server", async (t) => {
    const session = await rawSession(t, { hub: await openHub(t), handshake: false });

    const { result } = await session.request("tools/call", { ...FETCH, _meta });

    assert.deepEqual(succeeded(result).opportunity, RECORD);
    assert.equal(result.resultType, "complete");
    assert.equal(result._meta?.["io.modelcontextprotocol/serverInfo"].name, "rfp-hub");
  });

  // The list depends on whether this process has a key.
  test("the tool list may be neither cached nor shared", async (t) => {
    const session = await rawSession(t, { handshake: false });

    const { result } = await session.request("tools/list", { _meta });

    assert.deepEqual([result.ttlMs, result.cacheScope], [0, "private"]);
  });

  test("an unknown revision is -32022, and the client can try again", async (t) => {
    const session = await rawSession(t, { handshake: false });

    const { error } = await session.request("tools/list", { _meta: statelessMeta("2099-01-01") });

    assert.equal(error.code, -32022);
    assert.equal(error.data.requested, "2099-01-01");
    assert.ok(error.data.supported.includes(STATELESS_VERSION));
    assert.equal((await session.request("tools/list", { _meta })).result.tools.length, 2);
  });

  test("a request that names no revision is refused, and the server lives", async (t) => {
    const session = await rawSession(t, { handshake: false });

    assert.ok((await session.request("tools/list")).error);

    assert.equal((await session.request("tools/list", { _meta })).result.tools.length, 2);
    assert.equal((await session.request("tools/list")).error.code, -32602);
  });
});

describe("calls in flight", () => {
  async function stalledCall(t) {
    const hub = await openHub(t);
    const session = await rawSession(t, { hub });
    failFetch(hub, faults.stall());
    const arrival = hub.nextRequest();
    const id = session.send("tools/call", FETCH);
    return { session, id, request: await within(arrival, "the request") };
  }

  test("a slow call does not hold up the next", async (t) => {
    const { session, request } = await stalledCall(t);

    succeeded(await session.fetch(RECORD.id));

    assert.equal(request.aborted, false);
  });

  test("cancelling a read aborts its request and drops its reply", async (t) => {
    const { session, id, request } = await stalledCall(t);

    session.notify("notifications/cancelled", { requestId: id });

    await until(() => request.aborted, "the request to be aborted");
    succeeded(await session.fetch(RECORD.id));
    assert.equal((await within(session.close(), "a prompt exit", 10_000)).code, 0);
    assert.ok(session.frames().every((frame) => frame.id !== id));
  });

  for (const signal of ["SIGINT", "SIGTERM"]) {
    test(`${signal} ends the server without waiting for a read`, POSIX_ONLY, async (t) => {
      const { session, request } = await stalledCall(t);

      session.child.kill(signal);

      await within(session.exited, "a prompt exit", 10_000);
      await until(() => request.aborted, "the request to be aborted");
    });
  }
});

describe("end of input", () => {
  test("before any request, it is a clean and silent exit", async () => {
    const { code, stdout } = await runCli([]);
    assert.deepEqual({ code, stdout }, { code: 0, stdout: "" });
  });

  test("every call already sent is answered first", async (t) => {
    const session = await rawSession(t, { hub: await openHub(t, { latencyMs: 200 }) });
    const ids = Array.from({ length: 10 }, () => session.send("tools/call", FETCH));

    assert.equal((await session.close()).code, 0);

    for (const id of ids) succeeded((await session.reply(id)).result);
  });

  test("a reply larger than a pipe's buffer arrives whole", async (t) => {
    const record = { ...RECORD, description: "long ".repeat(150_000) };
    const session = await rawSession(t, { hub: await openHub(t, { records: [record] }) });
    const id = session.send("tools/call", FETCH);

    await session.close();

    assert.deepEqual(succeeded((await session.reply(id)).result).opportunity, record);
  });
});
