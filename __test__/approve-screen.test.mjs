import assert from "node:assert/strict";
import { test } from "node:test";
import { daysFromNow, makeDocument } from "./hub/index.mjs";
import { bindingOf, openDesk, POSIX_ONLY, plantPreview, review } from "./support/index.mjs";

const SUMMARY = "You are approving:";

/** What `approve` shows of a preview of `document`, on 80 columns. */
async function screenOf(t, document) {
  const desk = await openDesk(t);
  const output = (await review(t, desk, plantPreview(desk, { document }))).output();
  const summary = output.slice(output.lastIndexOf(`\n${SUMMARY}`) + 1);
  const shown = JSON.parse(/^\{$.*^\}$/ms.exec(output)[0]);
  return { desk, output, summary, shown };
}

// Windows' console redraws what it is given, so there the output is not the command's own.
test("shows the five bindings, the whole document, then a summary", POSIX_ONLY, async (t) => {
  const document = makeDocument({
    description: "Words. ".repeat(7000),
    applicationUrl: "https://example-org.example/apply",
    fundingInfo: { currency: "USD", minAward: 900, maxAward: 100 },
  });

  const { desk, output, summary, shown } = await screenOf(t, document);

  for (const part of Object.values(bindingOf(desk, document))) assert.ok(output.includes(part));
  assert.deepEqual(shown, document);
  const facts = [desk.origin, document.title, "900–100 USD", document.applicationUrl, "minAward"];
  for (const fact of facts) assert.ok(summary.includes(fact), `${fact} in ${summary}`);
  assert.doesNotMatch(summary, /Words/);
});

test("makes control and invisible characters visible everywhere", POSIX_ONLY, async (t) => {
  const hostile = "\x1b[2J\x9b1A\r\b\x07\x7f\u202e\u2066\u200b\u00ad\u2028\ufe0f\u3164\u{e0041}";
  const document = makeDocument({
    title: `Round${hostile}\n  Destination  https://forged.example`,
    description: `${hostile}\n${SUMMARY}`,
    fundingInfo: { currency: "\x1b[8m\u202eUSD", budget: 5 },
    "@context": { [hostile]: [hostile] },
  });

  const { output, summary, shown } = await screenOf(t, document);

  assert.deepEqual(shown, document);
  assert.doesNotMatch(
    output.replaceAll("\n", ""),
    /[\p{Cc}\p{Cf}\p{Zl}\p{Default_Ignorable_Code_Point}]/u,
  );
  assert.match(summary, /Round\\u001b.*\\u202e/);
  assert.equal(summary.match(/^ *Destination/gm).length, 1);
});

test("keeps the longest summary and its prompt within 80 by 24", POSIX_ONLY, async (t) => {
  const tier = { severity: "odd", assetType: "odd", payout: { model: "range", min: 9, max: 1 } };
  const deadline = (days) => ({ deadlineType: "fixed", date: daysFromNow(-days), label: "odd" });
  const document = makeDocument({
    id: `example-org:${"r".repeat(88)}`,
    fundingType: "bounty",
    title: "助".repeat(256),
    applicationUrl: `https://example-org.example/${"a".repeat(2000)}`,
    fundingInfo: { minAward: 2 ** 52, maxAward: 2 ** 51 },
    deadlines: [1, 2, 3, 4].map(deadline),
    fundingDetails: {
      fundingType: "bounty",
      bountyKind: "security",
      rewardTiers: Array(5).fill(tier),
    },
  });

  const { summary } = await screenOf(t, document);

  const height = (line) => Math.ceil(line.replaceAll("助", "..").length / 80) || 1;
  const rows = summary.split("\n").reduce((sum, line) => sum + height(line), 0);
  assert.ok(rows <= 24, `${rows} rows:\n${summary}`);
  assert.match(summary, /\d+ more warnings/);
});

test("the summary does not cut the host off a long apply link", POSIX_ONLY, async (t) => {
  const applicationUrl = `https://example-org.example${".apply".repeat(25)}@elsewhere.example/`;
  const { summary } = await screenOf(t, makeDocument({ applicationUrl }));
  assert.match(summary, /elsewhere\.example/);
});

test("the summary does not call a bounty with a reward unpaid", POSIX_ONLY, async (t) => {
  const document = makeDocument({ fundingType: "bounty", fundingInfo: { currency: "USD" } });
  const { summary } = await screenOf(t, document);
  assert.doesNotMatch(summary, /none stated/);
});
