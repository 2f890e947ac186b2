// A fake RFP Hub on loopback. It keeps the real one's traps, because a client that passes against
// a friendlier Hub proves nothing. `../full/` holds it to recordings of the real one.

import { setTimeout as sleep } from "node:timers/promises";
import { Accounts } from "./accounts.mjs";
import { Catalog } from "./catalog.mjs";
import { RateLimit } from "./rate-limit.mjs";
import { sampleRecords } from "./records.mjs";
import { send } from "./reply.mjs";
import { route } from "./router.mjs";
import { listen } from "./server.mjs";
import { Standard } from "./submission/standard.mjs";
import { Submissions } from "./submission/store.mjs";
import { Traffic } from "./traffic.mjs";

export * as faults from "./faults.mjs";
export { daysFromNow, makeDocument, makeRecord, sampleRecords } from "./records.mjs";

/**
 * @param {object} [options]
 * @param {object[]} [options.records] The public set, in the order of insertion.
 * @param {number} [options.latencyMs] Added to every request.
 * @param {number} [options.exportMaxAge] The export's lifetime in seconds.
 * @param {{key: string | Buffer, cert: string | Buffer}} [options.tls] Serve https.
 * @param {object} [options.schema] The Standard. Without it, only required members are checked.
 * @param {boolean} [options.later] Behave as the Hub's versions after August 2026 do.
 * @param {boolean} [options.record] Whether to keep `requests`; benchmarks turn it off.
 * @param {() => number} [options.now] The Hub's clock, in milliseconds.
 * @param {"ok" | "unavailable" | "disabled"} [options.duplicateCheck]
 * @param {number} [options.pendingLimit] Submissions that one account may have in review.
 * @param {number} [options.submitsPerMinute]
 */
export async function startHub({
  records = sampleRecords(),
  latencyMs = 0,
  exportMaxAge = 300,
  tls,
  schema,
  later = false,
  record = true,
  now = Date.now,
  duplicateCheck = "ok",
  pendingLimit = 5,
  submitsPerMinute = 60,
} = {}) {
  const traffic = new Traffic({ record });
  const catalog = new Catalog(records, now);
  const accounts = new Accounts(now);
  const submissions = new Submissions(catalog, now);
  const state = {
    catalog,
    accounts,
    submissions,
    standard: new Standard(schema, { later }),
    limits: {
      submit: new RateLimit(submitsPerMinute, { now, later }),
      redirect: new RateLimit(120, { now, later }),
    },
    now,
    later,
    exportMaxAge,
    duplicateCheck,
    pendingLimit,
  };

  const server = await listen(tls, async (request, response) => {
    const received = await traffic.receive(request, response);
    if (!received) return;
    const fault = traffic.takeFault(received);
    if (latencyMs > 0) await sleep(latencyMs);

    const serve = (deliver = (reply) => send(response, reply)) => deliver(route(received, state));
    await (fault ? fault(request, response, serve) : serve());
  });

  return {
    origin: server.origin,
    close: server.close,

    requests: traffic.requests,
    nextRequest: traffic.next.bind(traffic),
    inject: traffic.inject.bind(traffic),

    setRecords: catalog.replace.bind(catalog),
    merge: catalog.merge.bind(catalog),

    addKey: accounts.addKey.bind(accounts),
    revokeKey: accounts.revokeKey.bind(accounts),
    submissions: submissions.entries,
    review: submissions.review.bind(submissions),
  };
}
