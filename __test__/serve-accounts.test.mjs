import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { faults } from "./hub/index.mjs";
import { startIssuer, startServe } from "./remote/index.mjs";
import {
  failed,
  failFetch,
  inOneMinute,
  modeOf,
  openHub,
  POSIX_ONLY,
  RECORD,
  runCli,
  scratchDir,
  succeeded,
  until,
} from "./support/index.mjs";

const LISTING = `rfphub://opportunities/${RECORD.id}`;
const LEDGER = "ledger.sqlite";

const instant = (ms) => new Date(ms).toISOString().replace(".000", "");
const endOf = (ms) => instant((Math.floor(Date.now() / ms) + 1) * ms);
const nextMinute = () => endOf(60_000);
const nextDay = () => endOf(86_400_000);
const nextMonth = (now = new Date()) =>
  instant(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() + 1));

/** Starts afresh if it fails while the minute turns, as it does when the day or the month does. */
const steady = (name, body) => test(name, (t) => inOneMinute(() => body(t)));

/** A server under `policy`. `as(sub)` calls it as that account, and `cli` runs `accounts`. */
async function metered(t, policy = {}, options = {}) {
  const [hub, issuer] = [await openHub(t), options.issuer ?? (await startIssuer(t))];
  const args = ["--policy", join(scratchDir(t), "policy.json")];
  writeFileSync(args[1], JSON.stringify(policy));
  const server = await startServe(t, { hub, issuer, args, ...options });
  const as = (sub, claims) => {
    const call = async (name, args) =>
      server.call(name, args, { token: await issuer.token(server.audience, { sub, ...claims }) });
    const fetch = (id) => call("fetch", { id });
    const read = async (what) => succeeded(await fetch(`rfphub://account/${what}`)).data;
    return { call, fetch, read, search: (args = {}) => call("search", args) };
  };
  const cli = (...words) => runCli(["accounts", ...words, ...args], { stateDir: server.stateDir });
  return { hub, issuer, server, as, ada: as("ada"), cli };
}

/** A state directory with a ledger whose bytes `change` has edited. */
async function editedLedger(t, change) {
  const stateDir = join(scratchDir(t), "state");
  await runCli(["accounts", "grant", "first", "1", "--issuer", "https://id.test"], { stateDir });
  await runCli(["accounts"], { stateDir });
  const bytes = readFileSync(join(stateDir, LEDGER));
  change(bytes);
  writeFileSync(join(stateDir, LEDGER), bytes);
  return stateDir;
}

steady("the defaults apply, and no account sees another's usage", async (t) => {
  const { as, ada } = await metered(t);
  succeeded(await ada.search());

  assert.deepEqual(await ada.read("usage"), {
    rateLimit: { limit: 120, used: 2, remaining: 118, resetsAt: nextMinute() },
    dailyQuota: { limit: 2000, used: 1, remaining: 1999, resetsAt: nextDay() },
  });
  const { costs: _, ...credits } = await ada.read("credits");
  const monthly = { limit: 20_000, used: 1, remaining: 19_999, resetsAt: nextMonth() };
  assert.deepEqual(credits, { balance: 19_999, monthly, granted: 0 });
  assert.equal((await as("Ada").read("usage")).rateLimit.used, 1);
  assert.equal((await as("Ada").read("credits")).balance, 20_000);
  for (const path of ["account/ada/usage", "account/usage?sub=ada", "accounts/ada"]) {
    failed(await as("bob").fetch(`rfphub://${path}`), "invalid_arguments");
  }
});

steady("failed calls and account reads are free, but count against the rate", async (t) => {
  const { hub, as, ada } = await metered(t);
  failFetch(hub, faults.html());

  failed(await ada.fetch(LISTING), "exec_failed");
  failed(await ada.fetch("rfphub://opportunities/no:such"), "not_found");
  failed(await ada.search({ limit: 0 }), "invalid_arguments");
  assert.equal(await as("ada", { scope: "" }).search(), undefined);

  assert.equal((await ada.read("credits")).balance, 20_000);
  const { rateLimit, dailyQuota } = await ada.read("usage");
  assert.deepEqual([rateLimit.used, dailyQuota.used], [6, 0]);
});

steady("a call of a tool that does not exist counts against the rate", async (t) => {
  const { ada } = await metered(t);

  await ada.call("submit_opportunity", {});

  assert.equal((await ada.read("usage")).rateLimit.used, 2);
});

const limits = [
  ["perMinute", "rate_limited", "rate limit of 2 calls a minute", nextMinute],
  ["perDay", "quota_exceeded", "daily quota of 2 calls", nextDay],
  ["monthlyCredits", "credit_balance_insufficient", "monthly 2 credits", nextMonth],
];
for (const [term, code, name, lifts] of limits) {
  steady(`${code} names its limit and when it lifts, and spares the Hub`, async (t) => {
    const { hub, as, ada } = await metered(t, { defaults: { [term]: 2 } });
    succeeded(await ada.fetch(LISTING));
    succeeded(await ada.fetch(LISTING));
    const asked = hub.requests.length;

    const text = failed(await ada.fetch(LISTING), code);

    assert.ok(text.includes(name) && text.includes(lifts()), text);
    assert.equal(hub.requests.length, asked);
    succeeded(await as("bob").fetch(LISTING));
    if (term === "perMinute") failed(await ada.fetch("rfphub://account/usage"), code);
    else assert.equal((await ada.read("credits")).monthly.used, 2);
  });
}

steady("a cost is taken whole, from the allowance and then from a grant", async (t) => {
  const policy = { defaults: { monthlyCredits: 5 }, costs: { "opportunity.search": 3 } };
  const { ada, cli } = await metered(t, policy);
  const left = async () => {
    const { balance, monthly, granted } = await ada.read("credits");
    return [balance, monthly.remaining, granted];
  };
  succeeded(await ada.search());
  assert.match(failed(await ada.search(), "credit_balance_insufficient"), /costs 3,.* is 2\./);

  assert.equal((await cli("grant", "ada", "1")).code, 0);
  assert.equal((await cli("grant", "ada", "3")).code, 0);

  assert.deepEqual(await left(), [6, 2, 4]);
  succeeded(await ada.search());
  assert.deepEqual(await left(), [3, 0, 3]);
  succeeded(await ada.search());
  assert.deepEqual(await left(), [0, 0, 0]);
});

steady("a result is withheld if its credit was spent while it was computed", async (t) => {
  const { hub, ada } = await metered(t, { defaults: { monthlyCredits: 1 } });
  let release;
  failFetch(hub, (_request, _response, serve) => {
    release = serve;
  });
  const slow = ada.fetch(LISTING);
  await until(() => release, "the call to reach the Hub", 45_000);

  succeeded(await ada.search());
  release();

  failed(await slow, "credit_balance_insufficient");
});

steady("usage outlives a kill, a lowered limit owes nothing, and issuers are apart", async (t) => {
  const { server, issuer, ada, cli } = await metered(t);
  const { stateDir } = server;
  succeeded(await ada.search());
  succeeded(await ada.search());
  server.child.kill("SIGKILL");
  await server.exited;

  const again = await metered(t, { defaults: { monthlyCredits: 1 } }, { issuer, stateDir });
  const elsewhere = await metered(t, {}, { stateDir });

  const { balance, monthly } = await again.ada.read("credits");
  assert.deepEqual([balance, monthly.used, monthly.remaining], [0, 2, 0]);
  assert.equal((await elsewhere.ada.read("credits")).monthly.used, 0);
  assert.equal((await cli("grant", "ada", "5")).code, 2, "the subject is ambiguous");
});

describe("accounts", () => {
  steady("lists usage under the policy, as text and as JSON", async (t) => {
    const { issuer, as, ada, cli } = await metered(t, { accounts: { ada: { perDay: 7 } } });
    assert.match((await cli()).stdout, /no accounts yet/);
    succeeded(await as("eve\u001b[2J\nadmin").search());
    succeeded(await ada.search());
    await cli("grant", "bob", "9", "--issuer", issuer.url);

    const { stdout } = await cli();
    const [first, second] = JSON.parse((await cli("--json")).stdout);

    assert.ok(stdout.startsWith(`ada at ${issuer.url}\n  calls today: 1 of 7\n`), stdout);
    assert.match(stdout, /0 of 20000; granted and unspent: 9; balance: 20009\n/);
    assert.ok(!stdout.includes("\u001b") && !stdout.includes("\nadmin"), stdout);
    assert.deepEqual([first.issuer, first.subject, second.subject], [issuer.url, "ada", "bob"]);
    assert.deepEqual([first.usage.dailyQuota.limit, second.usage.grantedCredits], [7, 9]);
  });

  const refused = [
    ["an unknown subject without an issuer", ["ada", "5"]],
    ["no credits", ["ada", "0", "--issuer", "https://id.test"]],
    ["a fraction", ["ada", "1.5", "--issuer", "https://id.test"]],
    ["an issuer that serve would refuse", ["ada", "5", "--issuer", "id.test"]],
    ["an empty subject", ["", "5", "--issuer", "https://id.test"]],
  ];
  for (const [name, words] of refused) {
    test(`grant refuses ${name}`, async () => {
      const { code, stdout } = await runCli(["accounts", "grant", ...words]);

      assert.deepEqual({ code, stdout }, { code: 2, stdout: "" });
    });
  }
});

describe("the ledger", () => {
  test("of a newer schema is refused", async (t) => {
    const USER_VERSION_OFFSET = 60;
    const stateDir = await editedLedger(t, (bytes) => {
      assert.equal(bytes.readUInt32BE(USER_VERSION_OFFSET), 1);
      bytes.writeUInt32BE(2, USER_VERSION_OFFSET);
    });

    const { code, stderr } = await runCli(["accounts"], { stateDir });

    assert.equal(code, 2);
    assert.match(stderr, /schema version 2.*newer release/);
    await assert.rejects(metered(t, {}, { stateDir }), /schema version 2/);
  });

  test("that is damaged is refused, not rebuilt", async (t) => {
    const stateDir = await editedLedger(t, (bytes) => bytes.fill("x"));

    await assert.rejects(metered(t, {}, { stateDir }), /ledger\.sqlite.*restore it/);
  });

  steady("that refuses a charge withholds the result, and goes on serving", async (t) => {
    // A constraint of the same length, which the second charge breaks.
    const stateDir = await editedLedger(t, (bytes) =>
      bytes.write("  month_credits <= 1", bytes.indexOf("granted_credits >= 0")),
    );
    const { server, ada } = await metered(t, {}, { stateDir });
    succeeded(await ada.search());

    failed(await ada.search(), "unavailable");

    assert.equal((await ada.read("credits")).monthly.used, 1);
    await until(() => server.logs().some(({ event }) => event === "ledger_failed"), "the log");
  });

  test("and its journals are private", POSIX_ONLY, async (t) => {
    const { server, ada } = await metered(t);
    await ada.read("usage");

    const files = readdirSync(server.stateDir).filter((name) => name.startsWith(LEDGER));

    assert.deepEqual([...new Set(files.map((f) => modeOf(join(server.stateDir, f))))], [0o600]);
  });
});
