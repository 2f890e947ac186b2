// Each list is in order of frequency: the field's everyday words, then a long tail of rare ones.
// An index's size and speed depend on that shape, which a few repeated records would not have.

/** @param {string} text */
const list = (text) => text.trim().split(/,\s*/);

/**
 * @param {string[]} heads
 * @param {string[]} tails
 */
const joined = (heads, tails) => heads.flatMap((head) => tails.map((tail) => head + tail));

/**
 * @param {string} prefixes
 * @param {string[]} words
 */
const withCompounds = (prefixes, words) => [...words, ...joined(list(prefixes), words)];

export const TOPICS = list(`
  security, DeFi, developer tooling, infrastructure, smart contracts, public goods, governance,
  research, zero-knowledge proofs, education, open source, wallets, privacy, layer 2 scaling,
  stablecoins, staking, community events, account abstraction, bridges, gaming, NFTs, AI agents,
  identity, payments, oracles, rollups, cryptography, lending, data availability, analytics, MEV,
  consensus clients, formal verification, interoperability, DAOs, real-world assets, audits,
  decentralized storage, social networks, user experience, documentation, restaking, fuzzing,
  light clients, prediction markets, climate, decentralized science, compilers, derivatives,
  post-quantum signatures, translation, node operation, block explorers, insurance, remittances`);

export const NOUNS = withCompounds(
  "sub, meta, micro, inter, super, counter, side, cross, multi, co",
  list(`
  project, grant, team, protocol, application, proposal, program, reward, milestone, builder,
  contract, ecosystem, developer, network, bounty, report, community, fund, vulnerability, user,
  token, prize, round, review, budget, submission, hackathon, researcher, chain, tool, impact,
  award, asset, track, committee, founder, product, deadline, payment, scope, library, audit, bug,
  startup, finding, repository, transaction, validator, sponsor, mentor, cohort, treasury, client,
  prototype, roadmap, workshop, student, fellowship, investment, market, vault, node, interface,
  dashboard, framework, standard, benchmark, specification, exploit, deposit, signature, proof,
  circuit, indexer, sequencer, relayer, delegate, vote, forum, grantee, judge, demo, tutorial,
  course, dataset, metric, release, upgrade, module, plugin, testnet, mainnet, fee, pool, loan,
  exchange, account, key, ledger, block, message, incentive, stipend, scholarship, residency,
  meetup, conference, partner, maintainer, contributor, operator, investor, interview, agreement,
  invoice, license, patch, incident, threat, model, simulation, experiment, paper, survey, guide,
  archive, registry, gateway, channel, queue, schedule, region, venue, season, pilot, grantmaker`),
);

export const VERBS = withCompounds(
  "re, pre, co, auto",
  list(`
  build, fund, support, submit, review, deploy, improve, publish, maintain, test, launch, secure,
  design, deliver, verify, report, develop, integrate, document, evaluate, scale, audit, measure,
  approve, extend, disclose, reproduce, monitor, analyze, present, organize, teach, translate,
  migrate, optimize, simplify, protect, connect, distribute, allocate, select, score, explain,
  describe, demonstrate, validate, index, package, host, operate, govern, finance, assess, rank`),
);

export const ADJECTIVES = withCompounds(
  "non, semi, ultra",
  list(`
  open, eligible, new, technical, public, critical, decentralized, early, onchain, independent,
  secure, clear, active, final, original, small, experienced, remote, local, global, academic,
  permissionless, retroactive, quadratic, measurable, reusable, sustainable, practical, private,
  scalable, modular, reliable, transparent, competitive, experimental, annual, regional, native,
  verifiable, accessible, efficient, complete, detailed, relevant, valid, severe, neutral, liquid`),
);

const stems = joined(
  list(`Al, Bel, Cor, Dra, El, Fen, Gal, Hal, Is, Jor, Kel, Lum, Mar, Nov, Or, Pel, Quin, Ros,
    Sel, Tor, Ul, Ver, Wil, Xan, Yar, Zen`),
  list("a, e, i, o, u"),
);

const endings = list(`
  dor, lith, mere, nix, quay, ran, stone, via, wick, bren, cast, field, gate, lane, ford, tide`);

/** Invented names, for organizations and products. */
export const NAMES = endings.flatMap((ending) => stems.map((stem) => stem + ending));

export const ECOSYSTEMS = list(`
  Ethereum, Arbitrum, Optimism, Base, Polygon, Starknet, Scroll, Gnosis, Celo, Linea, ZKsync`);

export const CITIES = list(`
  Lisbon, Berlin, Denver, Singapore, Buenos Aires, Lagos, Mumbai, Seoul, São Paulo, Zürich`);
