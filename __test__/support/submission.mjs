// The submit flow. Ids and files are made here from 0.1's description, not by the product.
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { faults, makeDocument } from "../hub/index.mjs";
import { scratchDir } from "./cleanup.mjs";
import { openHub } from "./hubs.mjs";
import { rawSession } from "./raw.mjs";
import { COUNTERS, readCounters, writePrivate } from "./state.mjs";
import { ENTER, runInTerminal } from "./terminal.mjs";

export const SUBMIT = "submit_opportunity";
export const SUBMIT_ROUTE = "POST /v1/opportunities";
export const DOCUMENT = makeDocument();
export const APPROVE_PROMPT = 'Type "approve"';
export const WINDOW_MS = 15 * 60_000;

export const PREVIEWS = "pending";
export const APPROVED_PREVIEWS = "pending/claimed";
export const APPROVALS = "approvals";
export const SPENT_APPROVALS = "approvals/claimed";

export const sha256 = (text) => createHash("sha256").update(text).digest("hex");

/** RFC 8785. */
export function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const member = (name) => `${JSON.stringify(name)}:${canonical(value[name])}`;
  return `{${Object.keys(value).sort().map(member).join(",")}}`;
}

/** The five things that an approval is for. */
export const bindingOf = ({ origin, key }, document = DOCUMENT) => ({
  apiOrigin: origin,
  keyFingerprint: sha256(key).slice(0, 8),
  operation: SUBMIT,
  protocolVersion: "2026-07-28",
  documentHash: sha256(canonical(document)),
});

export const approvalIdOf = (binding) => sha256(canonical(binding));

export const fileOf = ({ stateDir }, shelf, id) => join(stateDir, shelf, `${id}.json`);
export const readFiled = (desk, shelf, id) => JSON.parse(readFileSync(fileOf(desk, shelf, id)));

export function writeFiled(desk, shelf, id, record) {
  mkdirSync(join(desk.stateDir, shelf), { recursive: true, mode: 0o700 });
  const text = typeof record === "string" ? record : JSON.stringify(record, null, 2);
  writePrivate(fileOf(desk, shelf, id), text);
}

export function amendFiled(desk, shelf, id, members) {
  writeFiled(desk, shelf, id, { ...readFiled(desk, shelf, id), ...members });
}

export function idsOn({ stateDir }, shelf) {
  const names = existsSync(join(stateDir, shelf)) ? readdirSync(join(stateDir, shelf)) : [];
  return names.filter((name) => name.endsWith(".json")).map((name) => name.slice(0, -5));
}

export const fromNow = (ms) => new Date(Date.now() + ms).toISOString();

function plant(desk, shelf, opened, { document = DOCUMENT, ageMs = 0, binding: changes }) {
  const binding = { ...bindingOf(desk, document), ...changes };
  const approvalId = approvalIdOf(binding);
  writeFiled(desk, shelf, approvalId, {
    ...binding,
    approvalId,
    ...(shelf === PREVIEWS && { document }),
    [opened]: fromNow(-ageMs),
    expiresAt: fromNow(WINDOW_MS - ageMs),
  });
  return approvalId;
}

/** Each writes its file as 0.1 would, and returns the id. Options: `document`, `ageMs`, `binding`. */
export const plantPreview = (desk, options = {}) => plant(desk, PREVIEWS, "createdAt", options);
export const plantApproval = (desk, options = {}) => plant(desk, APPROVALS, "approvedAt", options);

/** A Hub, a key for it and a state directory. Takes `startHub`'s options, and `addKey`'s. */
export async function openDesk(t, { account, stateDir = scratchDir(t), ...options } = {}) {
  const hub = await openHub(t, options);
  return { hub, origin: hub.origin, key: hub.addKey(account), stateDir };
}

/** A server on `desk`: a `rawSession`, the desk's own members, `preview` and `commit`. */
export async function serveDesk(t, desk) {
  const session = await rawSession(t, desk);
  return {
    ...desk,
    ...session,
    preview: (document = DOCUMENT) => session.call(SUBMIT, { document }),
    commit: (approvalId, document = DOCUMENT) => session.call(SUBMIT, { document, approvalId }),
  };
}

export const openSubmitter = async (t, options) => serveDesk(t, await openDesk(t, options));

export const posts = (hub) => hub.requests.filter(({ method }) => method === "POST");

/** How much of a budget has been spent today. */
export function spent({ stateDir }, kind) {
  return existsSync(join(stateDir, COUNTERS)) ? (readCounters(stateDir).day[kind]?.count ?? 0) : 0;
}

/** The line of `text` that a person is meant to paste. */
export const approveCommandIn = (text) => /^ *(\S.* approve [0-9a-f]{64})$/m.exec(text)?.[1];

/** Runs `approve`, without the key, up to its prompt. Takes `runInTerminal`'s options. */
export async function review(t, { stateDir }, id, options) {
  const terminal = await runInTerminal(t, ["approve", id], { stateDir, ...options });
  await terminal.waitFor(APPROVE_PROMPT);
  return terminal;
}

/** Types a line at the prompt, and waits for the end. */
export function answer(terminal, line = "approve") {
  terminal.type(`${line}${ENTER}`);
  return terminal.exit();
}

export const approve = async (t, desk, id) => answer(await review(t, desk, id));

/** Gives the desk's account a submission, without the product. */
export async function submitDirectly({ origin, key }, document) {
  const response = await fetch(`${origin}/v1/opportunities`, {
    method: "POST",
    headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
    body: JSON.stringify(document),
  });
  const body = await response.text();
  if (!response.ok) throw new Error(`the Hub refused ${document.id}: ${body}`);
}

/** Makes the next submission meet `fault`. */
export const failSubmit = (hub, fault) => hub.inject(fault, { match: SUBMIT_ROUTE });

/** A fault that answers with a submission result, in which `members` replace the usual ones. */
export function receipt(members = {}, status = 201) {
  return faults.reply(status, {
    opportunity: DOCUMENT,
    created: true,
    reviewStatus: "pending",
    isListed: true,
    warnings: [],
    duplicateCheck: "ok",
    duplicates: [],
    ...members,
  });
}
