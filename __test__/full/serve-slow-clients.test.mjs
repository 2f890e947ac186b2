// These wait out real limits, side by side.
import assert from "node:assert/strict";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, Socket } from "node:net";
import { join } from "node:path";
import { describe, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { signingKey, startIssuer, startServe } from "../remote/index.mjs";
import {
  capture,
  defer,
  failed,
  inOneMinute,
  listen,
  openHub,
  POSIX_ONLY,
  scratchDir,
  succeeded,
  until,
  within,
} from "../support/index.mjs";

const USAGE = { id: "rfphub://account/usage" };
const HEALTH = "GET /healthz HTTP/1.1\r\nhost: localhost\r\n";
const post = (length) =>
  [
    "POST /api/mcp HTTP/1.1",
    "host: localhost",
    "content-type: application/json",
    "accept: application/json, text/event-stream",
    `content-length: ${length}\r\n\r\n`,
  ].join("\r\n");

async function open(t, server) {
  const socket = new Socket().on("error", () => {});
  defer(t, () => socket.destroy());
  await once(socket.connect(Number(new URL(server.origin).port), "127.0.0.1"), "connect");
  return socket;
}

describe("serve", { concurrency: true }, () => {
  const slow = [
    ["says nothing", "", "", /^(HTTP\/1.1 408 .*)?$/s],
    ["drips its headers", `${HEALTH}padding: `, "x", /^(HTTP\/1.1 408 .*)?$/s],
    ["idles after a request", `${HEALTH}\r\n`, "", /^HTTP\/1.1 200 /],
    ["never sends its body", post(1000), "", /^HTTP\/1.1 408 .*within 10 s/s],
    ["drips its body", post(1000), " ", /^HTTP\/1.1 408 /],
  ];
  for (const [name, opening, drop, reply] of slow) {
    test(`drops a client that ${name}, and serves others meanwhile`, async (t) => {
      const server = await startServe(t, { hub: await openHub(t) });
      const socket = await open(t, server);
      const received = capture(socket);
      socket.write(opening);
      const timer = setInterval(() => socket.write(drop), 700);
      defer(t, () => clearInterval(timer));

      succeeded(await server.call("search", {}));
      await until(() => socket.destroyed, "the connection to close", 60_000);

      assert.match(received(), reply);
    });
  }

  test("waits for a client that is only somewhat slow", async (t) => {
    const socket = await open(t, await startServe(t));
    const received = capture(socket);
    const ping = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" });

    for (const part of [post(ping.length), ping]) {
      await sleep(3000);
      socket.write(part);
    }

    await until(received, "a reply", 45_000);
    assert.match(received(), /^HTTP\/1.1 200 /);
  });

  test("is held up by no client that never reads, even when it stops", POSIX_ONLY, async (t) => {
    const server = await startServe(t, { hub: await openHub(t) });
    const socket = (await open(t, server)).pause();
    const list = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/list" });
    socket.write((post(list.length) + list).repeat(5000));
    // The replies have filled every buffer once the log stops growing.
    for (let size = 0; size !== server.stderr().length; await sleep(3000)) {
      size = server.stderr().length;
    }
    assert.ok(server.logs().length < 5000);

    succeeded(await server.call("search", {}));
    server.child.kill("SIGTERM");

    assert.deepEqual(await within(server.exited, "the exit", 60_000), { code: 0, signal: null });
  });

  test("goes on serving while nobody reads its log", async (t) => {
    const server = await startServe(t);
    server.child.stderr.pause();
    defer(t, () => server.child.stderr.resume());

    for (let count = 0; count < 5000; count++) {
      await (await within(fetch(server.url), `reply ${count}`, 20_000)).text();
    }
  });

  test("gives 503 when the issuer never answers", async (t) => {
    const [signer, port] = [await startIssuer(t), await listen(t, createServer())];
    const server = await startServe(t, { issuer: { url: `http://127.0.0.1:${port}` } });
    const token = await signer.token(server.audience);

    assert.equal((await within(server.post("fetch", USAGE, { token }), "a reply")).status, 503);
  });

  test("refetches keys again after a minute", async (t) => {
    const issuer = await startIssuer(t);
    const server = await startServe(t, { issuer });
    const late = await signingKey("late");
    const status = async (key) => {
      const token = await issuer.token(server.audience, {}, { key });
      return (await server.post("fetch", USAGE, { token })).status;
    };
    assert.deepEqual([await status(), await status(late)], [200, 401]);
    issuer.keys.push(late);

    await sleep(40_000);
    assert.equal(await status(late), 401);
    await sleep(20_100);
    assert.equal(await status(late), 200);
  });

  for (const who of ["an account", "an address"]) {
    test(`lifts the rate limit of ${who} when it said that it would`, async (t) => {
      const args = ["--policy", join(scratchDir(t), "policy.json")];
      writeFileSync(args[1], JSON.stringify({ defaults: { perMinute: 1 } }));
      const issuer = who === "an account" ? await startIssuer(t) : undefined;
      const server = await startServe(t, { hub: await openHub(t), issuer, args });
      const token = await issuer?.token(server.audience);
      const search = () => server.call("search", {}, { token });
      const refusal = await inOneMinute(async () => {
        await search();
        return failed(await search(), "rate_limited");
      });

      await sleep(Date.parse(refusal.match(/lifts at (\S+Z)/)[1]) - Date.now() + 100);

      succeeded(await search());
    });
  }
});
