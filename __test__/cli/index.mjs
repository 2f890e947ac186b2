// For the suites of `search` and `show`: records, and what a terminal makes of the output.

import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { fixed, listing, organization, rolling } from "../search/index.mjs";
import { runCli, runInTerminal } from "../support/index.mjs";

const usd = (amounts) => ({ currency: "USD", ...amounts });

/** Half a day past a whole number of days, so that the days left do not change during a run. */
export const due = (days) => [fixed("application", days + 0.5)];

export const TOOLING = listing("tooling", {
  title: "Lantern Tooling Grants",
  summary: "Grants for debuggers, linters and test runners.",
  description: "We fund tools.\n\nProposals are read in the order in which they arrive.",
  eligibility: "Teams of up to five people, with code under an open licence.",
  prerequisites: "A public repository and a budget.",
  operatingOrganizations: [organization("Lantern Guild", "foundation")],
  ecosystems: ["Ethereum", "Moonlit"],
  categories: ["Tooling"],
  fundingInfo: usd({ minAward: 5000, maxAward: 50_000, budget: 1_500_000 }),
  deadlines: due(3),
  applicationUrl: "https://lantern.example/apply",
  website: "https://lantern.example/",
});

export const WIDE = listing("wide", {
  title: "灯籠財団 公共財ハッカソン 🏮 등불 해커톤 第三回・冬の陣",
  summary: "ゼロ知識証明と開発者向けの道具を三日間で作ります。",
  eligibility: "学生と個人の開発者。",
  fundingType: "hackathon",
  fundingDetails: { fundingType: "hackathon", online: true },
  operatingOrganizations: [{ name: "灯籠財団", slug: "toro" }],
  ecosystems: ["Moonlit"],
  fundingInfo: { currency: "JPY", budget: 12_000_000 },
  deadlines: due(40),
  applicationUrl: "https://toro.example/entry",
});

export const BOUNTY = listing("harbor-bridge-security-bounty", {
  title: "Harbor Bridge Security Bounty for Contracts, Relayers and Light Clients",
  fundingType: "bounty",
  fundingDetails: { fundingType: "bounty", bountyKind: "task", reward: 2_500_000 },
  operatingOrganizations: [organization("Harbor Labs", "company")],
  fundingInfo: usd({ maxAward: 2_500_000 }),
  deadlines: [rolling()],
});

export const CLOSED = listing("closed", {
  title: "Café Crème Fellowship",
  status: "closed",
  deadlines: due(-20),
});

export const RECORDS = [TOOLING, WIDE, BOUNTY, CLOSED];

/** Runs a command that must succeed, in a pipe. Takes `runCli`'s options. */
export async function piped(args, options) {
  const run = await runCli(args, options);
  assert.equal(run.code, 0, run.stderr);
  return run;
}

/** The indented lines under one heading of a help text. */
export const section = (help, name) =>
  new RegExp(`^${name}:\\n((?:  .*\\n)+)`, "m").exec(help)?.[1] ?? "";

export const commandsIn = (help) =>
  (section(help, "Commands").match(/(?<=^ {2})\w+/gm) ?? []).filter((name) => name !== "help");

/** `[words, help]` for this command and each one under it. Takes `runCli`'s options. */
export async function everyHelp(options = {}, words = []) {
  const { stdout: help } = await piped([...words, "--help"], options);
  const below = commandsIn(help).map((name) => everyHelp(options, [...words, name]));
  return [[words, help], ...(await Promise.all(below)).flat()];
}

/** The structured result of `search` with these flags. */
export const searched = async (flags, options) =>
  JSON.parse((await piped(["search", ...flags, "--format", "json"], options)).stdout);

/** Runs a command to its end on a terminal. Takes `runInTerminal`'s options. */
export async function onTerminal(t, args, options) {
  return (await runInTerminal(t, args, options)).exit();
}

/** The lines as they were written, without colours and without what a `\r` wrote over. */
export function linesOf(output) {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: colours start with an escape
  const plain = output.replace(/\x1b\[[\d;]*m/g, "");
  return plain.split("\n").map((line) => line.split("\r").at(-1));
}

/** What an emulator holds after `output`: each line's text and cells, and where the cursor is. */
export async function emulated(output, columns) {
  const { Terminal } = (await import("@xterm/headless")).default;
  const terminal = new Terminal({ cols: columns, rows: 200, allowProposedApi: true });
  const events = [];
  terminal.onTitleChange((title) => events.push(`title ${title}`));
  terminal.onBell(() => events.push("bell"));
  await new Promise((resolve) => terminal.write(output.replaceAll("\n", "\r\n"), resolve));
  const buffer = terminal.buffer.active;
  const lines = Array.from({ length: buffer.cursorY }, (_, row) => buffer.getLine(row));
  const look = (cell) => [cell.getFgColor(), cell.getBgColor(), cell.isBold(), cell.isDim()].join();
  const looks = (line) => Array.from({ length: columns }, (_, x) => look(line.getCell(x)));
  const screen = {
    text: lines.map((line) => line.translateToString(true)),
    looks: lines.map(looks),
    cursor: [buffer.cursorX, buffer.cursorY],
    events,
  };
  terminal.dispose();
  return screen;
}

/** Compares `output`, with its dates and ages masked, to a file. UPDATE_SNAPSHOTS=1 rewrites it. */
export function assertScreen(name, output) {
  const text = linesOf(output)
    .join("\n")
    .replace(/\d{4}-\d\d-\d\d/g, "YYYY-MM-DD")
    .replace(/\b\d\d:\d\d\b/g, "hh:mm")
    .replace(/\d+ s old/g, "N s old");
  const file = new URL(`../snapshots/screens/${name}.txt`, import.meta.url);
  if (process.env.UPDATE_SNAPSHOTS === "1") {
    mkdirSync(new URL(".", file), { recursive: true });
    writeFileSync(file, text);
  }
  assert.equal(text, readFileSync(file, "utf8"));
}
