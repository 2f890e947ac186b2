// The manual as a reader uses it: its commands run, its scripts exist and its links lead somewhere.
import assert from "node:assert/strict";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join, resolve } from "node:path";
import { describe, test } from "node:test";
import { fileURLToPath } from "node:url";
import { piped } from "./cli/index.mjs";
import { makeRecord } from "./hub/index.mjs";
import { startServe } from "./remote/index.mjs";
import {
  DOCUMENT,
  exportOf,
  launcher,
  openHub,
  POSIX_ONLY,
  scratchDir,
  writePrivate,
} from "./support/index.mjs";

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const read = (path) => readFileSync(resolve(ROOT, path), "utf8");
const { scripts, version } = JSON.parse(read("package.json"));

const DOCS = readdirSync(join(ROOT, "docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);
const PAGES = ["README.md", "CHANGELOG.md", ...DOCS];

const FENCE = /^```(\w*)\n([\s\S]*?)^```$/gm;
const SPAN = /`([^`]+)`/g;
const proseOf = (page) => read(page).replace(FENCE, "");

/** What a page tells the reader to type: the lines of its shell blocks, and its code spans. */
function typedIn(page) {
  const lines = [...read(page).matchAll(FENCE)].flatMap(([, language, block]) => {
    const joined = block.replace(/ *\\\n */g, " ");
    if (language === "console") return joined.match(/(?<=^\$ ).*/gm) ?? [];
    return language === "sh" ? joined.split("\n") : [];
  });
  const spans = [...proseOf(page).matchAll(SPAN)].map(([, span]) => span.replace(/\s+/g, " "));
  return [...lines, ...spans].map((line) => line.replace(/ +#.*/, "").replaceAll("\\|", "|"));
}

const LAUNCHER =
  /(?<=^|[ (])(?:npx -y @the-rfp-hub\/mcp@\S+|node \S*bin\/rfphub-mcp\.js|(?:npx )?rfphub-mcp)(?= |$)/g;
const RUNNABLE_STAGE = /^(?:(?:xargs )?rfphub-mcp|cut|head)\b/;

/** From our program on, as far as the pipeline stays with programs that are safe and at hand. */
function commandIn(line) {
  const start = line.search(LAUNCHER);
  if (start < 0) return [];
  const stages = line.slice(start).replace(LAUNCHER, "rfphub-mcp").split(" | ");
  const end = stages.findIndex((stage) => !RUNNABLE_STAGE.test(stage));
  return [stages.slice(0, end < 0 ? undefined : end).join(" | ")];
}

// The examples inside the reference are the help's own, which cli-help.test.mjs checks.
const COMMANDS = new Set(["README.md", ...DOCS].flatMap(typedIn).flatMap(commandIn));

const RECORDS = [...new Set([...COMMANDS].join(" ").match(/\bcurated:[\w-]+/g))].map((id) =>
  makeRecord({ id, title: "Grants for wallets and developer tooling" }),
);

/** A home with the files that examples name, and this clone on the path as `rfphub-mcp`. */
async function openHome(t) {
  const home = scratchDir(t);
  const stateDir = join(home, "state");
  writeFileSync(join(home, "listing.json"), JSON.stringify(DOCUMENT));
  writeFileSync(join(home, "export.json"), JSON.stringify(exportOf(RECORDS)));
  const script = '#!/bin/sh\nexec "$NODE" "$LAUNCHER" --state-dir "$STATE" "$@"\n';
  writePrivate(join(home, "rfphub-mcp"), script, 0o700);
  const hub = await openHub(t, { records: RECORDS });
  const env = {
    HOME: home,
    PATH: `${home}${delimiter}${process.env.PATH}`,
    NODE: process.execPath,
    LAUNCHER: launcher,
    STATE: stateDir,
  };
  const program = ["bash", "--norc", "--noprofile", "-o", "pipefail", "-c"];
  const run = (line) => piped([line], { hub, env, program, cwd: home, stateDir: null });
  return { home, hub, run };
}

describe("each command runs as printed", { concurrency: 3, ...POSIX_ONLY }, () => {
  test("the manual has some", () => assert.ok(COMMANDS.size > 10));

  for (const command of COMMANDS) {
    test(command, async (t) => {
      const { home, hub, run } = await openHome(t);
      // No example may reach the address that it names. Words before --help are still judged.
      if (/:\/\/|--listen/.test(command)) {
        await run(`${command.split(/ [|>] /)[0]} --help`);
        return;
      }

      const [, name, ...args] = command.split(" ");
      if (name === "serve") {
        await startServe(t, { hub, args, cwd: home });
        return;
      }
      // Without --issuer, a grant needs an account that the ledger knows.
      if (args[0] === "grant") await run(`${command} --issuer ${hub.origin}`);
      const [, saved] = / > (?:~\/)?(\S+)$/.exec(command) ?? [];
      if (saved) {
        assert.ok(resolve(home, saved).startsWith(home), "an example writes only under the home");
        mkdirSync(dirname(resolve(home, saved)), { recursive: true });
      }

      await run(command.replace(/ COMMAND$/, " help"));
    });
  }
});

/** As GitHub makes them from headings. */
function anchorsIn(page) {
  const headings = proseOf(page).match(/(?<=^#+ ).*/gm) ?? [];
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-"),
  );
}

const linksIn = (page) =>
  (
    proseOf(page)
      .replace(SPAN, "")
      .match(/(?<=\]\()[^)\s]+/g) ?? []
  ).filter((link) => !URL.canParse(link));

function leadsSomewhere(page, link) {
  const [path, anchor] = link.split("#");
  const target = path ? resolve(ROOT, dirname(page), path) : resolve(ROOT, page);
  return existsSync(target) && (anchor === undefined || anchorsIn(target).includes(anchor));
}

for (const page of PAGES) {
  test(`${page} names only scripts that exist, and only this version`, () => {
    for (const name of read(page).match(/(?<=npm\s+run\s+(?:-s )?)\w[\w:-]*\w/g) ?? []) {
      assert.ok(name in scripts, name);
    }
    for (const pinned of read(page).match(/(?<=npx -y @the-rfp-hub\/mcp@)[\w.-]*\w/g) ?? []) {
      assert.equal(pinned, version);
    }
  });

  test(`${page} has no broken link`, () => {
    const broken = linksIn(page).filter((link) => !leadsSomewhere(page, link));

    assert.deepEqual(broken, []);
  });
}

test("the README links to every page", () => {
  const linked = linksIn("README.md");

  for (const page of DOCS) assert.ok(linked.includes(page), page);
});
