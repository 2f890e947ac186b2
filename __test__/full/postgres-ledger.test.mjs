// Reaching a PostgreSQL ledger safely, and looking after it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { startIssuer, startServe } from "../remote/index.mjs";
import { makeCertificates, openHub, runCli, succeeded } from "../support/index.mjs";
import { startPostgres } from "./postgres.mjs";

test("a ledger in a PostgreSQL that wants TLS and a password", async (t) => {
  const { caFile, tls } = await makeCertificates(t);
  const cluster = await startPostgres(t, { tls });
  const [hub, issuer] = [await openHub(t), await startIssuer(t)];

  async function newLedger() {
    const { url, env, query } = await cluster.newDatabase({ ca: readFileSync(caFile) });
    return { url: `${url}?sslmode=require`, env: { ...env, NODE_EXTRA_CA_CERTS: caFile }, query };
  }
  const accounts = ({ url, env }, ...args) =>
    runCli(["accounts", ...args, "--ledger", url], { hub, env });

  /** Both commands must end with `code`, saying `why` and not the password. */
  async function assertRefused({ url, env }, code, why, password = env.PGPASSWORD) {
    for (const command of [
      ["serve", "--listen", "127.0.0.1:0", "--issuer", issuer.url],
      ["accounts"],
    ]) {
      const run = await runCli([...command, "--ledger", url], { hub, env });
      assert.match(run.stderr, why);
      assert.equal(run.code, code, run.stderr);
      assert.ok(!(run.stdout + run.stderr).includes(password), "the password was printed");
    }
  }

  await t.test("a private CA is trusted; usage is listed and credits are granted", async (t) => {
    const ledger = await newLedger();
    assert.equal((await accounts(ledger)).stdout, "The ledger has no accounts yet.\n");
    const args = ["--ledger", ledger.url];
    const server = await startServe(t, { hub, issuer, args, env: ledger.env });
    const token = await issuer.token(server.audience, { sub: "ada" });
    succeeded(await server.call("search", { query: "lantern" }, { token }));

    const granted = await accounts(ledger, "grant", "ada", "500");
    assert.equal(granted.code, 0, granted.stderr);
    const ahead = await accounts(ledger, "grant", "grace", "7", "--issuer", issuer.url);
    assert.equal(ahead.code, 0, ahead.stderr);

    const listed = JSON.parse((await accounts(ledger, "--json")).stdout);
    assert.deepEqual(
      listed.map(({ issuer, subject, usage }) => [
        issuer,
        subject,
        usage.monthlyCredits.used,
        usage.grantedCredits,
      ]),
      [
        [issuer.url, "ada", 1, 500],
        [issuer.url, "grace", 0, 7],
      ],
    );
    const credits = await server.call("fetch", { id: "rfphub://account/credits" }, { token });
    const { balance, monthly } = succeeded(credits).data;
    assert.equal(balance, monthly.limit - 1 + 500, "the running server sees the grant");
    assert.ok(!server.stderr().includes(ledger.env.PGPASSWORD), "the password was logged");
  });

  await t.test("sslmode=verify-full, as hosted databases give it, is understood", async () => {
    const { url, env } = await newLedger();
    const run = await accounts({ url: url.replace("=require", "=verify-full"), env });
    assert.equal(run.code, 0, run.stderr);
  });

  await t.test("a certificate from another CA is refused", async (t) => {
    const { url, env } = await newLedger();
    for (const NODE_EXTRA_CA_CERTS of [undefined, (await makeCertificates(t)).caFile]) {
      await assertRefused({ url, env: { ...env, NODE_EXTRA_CA_CERTS } }, 1, /certificate/);
    }
  });

  await t.test("a certificate for another name is refused", async () => {
    const { url, env } = await newLedger();
    await assertRefused({ url: url.replace("127.0.0.1", "localhost"), env }, 1, /certificate/);
  });

  await t.test("a wrong or missing password is refused", async () => {
    const { url, env } = await newLedger();
    const wrong = "not-the-secret";
    for (const PGPASSWORD of [wrong, undefined]) {
      await assertRefused({ url, env: { ...env, PGPASSWORD } }, 1, /password/, wrong);
    }
  });

  await t.test("a password in the URL is refused, though it is right", async () => {
    const { url, env } = await newLedger();
    const { PGPASSWORD } = env;
    for (const holding of [url.replace("@", `:${PGPASSWORD}@`), `${url}&password=${PGPASSWORD}`]) {
      await assertRefused({ url: holding, env }, 2, /PGPASSWORD/);
    }
  });

  await t.test("a newer schema is refused, and left as it is", async () => {
    const ledger = await newLedger();
    await accounts(ledger);
    await ledger.query("UPDATE rfphub_schema SET version = 99");

    await assertRefused(ledger, 2, /schema version 99, which needs a newer release/);

    assert.deepEqual(await ledger.query("SELECT version FROM rfphub_schema"), [{ version: 99 }]);
  });
});

test("a database without TLS is refused when the URL asks for it", async (t) => {
  const { url, env } = await (await startPostgres(t)).newDatabase();

  const run = await runCli(["accounts", "--ledger", `${url}?sslmode=require`], { env });

  assert.match(run.stderr, /TLS/);
  assert.equal(run.code, 1);
});
