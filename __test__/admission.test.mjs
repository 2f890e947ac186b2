// What the Standard allows and a preview still refuses, from just inside each limit and just past it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { makeDocument } from "./hub/records.mjs";
import {
  assertProblems,
  assertValid,
  operator,
  reportOn,
  reportsOn,
  times,
  withDetails,
} from "./offline/index.mjs";
import { KEY, REDACTED, runCli } from "./support/index.mjs";

const BODY_LIMIT = 256 * 1024;

/** A document of exactly `bytes` when compact, most of them in two-byte characters. */
function weighing(bytes) {
  const room = bytes - Buffer.byteLength(JSON.stringify(makeDocument({ eligibility: "" })));
  return makeDocument({ eligibility: "é".repeat(Math.floor(room / 2)) + "e".repeat(room % 2) });
}

/** Text of `units` UTF-16 units, in half as many code points. */
const astral = (units) => "🌱".repeat(Math.floor(units / 2)) + "a".repeat(units % 2);

const ENTRIES = {
  ecosystems: (n) => `Chain ${n}`,
  categories: (n) => `Topic ${n}`,
  milestones: () => ({}),
  operatingOrganizations: () => operator(),
  sponsoringOrganizations: () => operator(),
  deadlines: (n) => ({ deadlineType: "rolling", label: `Round ${n}` }),
  socialLinks: (n) => ({ platform: "blog", url: `https://example.org/${n}` }),
};

/** Each is a pointer, the limit, its unit, and how to make a document of a given size. */
const LIMITS = [
  ["/title", 256, "ASCII characters", (n) => makeDocument({ title: "t".repeat(n) })],
  ["/title", 256, "UTF-16 units", (n) => makeDocument({ title: astral(n) })],
  ["/description", 50_000, "UTF-16 units", (n) => makeDocument({ description: astral(n) })],
  ["/id", 100, "characters", (n) => makeDocument({ id: "example-org:".padEnd(n, "x") })],
  ["", BODY_LIMIT, "bytes", weighing],
  [
    "/fundingInfo/budget",
    2 ** 53 - 1,
    "tokens",
    (n) => makeDocument({ fundingInfo: { budget: n } }),
  ],
  ...Object.entries(ENTRIES).map(([name, entry]) => [
    `/${name}`,
    100,
    "entries",
    (n) => makeDocument({ [name]: times(n, entry) }),
  ]),
];

for (const [pointer, limit, unit, make] of LIMITS) {
  test(`${pointer || "the document"} takes ${limit} ${unit} and no more`, async (t) => {
    const [inside, past] = await reportsOn(t, [make(limit), make(limit + 1)]);

    assertValid(inside);
    assertProblems(past, "hub", { [pointer]: new RegExp(`at most ${limit}\\b`) });
  });
}

test("a summary stops at the Standard's 500 code points, and no other limit is offered", async (t) => {
  const summaries = [astral(1000), "s".repeat(501), "s".repeat(1001)];

  const [inside, ...past] = await reportsOn(
    t,
    summaries.map((summary) => makeDocument({ summary })),
  );

  assertValid(inside);
  for (const report of past) assertProblems(report, "standard", { "/summary": /at most 500/ });
});

test("nested arrays and nested texts have no limit of their own", async (t) => {
  const document = withDetails(
    "hackathon",
    { tracks: times(101, (n) => `Track ${n}`) },
    {
      milestones: [{ title: "t".repeat(257) }],
      operatingOrganizations: [operator({ description: "d".repeat(50_001) })],
    },
  );

  assertValid(await reportOn(t, document));
});

test("a file's indentation does not count towards the body", async () => {
  const input = JSON.stringify(weighing(BODY_LIMIT), null, 8);

  assert.equal((await runCli(["validate", "-"], { input })).code, 0);
});

const filed = (id, publisher) =>
  makeDocument({
    id,
    source: { publisher },
    operatingOrganizations: [operator({ slug: "first" }), operator({ slug: "second" })],
    sponsoringOrganizations: [operator({ slug: "sponsor" })],
  });

for (const [id, publisher, problems] of [
  ["first:a", undefined, {}],
  ["first:a:b", null, {}],
  ["first:a", "  ", {}],
  ["second:a", " second\n", {}],
  ["second:a", undefined, { "/id": /must be first:<name>/ }],
  ["first:a", "second", { "/id": /must be second:<name>/ }],
  ["First:a", undefined, { "/id": /first:<name>/ }],
  ["firstly:a", undefined, { "/id": /first:<name>/ }],
  ["first:", undefined, { "/id": /first:<name>/ }],
  ["first", undefined, { "/id": /first:<name>/ }],
  ["sponsor:a", "sponsor", { "/source/publisher": /operating organization/ }],
  ["first:a", "First", { "/source/publisher": /operating organization/ }],
]) {
  const verdict = Object.keys(problems).length === 0 ? "accepted" : "refused";
  test(`the id ${id} with publisher ${JSON.stringify(publisher)} is ${verdict}`, async (t) => {
    assertProblems(await reportOn(t, filed(id, publisher)), "hub", problems);
  });
}

test("every link is held to https, except $schema", async (t) => {
  const url = "http://example.org/";
  const socialLinks = [{ platform: "blog", url }];
  const links = { website: url, logoUrl: url, bannerUrl: url, socialLinks };
  const document = makeDocument({
    ...links,
    $schema: url,
    applicationUrl: url,
    description: url,
    source: { snapshotUrl: url },
    operatingOrganizations: [operator(links)],
    sponsoringOrganizations: [operator(), operator(links)],
  });
  const pointers = ["", "/operatingOrganizations/0", "/sponsoringOrganizations/1"]
    .flatMap((holder) =>
      ["website", "logoUrl", "bannerUrl", "socialLinks/0/url"].map((link) => `${holder}/${link}`),
    )
    .concat("/applicationUrl", "/source/snapshotUrl");

  const expected = Object.fromEntries(pointers.map((pointer) => [pointer, /https:\/\//]));
  assertProblems(await reportOn(t, document), "hub", expected);
});

test("https is read in any case, and http passes for loopback alone", async (t) => {
  const reportsFor = (links) =>
    reportsOn(
      t,
      links.map((website) => makeDocument({ website })),
    );

  const accepted = await reportsFor([
    "HTTPS://example.org",
    "http://localhost:3000/a",
    "http://127.0.0.1/",
    "http://[::1]/",
  ]);
  const refused = await reportsFor([
    "http://localhost.example.org/",
    "http://localhost@example.org/",
    "https:example.org",
    "mailto:grants@example.org",
    "ipfs://bafyexample",
  ]);

  accepted.forEach(assertValid);
  for (const report of refused) assertProblems(report, "hub", { "/website": /https:\/\// });
});

test("NUL is refused at any depth, and other control characters are not", async (t) => {
  const holding = (text) => makeDocument({ title: text, milestones: [{}, { criteria: text }] });

  const [nul, others] = await reportsOn(t, [holding("a\0b"), holding("a\u0001\t\n\\u0000b")]);

  assertProblems(nul, "hub", { "/title": /NUL/, "/milestones/1/criteria": /NUL/ });
  assertValid(others);
});

test("a leap second is refused only where the Hub stores an instant", async (t) => {
  const date = "2036-12-31T23:59:60Z";
  const deadlines = [{ deadlineType: "fixed", date }];

  const report = await reportOn(t, makeDocument({ opensAt: date, postedAt: date, deadlines }));

  assertProblems(report, "hub", { "/opensAt": /second 60/, "/postedAt": /second 60/ });
});

test("a number that would be rounded is refused however it is written", async () => {
  for (const number of ["9007199254740993", "-9007199254740992", "1e21", "1".padEnd(40, "0")]) {
    const input = JSON.stringify(makeDocument({ "@context": ["?"] })).replace('"?"', number);

    const { stdout } = await runCli(["validate", "--json", "-"], { input });

    assertProblems(JSON.parse(stdout)[0], "hub", { "/@context/0": /rounded/ });
  }
});

test("a key is refused in any text or member name, and is not repeated", async (t) => {
  const document = makeDocument({
    description: `Use ${KEY} to apply.`,
    website: `https://example.org/?key=${KEY}`,
    ecosystems: ["rfph_abc", "xrfph_abcd"],
    "@context": { [KEY]: true },
  });

  const report = await reportOn(t, document);

  const pointers = ["/description", "/website", "/ecosystems/1", `/@context/${REDACTED}`];
  assertProblems(report, "hub", Object.fromEntries(pointers.map((path) => [path, /API key/])));
  assert.ok(!JSON.stringify(report).includes(KEY));
});

test("the configured key is refused whatever its shape", async (t) => {
  const key = "an-unusual-credential";

  const report = await reportOn(t, makeDocument({ summary: `See ${key}.` }), { key });

  assertProblems(report, "hub", { "/summary": /API key/ });
});

test("the Hub's rules are reported together with the Standard's", async (t) => {
  const document = makeDocument({ id: "other:a", title: "t".repeat(257), status: undefined });

  const { problems } = await reportOn(t, document);

  assert.deepEqual(problems.map(({ rule, path }) => `${rule} ${path}`).sort(), [
    "hub /id",
    "hub /title",
    "standard /status",
  ]);
});
