// Input at the limits of size and number. Memory is the kernel's own peak for the process.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { pipeline, Readable } from "node:stream";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { makeDocument } from "../hub/index.mjs";
import { startServe } from "../remote/index.mjs";
import {
  answeredFrom,
  cacheFiles,
  defer,
  exportOf,
  failExport,
  openDesk,
  openHub,
  rawSession,
  rounds,
  SUBMIT,
  serveCatalog,
  start,
  until,
  within,
} from "../support/index.mjs";

const LINUX_ONLY = { skip: process.platform !== "linux" };
const MIB = 1 << 20;

const procFile = ({ child }, name) => readFileSync(`/proc/${child.pid}/${name}`, "utf8");
const peakOf = (run) => Number(/VmHWM:\s*(\d+)/.exec(procFile(run, "status"))[1]) * 1024;

function assertGrowth(run, before, mostMiB) {
  const grown = Math.round((peakOf(run) - before) / MIB);
  assert.ok(grown <= mostMiB, `memory grew by ${grown} MiB, which is over ${mostMiB}`);
}

/** A list of `value` whose JSON has about `size` bytes. */
const filled = (value, size) =>
  Array(Math.floor(size / `${JSON.stringify(value)},`.length)).fill(value);

/** A fault: `head`, then `size` bytes of `unit`, then `tail`, with no stated length. */
function streamed(head, unit, size, tail) {
  function* parts() {
    yield head;
    const chunk = Buffer.alloc(MIB, unit);
    for (let left = size; left > 0; left -= MIB) yield chunk.subarray(0, Math.min(left, MIB));
    yield tail;
  }
  return (_request, response) => pipeline(Readable.from(parts()), response, () => {});
}

describe("1 MiB of tiny values costs under 100 MiB", LINUX_ONLY, () => {
  const crowded = makeDocument({ operatingOrganizations: filled({}, MIB) });
  const requests = {
    "in a ping": ["ping", { padding: filled(0, MIB) }],
    "in a search": [
      "tools/call",
      { name: "search_opportunities", arguments: { status: filled(0, MIB) } },
    ],
    "in a submission": ["tools/call", { name: SUBMIT, arguments: { document: crowded } }],
  };
  for (const [name, [method, params]] of Object.entries(requests)) {
    test(name, async (t) => {
      const session = await rawSession(t, await openDesk(t));
      const before = peakOf(session);

      await session.request(method, params);

      assertGrowth(session, before, 100);
    });
  }

  test("in a file to validate", async (t) => {
    const run = await start(t, { args: ["validate", "-"] });
    let peak = 0;
    const watch = setInterval(() => {
      peak = Math.max(peak, Number(/VmHWM:\s*(\d+)/.exec(procFile(run, "status"))?.[1] ?? 0));
    }, 5);
    run.child.once("exit", () => clearInterval(watch));

    run.child.stdin.end(JSON.stringify(crowded));

    assert.notEqual((await within(run.exited, "the verdict")).code, 0);
    // Node and the addon take under 100 MiB before any input.
    assert.ok(peak >> 10 <= 200, `the peak was ${peak >> 10} MiB`);
  });
});

describe("an export", LINUX_ONLY, () => {
  const open = JSON.stringify(exportOf(rounds(20), { generatedAt: undefined })).slice(0, -1);
  const parts = {
    "an unknown member": [`${open},"more":[`, "0,", "0]}"],
    "a member's name": [`${open},"`, "x", '":0}'],
    "its date": [`${open},"generatedAt":[`, "0,", "0]}"],
    "one record": [`${open.replace('"count":20', '"count":21').slice(0, -1)},[`, "0,", "0]]}"],
  };
  for (const [name, [head, unit, tail]] of Object.entries(parts)) {
    test(`with 4 MiB in ${name} costs under 40 MiB`, async (t) => {
      const { hub, mcp } = await serveCatalog(t);
      failExport(hub, streamed(head, unit, 4 * MIB, tail));
      const before = peakOf(mcp);

      assert.equal(answeredFrom("catalog", await mcp.search()).total, 20);

      assertGrowth(mcp, before, 40);
    });
  }

  test("of no stated length is dropped one byte past 256 MiB, in little memory", async (t) => {
    const { hub, mcp, stateDir } = await serveCatalog(t);
    const [head, tail] = [`${open},"more":"`, '"}'];
    const padding = 256 * MIB + 1 - Buffer.byteLength(head + tail);
    failExport(hub, streamed(head, "x", padding, tail));
    const before = peakOf(mcp);

    let gap;
    do [gap] = answeredFrom("hub", await mcp.search()).gaps;
    while (/still downloading/.test(gap.message));

    assert.match(gap.message, /larger than 256 MiB/);
    assert.deepEqual(cacheFiles(stateDir, ".sqlite"), []);
    assertGrowth(mcp, before, 40);
  });
});

test("a stdio client that stops reading is not read, and loses no reply", LINUX_ONLY, async (t) => {
  const PINGS = 10_000;
  const session = await rawSession(t);
  const { stdin, stdout } = session.child;
  const before = peakOf(session);
  stdout.pause();

  for (let n = 0; n < PINGS; n++) session.send("ping", { padding: "x".repeat(200) });
  await sleep(1500);

  assert.ok(stdin.writableLength > 0, "the server has stopped reading");
  assertGrowth(session, before, 20);
  stdout.resume();
  assert.equal((await session.close()).code, 0);
  assert.equal(new Set(session.frames().map(({ id }) => id)).size, PINGS + 1);
});

test("serve holds 4,096 connections, and the next waits its turn", LINUX_ONLY, async (t) => {
  const server = await startServe(t, { hub: await openHub(t) });
  if (Number(/open files\s+(\d+)/.exec(procFile(server, "limits"))[1]) < 4200) {
    return t.skip("too few file descriptors");
  }
  const before = peakOf(server);
  const sockets = [];
  defer(t, () => sockets.map((socket) => socket.destroy()));
  const visit = () => {
    const socket = connect(Number(new URL(server.origin).port), "127.0.0.1");
    sockets.push(socket.on("error", () => {}));
    socket.write("GET /healthz HTTP/1.1\r\nhost: localhost\r\n\r\n");
    return once(socket, "data");
  };
  // In batches that fit the kernel's queue.
  for (let batch = 0; batch < 64; batch++) await Promise.all(Array.from({ length: 64 }, visit));

  let isAnswered = false;
  visit().then(() => {
    isAnswered = true;
  });
  await sleep(300);

  // On a slow machine the first may have idled out by now, and made room.
  assert.ok(!isAnswered || sockets[0].destroyed, "the 4,097th connection waits");
  sockets[0].destroy();
  await until(() => isAnswered, "the 4,097th answer");
  assertGrowth(server, before, 160);
});
