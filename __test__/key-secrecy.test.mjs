import assert from "node:assert/strict";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { faults, makeDocument } from "./hub/index.mjs";
import {
  answer,
  DOCUMENT,
  failed,
  openDesk,
  openSubmitter,
  plantApproval,
  plantPreview,
  RECORD,
  REDACTED,
  receipt,
  review,
  runCli,
  SUBMIT,
  SUBMIT_ROUTE,
  serveDesk,
  succeeded,
  textOf,
} from "./support/index.mjs";

function assertNoKey(text, key) {
  assert.doesNotMatch(text, /rfph_[A-Za-z0-9_-]{4,}/);
  assert.ok(!text.includes(key.slice(-16)), "the end of the key is there");
}

/** Ends the server, then searches its output, its files, and all it sent outside the header. */
async function assertKeptSecret(desk) {
  await desk.close();
  const paths = readdirSync(desk.stateDir, { recursive: true }).map((n) => join(desk.stateDir, n));
  const files = paths.filter((path) => statSync(path).isFile()).map((path) => readFileSync(path));
  const sent = desk.hub.requests.map(({ url, body, headers: { authorization: _, ...headers } }) =>
    [url, body, JSON.stringify(headers)].join("\n"),
  );
  assertNoKey([desk.stdout(), desk.stderr(), ...paths, ...files, ...sent].join("\n"), desk.key);
}

describe("a key in a document is refused by its place, before any request", () => {
  const plantings = [
    ["/description", (key) => ({ description: `Use${key}.` })],
    ["/id", (key) => ({ id: `example-org:${key}` })],
    ["/website", (key) => ({ website: `https://example-org.example/?key=${key}` })],
    ["/ecosystems/1", (key) => ({ ecosystems: ["Lantern", key] })],
    ["/@context/a/0/b", (key) => ({ "@context": { a: [{ b: key }] } })],
    [`/${REDACTED}`, (key) => ({ [key]: true })],
    ["/summary", () => ({ summary: "another's: rfph_abcd" })],
  ];
  for (const [place, members] of plantings) {
    test(place, async (t) => {
      const desk = await openSubmitter(t);
      const document = makeDocument(members(desk.key));
      const id = plantApproval(desk, { document });

      for (const result of [await desk.preview(document), await desk.commit(id, document)]) {
        assert.ok(failed(result, "invalid_input").includes(`- ${place}: `), textOf(result));
      }

      assert.deepEqual(desk.hub.requests, []);
      await assertKeptSecret(desk);
    });
  }

  test("when it is the configured one, of another shape", async (t) => {
    const desk = await serveDesk(t, { ...(await openDesk(t)), key: "an-oddly-shaped.secret" });

    failed(await desk.preview(makeDocument({ title: desk.key })), "invalid_input");

    assert.deepEqual(desk.hub.requests, []);
    await assertKeptSecret(desk);
  });

  test("when it is written with JSON escapes", async (t) => {
    const desk = await openSubmitter(t);
    const escaped = JSON.stringify(makeDocument({ title: desk.key })).replace(
      "rfph_",
      "\\u0072fph_",
    );

    failed(await desk.preview(escaped), "invalid_input");

    await assertKeptSecret(desk);
  });
});

test("a key in any other argument comes back nowhere", async (t) => {
  const desk = await openSubmitter(t);
  const { key } = desk;

  for (const more of [{ approvalId: key }, { apiKey: key }, { [key]: 1 }, { document: key }]) {
    failed(await desk.call(SUBMIT, { document: DOCUMENT, ...more }), "invalid_input");
  }

  await assertKeptSecret(desk);
});

describe("a key that the Hub repeats comes back nowhere", () => {
  const saying = (status) => (key) =>
    faults.reply(status, {
      error: "refused",
      message: key,
      errors: [key],
      id: DOCUMENT.id,
      createdAt: key,
    });
  const whole = (key) => {
    const duplicates = [{ id: key, title: `${"x".repeat(100)} ${key}`, similarity: 1 }];
    return receipt({ opportunity: { id: key }, warnings: [key], duplicates });
  };
  const echoes = [
    ["the scope check", "GET /v1/me", saying(401)],
    ["the lookups", "GET /v1/me/opportunities", saying(200)],
    ["a result", SUBMIT_ROUTE, whole],
    ["a refusal", SUBMIT_ROUTE, saying(400)],
    ["a server error", SUBMIT_ROUTE, saying(500)],
    ["a redirect", SUBMIT_ROUTE, (key) => faults.redirect(`/welcome?key=${key}`)],
    ["a body that is not JSON", SUBMIT_ROUTE, (key) => faults.reply(200, key)],
  ];
  for (const [name, match, echo] of echoes) {
    test(`from ${name}`, async (t) => {
      const desk = await openSubmitter(t);
      desk.hub.inject(echo(desk.key), { match, times: Number.POSITIVE_INFINITY });

      await desk.preview();
      await desk.commit(plantApproval(desk));

      await assertKeptSecret(desk);
    });
  }
});

test("no command shows a key from a state file or its own arguments", async (t) => {
  const desk = await openDesk(t);
  const { key, stateDir } = desk;
  const document = makeDocument({
    title: key,
    applicationUrl: `https://a.example/${key}`,
    [key]: 1,
  });
  const id = plantPreview(desk, { document, binding: { apiOrigin: key } });
  const commands = [["pending"], ["revoke", key], ["approve", key], ["submissions", key]];

  const runs = await Promise.all(commands.map((args) => runCli(args, { stateDir })));
  const { output } = await answer(await review(t, desk, id), "no");

  assert.ok(output.includes(REDACTED));
  assertNoKey(JSON.stringify([runs, output]), key);
});

test("with a key set, reads do not send it", async (t) => {
  const desk = await openSubmitter(t);

  succeeded(await desk.search());
  succeeded(await desk.fetch(RECORD.id));

  assert.ok(desk.hub.requests.every(({ headers }) => !("authorization" in headers)));
});
