import assert from "node:assert/strict";
import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, describe, test } from "node:test";
import { startIssuer, startServe } from "./remote/index.mjs";
import {
  failed,
  inOneMinute,
  openHub,
  RECORD,
  runCli,
  scratchDir,
  succeeded,
} from "./support/index.mjs";

const SEARCH = ["search", {}];
const FUNDERS = ["search", { operation: "organization.search" }];
const LISTING = ["fetch", { id: `rfphub://opportunities/${RECORD.id}` }];
const USAGE = ["fetch", { id: "rfphub://account/usage" }];
const CREDITS = ["fetch", { id: "rfphub://account/credits" }];

const file = { after };
const [hub, issuer] = [await openHub(file), await startIssuer(file)];

/** The flag for a policy file: text and bytes as they are, anything else as JSON. */
function policyFlag(t, content) {
  const path = join(scratchDir(t), "policy.json");
  const isRaw = typeof content === "string" || Buffer.isBuffer(content);
  writeFileSync(path, isRaw ? content : JSON.stringify(content));
  return ["--policy", path];
}

/** Gives a function that makes a call as a subject. */
async function under(t, policy) {
  const server = await startServe(t, { hub, issuer, args: policyFlag(t, policy) });
  return async (sub, call) =>
    server.call(...call, { token: await issuer.token(server.audience, { sub }) });
}

/** Starts afresh if it fails while the minute turns, as it does when the day or the month does. */
const steady = (name, body) => test(name, (t) => inOneMinute(() => body(t)));

test("an account's term overrides the file's default, which overrides ours", async (t) => {
  const call = await under(t, {
    defaults: { perMinute: 50, perDay: 60 },
    accounts: { ada: { perDay: 7, monthlyCredits: 8 } },
  });
  const limitsOf = async (sub) => {
    const { rateLimit, dailyQuota } = succeeded(await call(sub, USAGE)).data;
    const { monthly } = succeeded(await call(sub, CREDITS)).data;
    return [rateLimit.limit, dailyQuota.limit, monthly.limit];
  };

  assert.deepEqual(await limitsOf("ada"), [50, 7, 8]);
  assert.deepEqual(await limitsOf("bob"), [50, 60, 20_000]);
});

steady("costs override the defaults, and a cost of 0 still uses the quota", async (t) => {
  const call = await under(t, {
    defaults: { monthlyCredits: 0, perDay: 1 },
    costs: { "opportunity.search": 0, "event.search": 5 },
  });

  failed(await call("ada", LISTING), "credit_balance_insufficient");
  succeeded(await call("ada", SEARCH));
  failed(await call("ada", SEARCH), "quota_exceeded");
  assert.deepEqual(succeeded(await call("ada", CREDITS)).data.costs, {
    "opportunity.search": 0,
    "organization.search": 1,
    "organization.resolve": 1,
    "event.search": 5,
    "opportunity.query": 2,
    "organization.query": 2,
    "opportunity.get": 1,
    "organization.card": 1,
    "account.usage": 0,
    "account.credits": 0,
  });
});

describe("permission_denied", () => {
  test("meets all but the listed accounts when the default denies", async (t) => {
    const call = await under(t, {
      defaults: { allow: false },
      accounts: { ada: { allow: true }, bob: { perDay: 5 } },
    });

    succeeded(await call("ada", SEARCH));
    for (const sub of ["bob", "Ada", "eve"]) {
      assert.match(failed(await call(sub, SEARCH), "permission_denied"), /any operation/);
    }
    failed(await call("eve", USAGE), "permission_denied");
  });

  test("follows the lists of operations, where a denial wins", async (t) => {
    const call = await under(t, {
      defaults: { denyOperations: ["organization.search"] },
      accounts: {
        ada: { denyOperations: [] },
        bob: { allowOperations: ["opportunity.get", "organization.search"] },
        eve: { allow: false, allowOperations: ["opportunity.search"] },
      },
    });
    const expected = { usual: "yes no yes", ada: "yes yes yes", bob: "no no yes", eve: "no no no" };

    for (const [sub, answers] of Object.entries(expected)) {
      for (const [index, request] of [SEARCH, FUNDERS, LISTING].entries()) {
        const result = await call(sub, request);
        if (answers.split(" ")[index] === "yes") succeeded(result);
        else failed(result, "permission_denied");
      }
    }
  });

  steady("names the operation, comes before the balance, and counts in the rate", async (t) => {
    const defaults = { denyOperations: ["opportunity.search"], monthlyCredits: 0, perMinute: 1 };
    const call = await under(t, { defaults });

    assert.match(failed(await call("ada", SEARCH), "permission_denied"), /opportunity\.search/);
    failed(await call("ada", SEARCH), "rate_limited");
  });
});

describe("the file is read", () => {
  const text = '{\r\n  "accounts": { "zoë": { "perDay": 7 } }\r\n}\r\n';
  const cases = [
    ["with CRLF", text],
    ["with a byte order mark", `\ufeff${text}`],
    ["in UTF-16LE", Buffer.from(`\ufeff${text}`, "utf16le")],
    ["in UTF-16BE", Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
    ["at 10 MiB", " ".repeat((10 << 20) - Buffer.byteLength(text)) + text],
  ];
  for (const [name, content] of cases) {
    test(name, async (t) => {
      const grant = ["grant", "zoë", "1", "--issuer", issuer.url, "--json"];

      const { stdout, stderr } = await runCli(["accounts", ...grant, ...policyFlag(t, content)]);

      assert.doesNotMatch(stderr, /policy/);
      assert.equal(JSON.parse(stdout)[0].usage.dailyQuota.limit, 7);
    });
  }
});

describe("the file is refused", () => {
  const cases = [
    ["when empty", "", /line 1/],
    ["when not JSON", '{\n"defaults": }', /line 2/],
    ["when a list", [], /./],
    ["with an unknown section", { default: {} }, /default/],
    ["with a misspelt term", { accounts: { eve: { deny: true } } }, /deny/],
    ["with an unknown operation", { defaults: { denyOperations: ["search"] } }, /search/],
    ["with a negative limit", { defaults: { perDay: -1 } }, /-1/],
    ["with a fractional cost", { costs: { "event.search": 0.5 } }, /0\.5/],
    ["with a cost for an account read", { costs: { "account.usage": 1 } }, /usage is always free/],
    ["with an account twice", '{"accounts": {"eve": {"allow": false}, "eve": {}}}', /duplicate/],
  ];
  for (const [name, content, reason] of cases) {
    test(name, async (t) => {
      const { code, stderr } = await runCli(["accounts", ...policyFlag(t, content)]);

      assert.equal(code, 2);
      assert.match(stderr, /policy file is unusable/);
      assert.match(stderr, reason);
    });
  }

  test("when missing, and serve does not start", async (t) => {
    const args = ["--policy", join(scratchDir(t), "missing.json")];

    await assert.rejects(startServe(t, { args }), /policy file is unusable/);
  });
});

describe("an anonymous server", () => {
  async function anonymous(t, defaults, ...args) {
    const server = await startServe(t, { hub, args: [...policyFlag(t, { defaults }), ...args] });
    const from = (address) => server.call(...SEARCH, { headers: { "x-forwarded-for": address } });
    return { server, from };
  }

  steady("limits the rate by address, and IPv6 by /64", async (t) => {
    const { from } = await anonymous(t, { perMinute: 1 }, "--trusted-proxy", "127.0.0.1");

    for (const address of ["203.0.113.1", "203.0.113.2", "2001:db8::1", "2001:db8:0:1::1"]) {
      succeeded(await from(address));
    }
    for (const address of ["203.0.113.1", "::ffff:203.0.113.2", "2001:db8::8000:0:0:2"]) {
      assert.match(failed(await from(address), "rate_limited"), /of 1 call.* lifts at .*:00Z/);
    }
  });

  steady("gives no fresh limit for an address that a caller claims", async (t) => {
    const { from } = await anonymous(t, { perMinute: 1 });

    succeeded(await from("203.0.113.1"));
    failed(await from("203.0.113.2"), "rate_limited");
  });

  test("has permissions, but no quota, credits, accounts or ledger", async (t) => {
    const defaults = { perDay: 0, monthlyCredits: 0, denyOperations: ["organization.search"] };
    const { server } = await anonymous(t, defaults);

    succeeded(await server.call(...SEARCH, { token: "ignored" }));
    failed(await server.call(...FUNDERS), "permission_denied");
    assert.match(failed(await server.call(...USAGE), "permission_denied"), /anonymous/);
    assert.equal(existsSync(join(server.stateDir, "ledger.sqlite")), false);
  });

  test("is not held to the budgets of stdio", async (t) => {
    const { server } = await anonymous(t, {});

    for (let count = 0; count < 61; count++) succeeded(await server.call(...SEARCH));

    assert.equal(existsSync(join(server.stateDir, "policy-counters.json")), false);
  });
});
