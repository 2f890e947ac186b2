import assert from "node:assert/strict";
import { test } from "node:test";
import {
  failed,
  MAX_ERROR_LENGTH,
  openHub,
  RECORD,
  rawSession,
  succeeded,
  textOf,
} from "./support/index.mjs";

const ID = "broken";
const request = (method, params = "{}") =>
  `{"jsonrpc":"2.0","id":"${ID}","method":"${method}","params":${params}}`;
const searchWith = (args) =>
  request("tools/call", `{"name":"search_opportunities","arguments":${args}}`);
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);
const long = (length) => "x".repeat(length);

const lines = {
  "text that is not JSON": () => "hello?",
  "JSON that stops half way": () => searchWith('{"q":"grant"}').slice(0, -4),
  "bytes that are not UTF-8": () => Buffer.from([0x7b, 0xff, 0xfe, 0x7d]),
  "JSON that is no message": () => '{"hello":"world"}',
  "a batch": () => `[${request("ping")}]`,
  "a lone surrogate": () => searchWith('{"q":"\\ud800"}'),
  "a number out of range": () => searchWith('{"minAward":1e999}'),
  "arguments that are a list": () => searchWith('["grant"]'),
  "arguments that are a long string": () => searchWith(`"${long(100_000)}"`),
  "a call without a name": () => request("tools/call"),
  "a long method name": () => request(long(100_000)),
  "nesting 100 deep": () => searchWith(`{"q":${nested(100)}}`),
  "nesting 100,000 deep": () => searchWith(`{"q":${nested(100_000)}}`),
  "nesting 100,000 deep inside a string": () => searchWith(`{"status":"${nested(100_000)}"}`),
  "a 100 MB line": () => searchWith(`{"q":"${long(100_000_000)}"}`),
};

for (const [name, line] of Object.entries(lines)) {
  test(`${name} gets a short error, and the next call works`, async (t) => {
    const session = await rawSession(t, { hub: await openHub(t) });

    session.writeLine(line());
    succeeded(await session.fetch(RECORD.id));
    assert.equal((await session.close()).code, 0);

    // The session numbers its own requests.
    const replies = session.frames().filter((frame) => typeof frame.id !== "number");
    assert.equal(replies.length, 1, "exactly one reply");
    const [{ result, error }] = replies;
    if (error) assert.ok(JSON.stringify(error).length <= MAX_ERROR_LENGTH, "the error is short");
    else failed(result, "invalid_input");
  });
}

test("blank lines and carriage returns between messages are passed over", async (t) => {
  const session = await rawSession(t);

  session.writeLine(`\n\r\n${request("ping")}\r`);

  assert.deepEqual((await session.reply(ID)).result, {});
  assert.ok(session.frames().every((frame) => frame.error === undefined));
});

test("a broken line before the handshake does not end the server", async (t) => {
  const session = await rawSession(t, { handshake: false });

  session.writeLine("hello?");
  session.writeLine('{"hello":"world"}');

  assert.equal((await session.initialize()).result.serverInfo.name, "rfp-hub");
});

test("an unknown tool is tool_not_found, however long its name", async (t) => {
  const session = await rawSession(t, { hub: await openHub(t) });

  for (const name of ["search", "submit_opportunity", "", long(100_000)]) {
    failed(await session.call(name, {}), "tool_not_found");
  }

  assert.match(textOf(await session.call("search", {})), /search_opportunities/);
  succeeded(await session.fetch(RECORD.id));
});
