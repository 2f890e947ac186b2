import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import {
  COUNTERS,
  connect,
  KEY,
  openHub,
  RECORD,
  rawSession,
  runCli,
  scratchDir,
  serve,
  succeeded,
} from "./support/index.mjs";

const { version } = JSON.parse(readFileSync(new URL("../package.json", import.meta.url), "utf8"));

describe("RFPHUB_API_BASE", () => {
  // Every value holds "canary", which no output may repeat.
  const refused = [
    ["plain http beyond loopback", "http://canary.example.test", /https/],
    ["a name that only starts like loopback", "http://localhost.canary.example.test", /https/],
    ["an address that only starts like loopback", "http://127.0.0.1.canary.test", /https/],
    ["a user name", "https://canary@hub.example.test", /user/],
    ["a password", "https://:canary@hub.example.test", /password/],
    ["a path", "https://hub.example.test/canary", /path/],
    ["a query", "https://hub.example.test/?canary", /query/],
    ["a fragment", "https://hub.example.test/#canary", /fragment/],
    ["another scheme", "ftp://canary.example.test", /http/],
    ["no scheme", "canary.example.test", /http/],
    ["a port out of range", "https://canary.example.test:99999", /http/],
  ];
  for (const [name, origin, reason] of refused) {
    test(`is refused with ${name}, and not echoed`, async () => {
      const { code, stdout, stderr } = await runCli([], { origin });

      assert.deepEqual({ code, stdout }, { code: 2, stdout: "" });
      assert.match(stderr, /RFPHUB_API_BASE/);
      assert.match(stderr, reason);
      assert.doesNotMatch(stderr, /canary/);
    });
  }

  // No call is made, so nothing is sent to any of them.
  for (const origin of ["http://localhost:8080", "http://[::1]:8080", "https://hub.example.test"]) {
    test(`may be ${origin}`, async () => {
      assert.equal((await runCli([], { origin })).code, 0);
    });
  }

  test("is trimmed and reduced to its canonical origin", async (t) => {
    const hub = await openHub(t);
    const mcp = await connect(t, { origin: `  ${hub.origin.toUpperCase()}/\n` });

    const { links } = succeeded(await mcp.fetch(RECORD.id));

    assert.ok(links.apply.startsWith(`${hub.origin}/v1/r/`), links.apply);
  });
});

describe("RFPHUB_API_KEY", () => {
  test("is never sent on a read", async (t) => {
    const { hub, mcp } = await serve(t, { key: KEY });

    succeeded(await mcp.search());
    succeeded(await mcp.fetch(RECORD.id));

    assert.ok(hub.requests.length >= 2);
    for (const request of hub.requests) {
      assert.equal(request.headers.authorization, undefined);
      assert.equal(request.headers.accept, "application/json");
      assert.ok(!JSON.stringify([request.url, request.headers]).includes(KEY));
    }
  });
});

describe("--state-dir", () => {
  const cases = [
    ["defaults to .rfphub in the home directory", [], ".rfphub"],
    ["takes a separate value, relative to the working directory", ["--state-dir", "a b"], "a b"],
    ["takes a value after an equals sign", ["--state-dir=-odd"], "-odd"],
    ["creates missing parents", ["--state-dir", "deep/down"], "deep/down"],
    ["given twice, takes the last", ["--state-dir", "first", "--state-dir=last"], "last"],
  ];
  for (const [behaviour, args, expected] of cases) {
    test(behaviour, async (t) => {
      const session = await rawSession(t, { hub: await openHub(t), stateDir: null, args });

      succeeded(await session.fetch(RECORD.id));

      assert.ok(existsSync(join(session.home, expected, COUNTERS)));
      assert.equal(readdirSync(session.home).length, 1);
    });
  }
});

describe("the command line", () => {
  for (const flag of ["--version", "-v"]) {
    test(`${flag} prints the bare version`, async () => {
      const { code, stdout } = await runCli([flag]);
      assert.deepEqual({ code, stdout }, { code: 0, stdout: `${version}\n` });
    });
  }

  for (const word of ["help", "--help", "-h"]) {
    test(`${word} names the flag and both variables, even when one is wrong`, async () => {
      const { code, stdout } = await runCli([word], { origin: "not a URL" });

      assert.equal(code, 0);
      for (const name of ["--state-dir", "RFPHUB_API_BASE", "RFPHUB_API_KEY"]) {
        assert.ok(stdout.includes(name), name);
      }
    });
  }

  const mistakes = [
    ["an unknown verb", ["frobnicate"]],
    ["an unknown flag", ["--timeout", "60"]],
    ["--state-dir without a value", ["--state-dir"]],
    ["--state-dir with an empty value", ["--state-dir="]],
    ["--state-dir followed by a flag", ["--state-dir", "--verbose"]],
  ];
  for (const [name, args] of mistakes) {
    test(`${name} exits 2, with the reason on stderr`, async () => {
      const { code, stdout, stderr } = await runCli(args);

      assert.deepEqual({ code, stdout }, { code: 2, stdout: "" });
      assert.ok(stderr.includes(args[0].replace("=", "")), stderr);
    });
  }
});

test("starting and listing the tools touches neither disk nor network", async (t) => {
  const stateDir = join(scratchDir(t), "state");
  const { hub, mcp } = await serve(t, { key: KEY, stateDir });

  await mcp.close();

  assert.equal(existsSync(stateDir), false);
  assert.deepEqual(readdirSync(mcp.home), []);
  assert.deepEqual(hub.requests, []);
});
