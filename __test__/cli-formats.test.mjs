import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { parse } from "csv-parse/sync";
import ICAL from "ical.js";
import { BOUNTY, CLOSED, due, piped, RECORDS, TOOLING, WIDE } from "./cli/index.mjs";
import { listing } from "./search/index.mjs";
import { openHub } from "./support/index.mjs";

async function exported(t, format, records, flags = ["--all"]) {
  const hub = await openHub(t, { records });
  return { hub, ...(await piped(["search", ...flags, "--format", format], { hub })) };
}

const rowsIn = ({ stdout }) => parse(stdout, { bom: true, columns: true });

function eventsIn({ stdout }) {
  const events = new ICAL.Component(ICAL.parse(stdout)).getAllSubcomponents("vevent");
  return events.map((event) => new ICAL.Event(event));
}

const toTheSecond = (date) => Math.floor(Date.parse(date) / 1000);

describe("CSV", { concurrency: 3 }, () => {
  test("is read back by another parser", async (t) => {
    const run = await exported(t, "CSV", RECORDS);

    const rows = rowsIn(run);

    assert.deepEqual(rows[0], {
      id: "t:tooling",
      title: "Lantern Tooling Grants",
      fundingType: "grant",
      status: "open",
      availability: "open",
      applyBy: TOOLING.deadlines[0].date,
      minAward: "5000",
      maxAward: "50000",
      budget: "1500000",
      currency: "USD",
      organizations: "Lantern Guild",
      ecosystems: "Ethereum, Moonlit",
      applyUrl: `${run.hub.origin}/v1/r/t%3Atooling/apply`,
      sourceUrl: `${run.hub.origin}/v1/r/t%3Atooling/source`,
    });
    assert.deepEqual(
      rows.map(({ title }) => title),
      RECORDS.map(({ title }) => title),
    );
    assert.ok(run.stdout.startsWith("\ufeffid,"), "Excel needs the mark to read UTF-8");
    assert.equal(run.stderr, "");
  });

  test("of no results is its header", async (t) => {
    const { stdout, stderr } = await exported(t, "csv", RECORDS, ["zebra"]);

    assert.match(stdout, /^\ufeffid,title,.*\r\n$/);
    assert.match(stderr, /No results/);
  });

  test("says how many names a cell leaves out", async (t) => {
    const ecosystems = Array.from({ length: 11 }, (_, n) => `Chain ${n}`);

    const [row] = rowsIn(await exported(t, "csv", [listing("many", { ecosystems })]));

    assert.match(row.ecosystems, /Chain 7, and 3 more$/);
  });

  test("gets no line or cell from a title", async (t) => {
    const title = 'a","b\r\nt:forged,"c\u2028d\u0085e\tf';

    const run = await exported(t, "csv", [listing("hostile", { title })]);

    assert.equal(run.stdout.split(/\r\n|[\r\n\u2028\u0085]/).length, 3);
    assert.equal(rowsIn(run)[0].title, 'a","b t:forged,"c d e f');
  });

  test("has no formula, whether commas or semicolons part the cells", async (t) => {
    const texts = ["=1+1", "+1", "-1", "@A1", "\t=1", "\r=1", "\u200b=1", "＝1", "a;=1", 'a;"=1'];
    const records = texts.map((text, n) => ({
      ...TOOLING,
      id: `${text}:${n}`,
      title: text,
      status: text,
      ecosystems: [text],
      operatingOrganizations: [{ name: text, slug: "lantern" }],
      fundingInfo: { currency: text, maxAward: 5 },
    }));

    const run = await exported(t, "csv", records);

    assert.equal(rowsIn(run).length, texts.length);
    assert.ok(rowsIn(run).some(({ title }) => title === "'=1+1"));
    for (const delimiter of [",", ";"]) {
      const lenient = { bom: true, delimiter, relax_quotes: true, relax_column_count: true };
      for (const cell of parse(run.stdout, lenient).flat()) {
        assert.doesNotMatch(cell.normalize("NFKC"), /^\s*[=+\-@]/);
      }
    }
  });
});

describe("ICS", { concurrency: 3 }, () => {
  test("holds the apply-by dates, and stderr counts the records without one", async (t) => {
    const run = await exported(t, "ics", [TOOLING, WIDE, BOUNTY, CLOSED]);

    const events = eventsIn(run);

    assert.deepEqual(
      events.map(({ summary, startDate }) => [summary, startDate.toUnixTime()]),
      [TOOLING, WIDE].map((r) => [`Apply by: ${r.title}`, toTheSecond(r.deadlines[0].date)]),
    );
    assert.match(events[0].description, /Lantern Guild\n5000–50000 USD.*\nid: t:tooling$/s);
    const link = events[0].component.getFirstPropertyValue("url");
    assert.equal(link, `${run.hub.origin}/v1/r/t%3Atooling/apply`);
    assert.match(run.stderr, /2 records with no apply-by date/);
  });

  test("takes the date to apply by, and not an event's", async (t) => {
    const deadlines = [{ ...due(2)[0], label: "event start" }, ...due(9)];

    const events = eventsIn(await exported(t, "ics", [listing("both", { deadlines })]));

    assert.deepEqual(
      events.map(({ startDate }) => startDate.toUnixTime()),
      [toTheSecond(deadlines[1].date)],
    );
  });

  test("reads a date with any offset as its instant", async (t) => {
    const dates = ["T12:00:00Z", " 12:00:00Z", "T17:30:00+05:30", "T13:00:00+0100"];
    const until = (time, n) =>
      listing(n, { deadlines: [{ ...due(0)[0], date: `2999-03-01${time}` }] });

    const events = eventsIn(await exported(t, "ics", dates.map(until)));

    assert.deepEqual(
      events.map(({ startDate }) => startDate.toString()),
      dates.map(() => "2999-03-01T12:00:00Z"),
    );
  });

  test("folds lines at 75 bytes, between characters, and ends them with CRLF", async (t) => {
    const title = "灯🏮é".repeat(40);

    const run = await exported(t, "ics", [{ ...TOOLING, title }]);

    for (const line of run.stdout.split("\r\n")) {
      assert.ok(Buffer.byteLength(line) <= 75 && !/[\r\n\ufffd]/.test(line), line);
    }
    assert.equal(eventsIn(run)[0].summary, `Apply by: ${title}`);
  });

  test("keeps a UID when the date, the title or the search changes", async (t) => {
    const changed = { ...TOOLING, title: "Lantern Grants, extended", deadlines: due(70) };

    const [before, other] = eventsIn(await exported(t, "ics", [TOOLING, WIDE]));
    const [after] = eventsIn(await exported(t, "ics", [changed], ["lantern"]));

    assert.equal(after.uid, before.uid);
    assert.notEqual(other.uid, before.uid);
    assert.equal(before.uid, "f85a03f7ba3278b5aadccf21a337c076@rfphub-mcp", "as in every release");
    assert.ok(after.sequence >= before.sequence && after.sequence < 2 ** 31);
  });

  test("gets no line, property or event from a title or a name", async (t) => {
    const text = "a\\nb;c,d\r\nEND:VEVENT\nBEGIN:VEVENT\rATTENDEE:x\u2028<b>\\";
    const operatingOrganizations = [{ name: text, slug: "lantern" }];
    const propertiesOf = ({ component }) => component.getAllProperties().map(({ name }) => name);

    const run = await exported(t, "ics", [{ ...TOOLING, title: text, operatingOrganizations }]);
    const usual = eventsIn(await exported(t, "ics", [TOOLING]));

    const [event] = eventsIn(run);
    assert.deepEqual(eventsIn(run).map(propertiesOf), usual.map(propertiesOf));
    assert.equal(event.summary, `Apply by: ${text.replace(/\s+/g, " ")}`);
    assert.equal(event.description.split("\n").length, usual[0].description.split("\n").length);
    assert.doesNotMatch(event.description, /[<>]/);
  });
});

for (const format of ["csv", "ics"]) {
  test(`${format} that holds only the first page says so`, async (t) => {
    const records = Array.from({ length: 12 }, (_, n) => listing(n, { deadlines: due(n + 1) }));

    const { stderr } = await exported(t, format, records, []);

    assert.match(stderr, /10 of 12 results.*--all/);
  });
}
