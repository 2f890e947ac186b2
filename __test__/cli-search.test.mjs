import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { BOUNTY, CLOSED, piped, RECORDS, searched, TOOLING, WIDE } from "./cli/index.mjs";
import { daysFromNow } from "./hub/index.mjs";
import { namesOf } from "./search/index.mjs";
import {
  exportRequests,
  openHub,
  rawSession,
  rounds,
  runCli,
  scratchDir,
  start,
  startListOnlyHub,
  succeeded,
} from "./support/index.mjs";

/** For each argument of the tool: the flags that give it, and the arguments that they stand for. */
const FLAGS = {
  q: [["lantern", "tooling"], { q: "lantern tooling" }],
  fundingType: [["--type", "grant,bounty"], { fundingType: ["grant", "bounty"] }],
  availability: [["--availability", "rolling"], { availability: ["rolling"] }],
  status: [["--status", "closed"], { status: ["closed"] }],
  ecosystem: [["--ecosystem", "Moonlit", "-e", "Nowhere"], { ecosystem: ["Moonlit", "Nowhere"] }],
  category: [["--category", "Tooling"], { category: ["Tooling"] }],
  organization: [["--organization", "Harbor Labs"], { organization: "Harbor Labs" }],
  minAward: [["--min-award", "100k"], { minAward: 100_000 }],
  maxAward: [["--max-award", "6,000"], { maxAward: 6000 }],
  minBudget: [["--min-budget", "1.5M"], { minBudget: 1_500_000 }],
  currency: [["--currency", "JPY"], { currency: "JPY" }],
  deadlineAfter: [["--deadline-after", "20d"], { deadlineAfter: "20d" }],
  deadlineBefore: [["--deadline-before", "20d"], { deadlineBefore: "20d" }],
  postedAfter: [["--posted-after", "7d"], { postedAfter: "7d" }],
  online: [["--online"], { online: true }],
  sort: [["--sort", "award"], { sort: "award" }],
  order: [["--sort", "applyBy", "--order", "desc"], { sort: "applyBy", order: "desc" }],
  facets: [["--facets"], { facets: true }],
  page: [["--limit", "3", "--page", "2"], { limit: 3, page: 2 }],
  limit: [["--limit", "2"], { limit: 2 }],
};

const ageless = (result) => ({ ...result, source: result.source.kind });
const linesIn = (text) => text.split("\n").slice(0, -1);

test("every argument of the tool is a flag, and JSON is the tool's result", async (t) => {
  const records = [{ ...TOOLING, postedAt: daysFromNow(-2) }, WIDE, BOUNTY, CLOSED];
  const hub = await openHub(t, { records });
  const mcp = await rawSession(t, { hub });
  const { tools } = (await mcp.request("tools/list")).result;
  const { inputSchema } = tools.find(({ name }) => name === "search_opportunities");
  const unfiltered = ageless(succeeded(await mcp.search()));

  assert.deepEqual(Object.keys(FLAGS).sort(), Object.keys(inputSchema.properties).sort());
  for (const [name, [flags, args]] of Object.entries(FLAGS)) {
    await t.test(name, async () => {
      const expected = ageless(succeeded(await mcp.search(args)));

      assert.notDeepEqual(expected, unfiltered, "the argument makes a difference");
      assert.deepEqual(ageless(await searched(flags, { hub, stateDir: mcp.stateDir })), expected);
    });
  }
});

describe("flags", { concurrency: 3 }, () => {
  test("--online=no finds what is held in person", async (t) => {
    const details = { fundingType: "hackathon", online: false };
    const records = [WIDE, { ...WIDE, id: "t:hall", fundingDetails: details }];
    const hub = await openHub(t, { records });

    assert.deepEqual(namesOf(await searched(["--online=no"], { hub })), ["hall"]);
  });

  test("--online no is never read as online, with the word no", async (t) => {
    const hub = await openHub(t, { records: [{ ...WIDE, summary: "There is no fee." }] });

    const { stdout } = await runCli(["search", "--online", "no"], { hub });

    assert.equal(stdout, "");
  });

  test("a second --organization does not silently replace the first", async (t) => {
    const hub = await openHub(t, { records: RECORDS });

    const run = await runCli(["search", "-o", "lantern-guild", "-o", "toro"], { hub });

    assert.ok(run.stdout.includes(TOOLING.id) || run.stderr.includes("--organization"), run.stdout);
  });
});

describe("more than a page", { concurrency: 3 }, () => {
  for (const [flags, shown] of [
    [[], 10],
    [["--limit", "40"], 40],
    [["--limit", "40", "--page", "2"], 20],
    [["--all"], 60],
  ]) {
    test(`"${["search", ...flags].join(" ")}" shows ${shown} of 60`, async (t) => {
      const hub = await openHub(t, { records: rounds(60) });

      const { stdout, stderr } = await piped(["search", ...flags], { hub });

      assert.equal(new Set(linesIn(stdout)).size, shown);
      assert.match(stderr, shown === 60 ? /^$/ : new RegExp(`${shown} of 60 results.*--all`));
    });
  }

  test("--all is one page in JSON", async (t) => {
    const hub = await openHub(t, { records: rounds(60) });

    const { total, page, limit, totalPages, items } = await searched(["--all"], { hub });

    assert.deepEqual([total, page, limit, totalPages, items.length], [60, 1, 60, 1, 60]);
  });

  test("a page past the end names the last one", async (t) => {
    const { stdout, stderr } = await piped(["search", "--page", "9"], { hub: await openHub(t) });

    assert.equal(stdout, "");
    assert.match(stderr, /last page is 1/);
  });
});

describe("without a catalog", { concurrency: 3 }, () => {
  const listOnly = (t) => startListOnlyHub(t, { records: rounds(30) });

  test("the Hub's list answers, and stderr says so", async (t) => {
    const { stdout, stderr } = await piped(["search", "-n", "25"], { hub: await listOnly(t) });

    assert.equal(linesIn(stdout).length, 25);
    assert.match(stderr, /catalog is unavailable/);
  });

  test("nothing recommends an --all that fails", async (t) => {
    const hub = await listOnly(t);

    const { stderr } = await piped(["search"], { hub });
    const all = await runCli(["search", "--all"], { hub });

    assert.ok(!stderr.includes("--all shows") || all.code === 0, all.stderr);
  });

  for (const flags of [["--all"], ["--limit", "30"]]) {
    test(`${flags.join(" ")} gives every row, or fails and names the flag`, async (t) => {
      const run = await runCli(["search", ...flags], { hub: await listOnly(t) });

      assert.equal(linesIn(run.stdout).length, run.code === 0 ? 30 : 0);
      if (run.code !== 0) assert.ok(run.stderr.includes(flags[0]), run.stderr);
    });
  }

  test("each flag that only the catalog knows is named", async (t) => {
    const flags = ["--availability=open", "--currency=usd", "--online", "--min-budget=5k"];

    const { code, stderr } = await runCli(["search", ...flags], { hub: await listOnly(t) });

    assert.equal(code, 1);
    for (const flag of flags) assert.ok(stderr.includes(flag.split("=")[0]), stderr);
  });
});

describe("in a pipe", { concurrency: 3 }, () => {
  test("a row is one plain line of six fields, and nothing else is said", async (t) => {
    const hub = await openHub(t, { records: [TOOLING, CLOSED] });

    const { stdout, stderr } = await piped(["search"], { hub, env: { TERM: "xterm-256color" } });

    const [{ date }] = TOOLING.deadlines;
    assert.deepEqual(linesIn(stdout), [
      `t:tooling\tLantern Tooling Grants\tgrant\topen\t${date}\t5000–50000 USD per award`,
      "t:closed\tCafé Crème Fellowship\tgrant\tclosed\t\t",
    ]);
    assert.equal(stderr, "");
  });

  test("gaps and facets go to stderr, and name flags", async (t) => {
    const hub = await openHub(t, { records: RECORDS });
    const flags = ["--min-award", "1k", "--deadline-before", "90d", "--facets"];

    const { stdout, stderr } = await piped(["search", ...flags], { hub });

    assert.match(stdout, /^t:tooling\t.*\n$/);
    assert.match(stderr, /1 record in another currency left out; set --currency/);
    assert.match(stderr, /use --availability rolling/);
    assert.match(stderr, /--ecosystem: Ethereum \(1\), Moonlit \(1\)/);
  });

  test("no match prints nothing, and says why on stderr", async (t) => {
    const { stdout, stderr } = await piped(["search", "zebra"], { hub: await openHub(t) });

    assert.equal(stdout, "");
    assert.match(stderr, /occur in no record: zebra\n.*No results/);
  });

  for (const format of ["text", "json", "csv", "ics"]) {
    test(`a reader that has left ends ${format} quietly`, async (t) => {
      const hub = await openHub(t, { records: RECORDS });
      const run = await start(t, { hub, args: ["search", "--format", format] });

      run.child.stdout.destroy();

      assert.deepEqual(await run.exited, { code: 0, signal: null });
      assert.equal(run.stderr(), "");
    });
  }
});

test("a second search reads the stored catalog", async (t) => {
  const options = { hub: await openHub(t), stateDir: scratchDir(t) };

  const first = await piped(["search"], options);

  assert.deepEqual(await piped(["search"], options), first);
  assert.equal(exportRequests(options.hub).length, 1);
});

test("with no Hub, a search fails and prints no rows", async () => {
  const { code, stdout, stderr } = await runCli(["search", "--format", "csv"]);

  assert.deepEqual([code, stdout], [1, ""]);
  assert.match(stderr, /The Hub/);
});
