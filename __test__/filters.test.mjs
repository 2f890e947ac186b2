// Which records each filter admits.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import {
  catalogOf,
  daysFromNow,
  fixed,
  hackathon,
  listing,
  organization,
  paying,
  rolling,
} from "./search/index.mjs";

/** `records` are members by name; each case is arguments and the names that they admit. */
function filters(topic, records, cases) {
  describe(topic, () => {
    const { found } = catalogOf(Object.entries(records).map((entry) => listing(...entry)));
    for (const [args, expected] of cases) {
      it(JSON.stringify(args), async () => assert.equal((await found(args)).join(" "), expected));
    }
  });
}

filters(
  "amounts",
  {
    dai: paying({ currency: "DAI", maxAward: 3000 }),
    ether: paying({ currency: "ETH", maxAward: 200, budget: 900 }),
    none: {},
    pool: paying({ currency: "USD", budget: 1e6 }),
    range: paying({ currency: "USD", minAward: 1000, maxAward: 5000, budget: 50_000 }),
    rupees: paying({ currency: "INR", maxAward: 500_000, budget: 2e6 }),
    unstated: paying({ maxAward: 9000 }),
    usdc: paying({ currency: "usdc", maxAward: 100_000 }),
  },
  [
    [{ minAward: 100_000 }, "usdc"],
    [{ minAward: 5000 }, "range usdc"],
    [{ minAward: 0 }, "dai range usdc"],
    [{ maxAward: 1000 }, "range"],
    [{ minAward: 2000, maxAward: 4000 }, "dai range"],
    [{ minAward: 100_000, currency: "inr" }, "rupees"],
    [{ maxAward: 1000, currency: "ETH" }, "ether"],
    [{ minBudget: 50_000 }, "pool range"],
    [{ minBudget: 50_001 }, "pool"],
    [{ minBudget: 500, currency: "ETH" }, "ether"],
    [{ minBudget: 1, minAward: 1 }, "range"],
    [{ currency: "ETH" }, "ether"],
    [{ currency: "USD" }, "dai pool range usdc"],
    [{ currency: "USDC" }, "usdc"],
  ],
);

const closing = (date) => ({ deadlines: [{ ...fixed("application", 0), date }] });

filters(
  "deadlines",
  {
    before: closing("2090-03-09T23:59:59.999Z"),
    closed: { ...closing("2090-03-10T12:00:00Z"), status: "closed" },
    event: { deadlines: [{ ...fixed("event end", 0), date: "2090-03-10T12:00:00Z" }] },
    first: closing("2090-03-10T00:00:00Z"),
    last: closing("2090-03-10T23:59:59.999Z"),
    next: closing("2090-03-11T00:00:00Z"),
    passed: closing(daysFromNow(-1)),
    rolling: { deadlines: [rolling()] },
    soon: closing(daysFromNow(5)),
  },
  [
    [{ deadlineAfter: "2090-03-10", deadlineBefore: "2090-03-10" }, "first last"],
    [{ deadlineAfter: "2090-03-10" }, "first last next"],
    [{ deadlineBefore: "2090-03-09" }, "before soon"],
    [{ deadlineBefore: "2090-03-10T09:00:00+09:00" }, "before first soon"],
    [{ deadlineBefore: "30d" }, "soon"],
    [{ availability: ["rolling", "undated"] }, "event rolling"],
    [{ availability: ["deadline_passed"], status: ["open"] }, "passed"],
    [{ availability: ["closed"], status: ["open"] }, ""],
  ],
);

filters(
  "attendance and posting dates",
  {
    hall: { ...hackathon({ online: false }), postedAt: "2024-05-01T23:59:59Z" },
    silent: hackathon(),
    web: { ...hackathon({ online: true }), postedAt: "2024-05-02T00:00:00Z" },
  },
  [
    [{ online: true }, "web"],
    [{ online: false }, "hall"],
    [{ postedAfter: "2024-05-02" }, "web"],
    [{ postedAfter: "2024-05-01T12:00:00Z" }, "hall web"],
    [{ postedAfter: "2024-05-02", online: false }, ""],
  ],
);

filters(
  "ecosystems and categories",
  {
    a: { ecosystems: ["Amber Quay"], categories: ["DeFi", "C++"] },
    b: { ecosystems: ["amberquay"], categories: ["Defi", "Public Goods"] },
    c: { ecosystems: ["Amber", "Öresund"], categories: ["C", "教育"] },
  },
  [
    [{ ecosystem: ["AMBER  QUAY"] }, "a b"],
    [{ ecosystem: ["amber"] }, "c"],
    [{ ecosystem: ["öRESUND", "AmberQuay"] }, "a b c"],
    [{ category: ["de fi"] }, "a b"],
    [{ category: ["publicgoods"] }, "b"],
    [{ category: ["c++"] }, "a"],
    [{ category: ["教育"] }, "c"],
    [{ category: ["defi"], ecosystem: ["Amber"] }, ""],
  ],
);

const runBy = (name, slug) => ({ operatingOrganizations: [{ name, slug }] });

filters(
  "organizations",
  {
    bare: runBy("Tern", "tern"),
    foundation: runBy("Tern Foundation", "tern-foundation"),
    namesake: runBy("Tern", "tern-labs"),
    one: runBy("Société Lumière", "sl-one"),
    sponsored: { sponsoringOrganizations: [organization("Tern Foundation")] },
    two: runBy("Société Lumière", "sl-two"),
  },
  [
    [{ organization: "tern" }, "bare"],
    [{ organization: "tern-foundation" }, "foundation sponsored"],
    [{ organization: "Tern Foundation" }, "foundation sponsored"],
    [{ organization: "societe lumiere" }, "one two"],
    [{ organization: "sl-one" }, "one"],
    [{ organization: "ter" }, ""],
  ],
);
