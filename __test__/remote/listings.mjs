// For suites that ask the remote tools many questions of one set of records.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after } from "node:test";
import { failed, openHub, scratchDir, succeeded, textOf } from "../support/index.mjs";
import { connectRemote, startServe } from "./server.mjs";

export * from "../search/index.mjs";

/** The last part of each result's URI: a slug, or the name given to `listing`. */
export const namesIn = ({ results }) => results.map(({ uri }) => uri.split(/[/:]/).at(-1));

export const codesOf = ({ gaps }) => gaps.map(({ code }) => code);

/** A server of `hub`, behind an official client that holds results to the output schemas. */
export async function openRemote(t, hub, { args = [] } = {}) {
  const policy = join(scratchDir(t), "policy.json");
  writeFileSync(policy, JSON.stringify({ defaults: { perMinute: 100_000 } }));
  const { url } = await startServe(t, { hub, args: ["--policy", policy, ...args] });
  const raw = await connectRemote(t, url);
  const content = (result) => {
    const structured = succeeded(result);
    assert.deepEqual(JSON.parse(textOf(result)), structured, "the text is the same object");
    return structured;
  };
  const search = async (args) => content(await raw.search(args));
  return {
    hub,
    url,
    raw,
    search,
    fetch: async (id) => content(await raw.fetch(id)),
    ordered: async (args) => namesIn(await search(args)),
    found: async (args) => namesIn(await search(args)).sort(),
    refused: async (args, code = "invalid_arguments") => failed(await raw.search(args), code),
  };
}

/** `openRemote` on a Hub with `records`. Await it at the top of a file, which then owns both. */
export async function remoteOf(records) {
  const hooks = [];
  const scope = { after: (hook) => hooks.push(hook) };
  after(() => Promise.all(hooks.map((hook) => hook())));
  return openRemote(scope, await openHub(scope, { records }));
}
