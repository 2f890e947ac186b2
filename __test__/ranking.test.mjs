// What `q` finds, and which match is best.

import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { catalogOf, gapOf, hackathon, listing, organization, Random } from "./search/index.mjs";

const titled = (titles) => Object.entries(titles).map(([name, title]) => listing(name, { title }));

describe("every text field is searched", () => {
  const fields = {
    heron: { title: "Heron" },
    badger: { summary: "About a badger." },
    otter: { description: "First this.\n\nThen an otter." },
    lynx: { eligibility: "Any lynx may apply." },
    marten: { prerequisites: "Bring a marten." },
    stoat: { categories: ["Stoat"] },
    osprey: { ecosystems: ["Osprey"] },
    plover: { operatingOrganizations: [organization("Plover")] },
    curlew: { sponsoringOrganizations: [organization("Curlew")] },
    dunlin: hackathon({ location: "Dunlin" }),
    avocet: hackathon({ tracks: ["Avocet"] }),
    gannet: { milestones: [{ title: "Ship the gannet" }] },
  };
  const { ordered } = catalogOf([
    ...Object.values(fields).map((members, at) => listing(`${at}`, members)),
    listing("a", { description: "It concerns a walrus." }),
    listing("b", { summary: "It concerns a walrus." }),
    listing("c", { title: "Walrus Round" }),
  ]);

  for (const [at, [q, members]] of Object.entries(fields).entries()) {
    it(`${q} in ${Object.keys(members).at(-1)}`, async () => {
      assert.deepEqual(await ordered({ q }), [`${at}`]);
    });
  }

  it("and a title outweighs a summary, which outweighs a description", async () => {
    assert.deepEqual(await ordered({ q: "walrus", sort: "relevance" }), ["c", "b", "a"]);
  });
});

describe("a question", () => {
  const { search, ordered, found, everyPage } = catalogOf([
    ...titled({
      library: "Library Upkeep Grants",
      translate: "Translating Manuals",
      cartography: "Cartography Fellowship",
      kelp: "Kelp Forest Grants",
      joined: "MossHarbor Builders",
      split: "Amber Quay Round",
      accented: "Bourse Créateurs Zürich",
      plain: "Medellin Makers",
      polish: "Łódź Straße",
      vietnamese: "Quỹ Đổi Mới",
      zk: "ZK Circuits",
      fhe: "Fully Homomorphic Encryption Prize",
      dao: "DAO Handbook",
      mev: "Maximal Extractable Value Study",
      japanese: "分散型台帳の研究助成プログラム",
      chinese: "以太坊开发者资助计划",
      korean: "블록체인 개발자를 위한 지원금",
      thai: "ทุนสนับสนุนนักพัฒนา",
      russian: "Гранты разработчикам",
      greek: "Υποτροφίες Έρευνας",
      arabic: "مِنْحَة المطورين",
      hindi: "डेवलपर अनुदान",
      mixed: "Quartz開発コンテスト",
    }),
    listing("phrase", { summary: "We pay for tidal gauge repair." }),
    listing("reversed", { summary: "We pay to gauge tidal flows." }),
    listing("apart", { title: "Shore Tidal", summary: "Gauge makers welcome." }),
    listing("jam", { title: "Kelp Jam", ...hackathon() }),
  ]);

  const firsts = {
    "as a sentence": [
      ["I'm looking for someone who would fund my cartography project, any ideas?", "cartography"],
      ["is there a hackathon about kelp?", "jam"],
      ["are there grants for kelp?", "kelp"],
    ],
    "in another form": [
      ["libraries", "library"],
      ["manual", "translate"],
      ["translated", "translate"],
    ],
    misspelt: [
      ["cartograhpy", "cartography"],
      ["kartography", "cartography"],
      ["cartografy", "cartography"],
      ["libary", "library"],
      ["forrest", "kelp"],
      ["klep forest", "kelp"],
      ["ambre", "split"],
      ["mosharbor", "joined"],
      ["разработчекам", "russian"],
    ],
    "joined or split": [
      ["moss harbor", "joined"],
      ["moss-harbor", "joined"],
      ["amberquay", "split"],
      ["AmberQuay round", "split"],
    ],
    "as a prefix": [
      ["cartog", "cartography"],
      ["mossh", "joined"],
      ["разраб", "russian"],
    ],
    "with or without accents": [
      ["createurs zurich", "accented"],
      ["Zu\u0308rich", "accented"],
      ["MEDELLÍN", "plain"],
      ["lodz strasse", "polish"],
      ["doi moi", "vietnamese"],
      ["ΥΠΟΤΡΟΦΙΕΣ", "greek"],
      ["منحة", "arabic"],
      ["ｋｅｌｐ ｆｏｒｅｓｔ", "kelp"],
    ],
    "abbreviated or spelt out": [
      ["zero-knowledge", "zk"],
      ["FHE", "fhe"],
      ["decentralised autonomous organisations", "dao"],
      ["DAOs", "dao"],
      ["mev", "mev"],
    ],
    "in another script": [
      ["研究助成", "japanese"],
      ["台帳", "japanese"],
      ["ﾌﾟﾛｸﾞﾗﾑ", "japanese"],
      ["我想找以太坊的资助", "chinese"],
      ["坊", "chinese"],
      ["개발자", "korean"],
      ["นักพัฒนา", "thai"],
      ["ГРАНТЫ", "russian"],
      ["अनुदान", "hindi"],
      ["quartz", "mixed"],
    ],
  };
  for (const [how, cases] of Object.entries(firsts)) {
    for (const [q, best] of cases) {
      it(`${how}: ${q}`, async () => assert.equal((await ordered({ q }))[0], best));
    }
  }

  const phrases = [
    ["tidal gauge", ["apart", "phrase", "reversed"]],
    ['"tidal gauge"', ["phrase"]],
    ['"TIDAL-gauge"', ["phrase"]],
    ["“tidal gauge”", ["phrase"]],
    ["„tidal gauge“", ["phrase"]],
    ['"tidal gauge" kelp', ["phrase"]],
    ['"pay for"', ["phrase"]],
    ['"tidal gauges"', []],
    ['"cartograhpy"', []],
    ['"cartog"', []],
    ['"zero knowledge"', []],
    ['"tidal gauge" "kelp forest"', []],
    ["「研究助成」", ["japanese"]],
    ['"助成研究"', []],
  ];
  for (const [q, expected] of phrases) {
    it(`is exact only inside quotes: ${q}`, async () => {
      assert.deepEqual(await found({ q }), expected);
    });
  }

  const punctuated = [
    "tidal -gauge",
    "tidal* ^gauge",
    "+tidal +gauge",
    "(tidal) {gauge}",
    "tidal:gauge",
    "tidal OR gauge",
    "tidal AND gauge",
    "tidal NOT gauge",
    '"tidal gauge',
    'tidal "" gauge',
    "'tidal gauge'",
    "%tidal_gauge\\",
    "tidal\u0000 gauge 🌊",
  ];
  for (const q of punctuated) {
    it(`has no other syntax: ${JSON.stringify(q)}`, async () => {
      assert.deepEqual(await found({ q }), ["apart", "phrase", "reversed"]);
    });
  }

  it("of generic words alone finds that kind of funding", async () => {
    assert.equal((await ordered({ q: "hackathons" }))[0], "jam");
    assert.ok((await found({ q: "any grants?" })).includes("cartography"));
  });

  for (const q of ["funding", "what funding is available?", "show me opportunities", "?!"]) {
    it(`with no topic is answered or explained: ${q}`, async () => {
      const result = await search({ q });
      assert.ok(result.total > 0 || gapOf(result, "unmatched_words"));
    });
  }

  it("of any text succeeds, and its pages partition its matches", async () => {
    const random = new Random(4);
    const pieces = [
      ..."\"“”「」'*^-:(){}\\%¶~\0\n\u200b\u202e\u0301ßİﷺ研ー🌊",
      ...["kelp", "grants", "no", "the", "NEAR", "zero knowledge", "cartog", "ทุน", "x".repeat(60)],
    ];
    for (let round = 0; round < 60; round++) {
      const parts = random.several(1, 8, () => random.pick(pieces) + random.pick(["", " "]));
      const q = [...parts.join("")].slice(0, 200).join("");
      const { total, items } = await everyPage({ q, limit: random.between(7, 12) });
      assert.equal(items.length, total, JSON.stringify(q));
      assert.equal(new Set(items.map(({ id }) => id)).size, total, JSON.stringify(q));
    }
  });
});

describe("weak matches are cut", () => {
  const { found } = catalogOf([
    listing("a", { title: "Glacier Sensor Grants", summary: "Glacier sensor networks." }),
    listing("b", { title: "Glacier Survey" }),
    listing("c", { prerequisites: `${"Send the usual papers. ".repeat(60)}No sensor needed.` }),
    ...titled({ d: "Pottery Grants", e: "Weaving Grants", f: "Origins Grants" }),
  ]);

  const cases = [
    ["a passing mention of one word", "glacier sensor", ["a", "b"]],
    ["a generic word beside a topic", "pottery grants", ["d"]],
    ["the inside of another word", "gins", []],
  ];
  for (const [what, q, expected] of cases) {
    it(`such as ${what}`, async () => assert.deepEqual(await found({ q }), expected));
  }
});
