import assert from "node:assert/strict";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { due, piped, RECORDS, searched } from "./cli/index.mjs";
import { daysFromNow, makeDocument } from "./hub/index.mjs";
import { listing, namesOf } from "./search/index.mjs";
import { exportOf, openHub, runCli, scratchDir } from "./support/index.mjs";

async function found(t, records, flags) {
  return namesOf(await searched(flags, { hub: await openHub(t, { records }) })).sort();
}

async function assertRefused(t, flags, cause) {
  const hub = await openHub(t);
  const { code, stdout, stderr } = await runCli(["search", ...flags], { hub });

  assert.deepEqual([code, stdout], [2, ""], stderr);
  assert.match(stderr, cause);
  assert.deepEqual(hub.requests, []);
}

describe("an amount", { concurrency: 3 }, () => {
  const paying = (name, award) =>
    listing(name, { fundingInfo: { currency: "USD", minAward: award, maxAward: award } });

  for (const [typed, meant] of [
    ["50k", 50_000],
    ["50 K", 50_000],
    ["1.1k", 1100],
    ["1.5M", 1_500_000],
    ["1,5m", 1_500_000],
    ["2 million", 2_000_000],
    ["50,000", 50_000],
    ["$50,000", 50_000],
    ["50\u202f000", 50_000],
    ["５０ｋ", 50_000],
    ["1.500.000", 1_500_000],
    ["1,50,000", 150_000],
    ["1,234.50", 1234.5],
    ["1.234,50", 1234.5],
    ["0.125", 0.125],
  ]) {
    test(`${typed} is exactly ${meant}`, async (t) => {
      const near = [
        paying("less", meant - 0.01),
        paying("it", meant),
        paying("more", meant + 0.01),
      ];

      assert.deepEqual(await found(t, near, ["--min-award", typed, "--max-award", typed]), ["it"]);
    });
  }

  for (const [typed, cause] of [
    ["1.500", /--min-award.*ambiguous.*1500 or 1\.5/],
    ["1,500k", /--min-award.*ambiguous/],
    ["5 ETH", /--min-award.*--currency/],
    ["€5k", /--min-award.*--currency/],
    ["5k-10k", /--min-award.*such as 50000/],
    ["1,2,3", /--min-award.*such as 50000/],
    ["k", /--min-award.*such as 50000/],
    // What a shell leaves of $50k and $50,000, having expanded $5.
    ["0k", /--min-award/],
    ["0,000", /--min-award/],
  ]) {
    test(`${typed} is refused`, (t) => assertRefused(t, ["--min-award", typed], cause));
  }

  test("in dollars is refused beside another currency", (t) =>
    assertRefused(
      t,
      ["--min-award", "$5k", "--currency", "eth"],
      /--currency: contradicts the \$/,
    ));
});

describe("a date", { concurrency: 3 }, () => {
  const year = new Date().getUTCFullYear() + 2;
  const until = (name, date) =>
    listing(name, { deadlines: [{ deadlineType: "fixed", label: "application", date }] });
  const aroundMarchFirst = [
    until("before", `${year}-02-27T23:59:59Z`),
    until("first-second", `${year}-03-01T00:00:00Z`),
    until("last-second", `${year}-03-01T23:59:59Z`),
    until("after", `${year}-03-02T00:00:00Z`),
  ];

  for (const form of ["Y-03-01", "Y/3/1", "1 March Y", "MAR 1, Y", "Y年3月1日"]) {
    test(`${form} is that whole UTC day`, async (t) => {
      const typed = form.replace("Y", year);
      const flags = ["--deadline-after", typed, "--deadline-before", typed];

      assert.deepEqual(await found(t, aroundMarchFirst, flags), ["first-second", "last-second"]);
    });
  }

  for (const typed of ["30d", "30D", "30 days", "4w"]) {
    test(`--deadline-before ${typed} counts forward`, async (t) => {
      const records = [26, 32].map((days) => listing(`in-${days}`, { deadlines: due(days) }));

      assert.deepEqual(await found(t, records, ["--deadline-before", typed]), ["in-26"]);
    });
  }

  for (const typed of ["7d", "-7d", "1w", "7 days ago"]) {
    test(`--posted-after ${typed} is a week ago`, async (t) => {
      const records = [6, 9].map((days) =>
        listing(`${days}-ago`, { postedAt: daysFromNow(-days) }),
      );

      assert.deepEqual(await found(t, records, ["--posted-after", typed]), ["6-ago"]);
    });
  }

  for (const [typed, cause] of [
    ["01/02/2027", /--deadline-before: is ambiguous.*YYYY-MM-DD/],
    ["1.2.27", /--deadline-before: is ambiguous/],
    ["2027-03-01T12:00", /--deadline-before: .*no time zone/],
    ["2027-02-30", /--deadline-before: is not a date/],
    ["30", /--deadline-before: .*30d/],
    ["3m", /--deadline-before: .*30d/],
  ]) {
    test(`${typed} is refused`, (t) => assertRefused(t, ["--deadline-before", typed], cause));
  }
});

describe("a word", { concurrency: 3 }, () => {
  for (const [line, names] of [
    ["--type HACKATHON", ["wide"]],
    ["--type VC-Fund --type Hackathon", ["wide"]],
    ["--status Closed --availability CLOSED", ["closed"]],
    ["--ecosystem MOONLIT --category tooling", ["tooling"]],
    ["--organization 灯籠財団 --currency jpy", ["wide"]],
    ["--sort Apply-By --order DESC --status open --limit 1", ["wide"]],
    ["CAFE creme", ["closed"]],
  ]) {
    test(`is read in any case: ${line}`, async (t) => {
      assert.deepEqual(await found(t, RECORDS, line.split(" ")), names);
    });
  }

  for (const [line, cause] of [
    ["--type grants", /--type: must be one of .*did you mean grant\?/],
    ["--limit 0", /--limit/],
    ["--page 0", /--page: must be at least 1/],
    ["--all --limit 5", /--all.*--limit/],
    ["--format xml", /json, csv, ics/],
  ]) {
    test(`${line} is refused`, (t) => assertRefused(t, line.split(" "), cause));
  }
});

describe("a file in a folder with spaces and other scripts", { concurrency: 3 }, () => {
  function save(t, content) {
    const folder = join(scratchDir(t), "Мои файлы", "助成金 (2) é");
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "saved copy.json"), content);
    return join(folder, "saved copy.json");
  }
  const windows = (text) => `\ufeff${text.replaceAll("\n", "\r\n")}\r\n`;
  const snapshot = JSON.stringify(exportOf(RECORDS), null, 2);
  const document = JSON.stringify(makeDocument({ title: "Café 灯籠 🏮" }), null, 2);

  for (const [name, encode] of Object.entries({
    "UTF-8": (text) => text,
    "a byte-order mark and CRLF": windows,
    "UTF-16LE": (text) => Buffer.from(windows(text), "utf16le"),
    "UTF-16BE": (text) => Buffer.from(windows(text), "utf16le").swap16(),
  })) {
    test(`is searched as the Hub's export would be, in ${name}`, async (t) => {
      const hub = await openHub(t, { records: RECORDS });

      const run = await piped(["--snapshot", save(t, encode(snapshot)), "search", "--all"], {
        hub,
      });

      assert.deepEqual(hub.requests, []);
      assert.match(run.stderr, /4 results, from a snapshot/);
      assert.equal(run.stdout, (await piped(["search", "--all"], { hub })).stdout);
    });

    test(`is validated, in ${name}`, async (t) => {
      const file = save(t, encode(document));

      assert.ok((await piped(["validate", file])).stdout.includes(file));
    });
  }

  test("is refused as a snapshot in a legacy code page, with the cause", async (t) => {
    const file = save(t, Buffer.from(JSON.stringify(exportOf(RECORDS.slice(-1))), "latin1"));

    const { code, stdout, stderr } = await runCli(["--snapshot", file, "search"]);

    assert.notEqual(code, 0);
    assert.equal(stdout, "");
    assert.match(stderr, /UTF-8/);
  });
});
