// POST /v1/opportunities. The order of the checks is part of the behaviour: a key without the
// write scope, for one, hears of that only once its document is valid.

import { internalError, json, Refusal } from "../reply.mjs";
import { isRepeat, storedForm } from "../submission/stored-form.mjs";
import { readDocument, validate } from "../submission/validation.mjs";
import { warningsFor } from "../submission/warnings.mjs";

export function submit(request, hub) {
  const { accounts, limits, later } = hub;
  // Every caller here has the same address. Later versions count by account, and count first.
  const caller = later ? accounts.identify(request)?.account : "loopback";
  if (!later) accounts.authenticate(request);

  return limits.submit.guard(caller, () => {
    const credential = accounts.authenticate(request);
    const document = readDocument(request);
    validate(document, hub);
    checkScope(credential);

    const existing = repeatedEntry(document, credential, hub);
    return existing ? outcome(200, existing, [], hub) : create(document, credential, hub);
  });
}

function checkScope({ scopes }) {
  if (scopes.includes("write") || scopes.includes("publish")) return;
  const message = "writing requires the `write` scope (or the stronger `publish`) on an API key.";
  throw new Refusal(403, "missing_scope", message);
}

/** The entry that this request repeats, or nothing if its id is free. */
function repeatedEntry(document, { account }, { submissions, catalog, later }) {
  const { id } = document;
  if (later && catalog.wasMerged(id)) {
    throw new Refusal(409, "opportunity_merged", `opportunity '${id}' was merged`);
  }
  const entry = submissions.get(id);
  if (!entry && !catalog.get(id) && !catalog.wasMerged(id)) return undefined;
  if (entry?.accountId === account.id && isRepeat(document, entry.document)) return entry;
  throw new Refusal(
    409,
    "id_conflict",
    `an opportunity with id "${id}" already exists and differs from this submission. ` +
      "Use PUT to replace it.",
  );
}

function create(document, { account, scopes }, hub) {
  const namespace = namespaceOf(document);
  checkId(document.id, namespace);
  checkPendingLimit(account, scopes, hub);

  const isMember = account.memberships.some(({ slug, verified }) => verified && slug === namespace);
  const isDirect = scopes.includes("publish") && (isMember || account.directCreate);
  const originalId = isDirect ? (document.source.originalId ?? undefined) : undefined;
  checkSourceKey(namespace, originalId, hub);
  checkStorable(document);

  const stored = storedForm(document, {
    specVersion: hub.later ? "1.0.1" : "1.0.0",
    publisher: namespace,
    submittedBy: isMember ? namespace : account.handle,
    originalId,
    at: new Date(hub.now()).toISOString(),
  });
  const entry = hub.submissions.add(stored, account, isDirect ? "approved" : "pending");
  return outcome(201, entry, warningsFor(document), hub);
}

function namespaceOf({ source, operatingOrganizations }) {
  const slugs = operatingOrganizations.map(({ slug }) => slug);
  const namespace = source.publisher?.trim() || slugs[0];
  if (slugs.includes(namespace)) return namespace;
  throw new Refusal(
    400,
    "publisher_not_operating",
    `\`source.publisher\` is "${namespace}", which does not operate this programme. ` +
      "You may only publish under an organisation named in `operatingOrganizations`.",
  );
}

function checkId(id, namespace) {
  const prefix = /^([^:]+):./.exec(id)?.[1];
  if (prefix === namespace) return;
  const rule = prefix
    ? "start with the namespace this entry is published under: " +
      `expected \`${namespace}:…\`, got \`${prefix}:…\`.`
    : `be of the form \`<namespace>:<local>\` (e.g. \`${namespace}:spring-round\`), got "${id}".`;
  throw new Refusal(400, "invalid_id", `\`id\` must ${rule}`);
}

function checkPendingLimit(account, scopes, { submissions, pendingLimit }) {
  const skipsReview = account.directCreate && scopes.includes("publish");
  if (skipsReview || account.memberships.some(({ verified }) => verified)) return;
  const pending = submissions.pendingCount(account);
  if (pending < pendingLimit) return;
  throw new Refusal(
    409,
    "pending_limit_reached",
    `you have ${pending} submissions awaiting review, which is the limit of ${pendingLimit} for ` +
      "an account without a verified publisher membership. A slot frees as soon as one of them " +
      "is approved or rejected.",
  );
}

function checkSourceKey(namespace, originalId, { submissions }) {
  const hasKey = ({ document: { source } }) =>
    source.publisher === namespace && source.originalId === originalId;
  if (originalId === undefined || !submissions.entries.some(hasKey)) return;
  const message = `another entry already carries the source key ("${namespace}", "${originalId}").`;
  throw new Refusal(409, "source_key_conflict", message);
}

/** Valid under the Standard, and fatal to the Hub's database. */
function checkStorable(document) {
  const hasLeapSecond = [document.opensAt, document.postedAt].some((at) => /:60[.Z]/.test(at));
  if (hasNul(document) || hasLeapSecond) throw internalError();
}

function hasNul(value) {
  return typeof value === "string" ? value.includes("\0") : Object.values(value ?? {}).some(hasNul);
}

function outcome(status, { document, reviewStatus }, warnings, hub) {
  return json(status, {
    opportunity: document,
    created: true,
    reviewStatus,
    isListed: true,
    warnings,
    duplicateCheck: hub.duplicateCheck,
    duplicates: hub.duplicateCheck === "ok" ? duplicatesOf(document, hub) : [],
  });
}

/** The real Hub compares embeddings. An equal title stands in for that, and is easy to arrange. */
function duplicatesOf({ id, title, createdAt }, { catalog, later }) {
  return catalog.records
    .filter((other) => other?.id !== id && other?.title === title)
    .slice(0, 5)
    .map((other) => ({
      id: other.id,
      title: other.title,
      similarity: 0.9,
      status: "suspected",
      detectedAt: createdAt,
      ...(later && { isPublic: true, matchedOn: ["title"] }),
    }));
}
