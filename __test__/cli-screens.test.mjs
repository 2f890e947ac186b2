import assert from "node:assert/strict";
import { describe, test } from "node:test";
import stringWidth from "string-width";
import {
  assertScreen,
  BOUNTY,
  due,
  emulated,
  linesOf,
  onTerminal,
  piped,
  RECORDS,
  TOOLING,
  WIDE,
} from "./cli/index.mjs";
import { faults } from "./hub/index.mjs";
import { listing } from "./search/index.mjs";
import { failExport, holdExport, openHub, runInTerminal } from "./support/index.mjs";

// A Windows console redraws what it is sent, so the bytes there are not the command's own.
const RAW_TERMINAL = { skip: process.platform === "win32", concurrency: 3 };
const ESCAPE = "\x1b";

const SCREENS = {
  search: ["search"],
  "search-gaps": ["search", "--min-award", "1k", "--deadline-before", "90d", "--facets"],
  "show-one": ["show", TOOLING.id],
  "show-several": ["show", TOOLING.id, WIDE.id, BOUNTY.id],
};

async function shown(t, records, args, options) {
  const hub = await openHub(t, { records });
  const { code, output } = await onTerminal(t, args, { hub, ...options });
  assert.equal(code, 0, output);
  return output;
}

function assertFits(output, columns) {
  const lines = linesOf(output).filter((line) => !/^(Apply|Source): http/.test(line));
  assert.deepEqual(
    lines.filter((line) => stringWidth(line) > columns),
    [],
  );
}

describe("screens match their snapshots (UPDATE_SNAPSHOTS=1 rewrites them)", RAW_TERMINAL, () => {
  for (const [name, args] of Object.entries(SCREENS)) {
    for (const columns of [80, 160]) {
      test(`${name} at ${columns} columns`, async (t) => {
        const output = await shown(t, RECORDS, args, { columns });

        assertFits(output, columns);
        assertScreen(`${name}-${columns}`, output);
      });
    }
  }
});

describe("no line is wider than the terminal", RAW_TERMINAL, () => {
  for (const [name, args] of Object.entries({ ...SCREENS, doctor: ["doctor"] })) {
    test(`${name} at 40 columns`, async (t) => {
      assertFits(await shown(t, RECORDS, args, { columns: 40 }), 40);
    });
  }

  for (const [name, text] of Object.entries({
    "one long word": "x".repeat(130),
    ideographs: "灯".repeat(130),
    "combining marks": "e\u0301".repeat(65),
    "joined emoji": "👩🏽‍💻 ".repeat(26),
    "emoji with a variation selector": "❤️ ⚠️ ".repeat(22),
  })) {
    test(`with ${name}`, async (t) => {
      const records = [{ ...TOOLING, title: text, summary: text.repeat(2) }];

      assertFits(await shown(t, records, ["search"]), 80);
      assertFits(await shown(t, records, ["show", TOOLING.id]), 80);
    });
  }

  test("but a link, which stays whole", async (t) => {
    const applicationUrl = `https://lantern.example/${"long-path/".repeat(15)}`;

    const output = await shown(t, [{ ...TOOLING, applicationUrl }], ["show", TOOLING.id]);

    assert.ok(linesOf(output).includes(`Apply: ${applicationUrl}`), output);
  });
});

describe("the table", RAW_TERMINAL, () => {
  test("never rounds the time left up", async (t) => {
    const records = [0, 1, 2].map((days) => listing(`in-${days}`, { deadlines: due(days + 0.4) }));

    const output = await shown(t, records, ["search"]);

    assert.deepEqual(output.match(/\(.*? days?\)/g), ["(<1 day)", "(1 day)", "(2 days)"]);
  });

  test("writes millions as millions, and rounds nothing", async (t) => {
    const paying = (maxAward) => listing(maxAward, { fundingInfo: { currency: "USD", maxAward } });

    const output = await shown(t, [paying(1_250_000), paying(49_999)], ["search"]);

    assert.match(output, /up to 49,?999 USD/);
    assert.match(output, /up to 1\.25M USD/);
  });
});

describe("colour", RAW_TERMINAL, () => {
  for (const args of [SCREENS["search-gaps"], SCREENS["show-one"], ["doctor"]]) {
    test(`of ${args[0]} gives way to NO_COLOR and to TERM=dumb`, async (t) => {
      const isColoured = async (env) => (await shown(t, RECORDS, args, { env })).includes(ESCAPE);

      assert.equal(await isColoured({}), true);
      assert.equal(await isColoured({ NO_COLOR: "1" }), false);
      assert.equal(await isColoured({ TERM: "dumb" }), false);
    });
  }
});

describe("a download", RAW_TERMINAL, () => {
  test("shows progress on a terminal, and wipes it", async (t) => {
    const hub = await openHub(t);
    const release = holdExport(hub);
    const terminal = await runInTerminal(t, ["search"], { hub });

    await terminal.waitFor("Downloading the catalog: 1 s");
    release();

    const { text } = await emulated((await terminal.exit()).output, 80);
    assert.match(text[0], /^TITLE/);
    assert.doesNotMatch(text.join("\n"), /Downloading/);
  });

  test("shows none in a pipe", async (t) => {
    const hub = await openHub(t);
    failExport(hub, faults.delay(1200));

    const { stdout, stderr } = await piped(["search"], { hub });

    assert.match(stdout, /^lantern:tooling-grants\t/);
    assert.equal(stderr, "");
  });
});

describe("hostile text neither moves the cursor nor recolours the screen", RAW_TERMINAL, () => {
  // Each with what is left of it to read.
  const ATTACKS = [
    ["\x1b[2J\x1b[H", "[2J[H"],
    ["\x1b[41m", "[41m"],
    ["\x9b3A", "3A"],
    ["\x1b]0;t\x07", "]0;t"],
    ["\x1bc", "c"],
    ["a\b\b\u202e\x0e", "a"],
    ["\r\v\f\u2028b", " b"],
  ];
  const holding = (text) => ({
    ...TOOLING,
    title: text,
    summary: text,
    description: text,
    ecosystems: [text],
    categories: [text],
    operatingOrganizations: [{ name: text, slug: "lantern" }],
    deadlines: [{ ...TOOLING.deadlines[0], label: text }],
    fundingDetails: { fundingType: "grant", [text]: [{ [text]: text }] },
  });
  const [hostile, harmless] = [0, 1].map((side) => ATTACKS.map((pair) => pair[side]).join(""));

  for (const args of [["search", "--facets"], SCREENS["show-one"], ["show", TOOLING.id, WIDE.id]]) {
    test(args.join(" "), async (t) => {
      const screenOf = async (text) => {
        const output = await shown(t, [holding(text), WIDE], args);
        return emulated(output.replace(/\d+ s old/, "0 s old"), 80);
      };

      const screen = await screenOf(hostile);

      assert.deepEqual(screen.events, []);
      assert.deepEqual(screen, await screenOf(harmless));
    });
  }

  test("JSON on a terminal holds no control character", async (t) => {
    for (const args of [["search"], SCREENS["show-one"]]) {
      const output = await shown(t, [holding(hostile)], [...args, "--format", "json"]);

      assert.doesNotMatch(output.slice(output.indexOf("{")).replaceAll("\n", ""), /[\p{C}\p{Zl}]/u);
    }
  });
});
