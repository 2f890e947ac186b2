import { oneOf, PAGING, paginate, readQuery, text } from "../query.mjs";
import { json, notFound } from "../reply.mjs";

const PARAMETERS = { reviewStatus: oneOf(["pending", "approved", "rejected"]), ...PAGING };

export function me(request, { accounts }) {
  const { account, scopes } = accounts.authenticate(request);
  return json(200, {
    accountId: account.id,
    handle: account.handle,
    displayName: "Test account",
    email: null,
    role: "submitter",
    directCreate: account.directCreate,
    credentialKind: "api_key",
    scopes,
    memberships: account.memberships,
    canManageKeys: false,
    canReview: false,
    canAdmin: false,
    createdAt: account.createdAt,
  });
}

export function myOpportunities(request, { accounts, submissions, catalog, later }) {
  const { account } = accounts.authenticate(request);
  const query = readQuery(request.query, later ? { ...PARAMETERS, id: text } : PARAMETERS);
  const entries = submissions
    .visibleTo(account)
    .filter((entry) => !query.reviewStatus || entry.reviewStatus === query.reviewStatus)
    .filter((entry) => !query.id || entry.id === query.id);

  const toItem = (entry) => ({ ...summary(entry), ...(later && laterMembers(entry, catalog)) });
  return json(200, paginate(entries, query, toItem));
}

/** The bare document: it shows that a write landed, but not how its review went. */
export function myOpportunity(request, { accounts, submissions }, id) {
  const { account } = accounts.authenticate(request);
  const entry = submissions.visibleTo(account).find((candidate) => candidate.id === id);
  if (!entry) throw notFound(`no opportunity ${JSON.stringify(id)} of yours.`);
  return json(200, entry.document);
}

export function publishers(_request, { accounts }) {
  const bySlug = new Map();
  for (const { memberships, createdAt: verifiedAt } of accounts.all) {
    for (const { slug, name } of memberships.filter(({ verified }) => verified)) {
      const profile = { description: null, website: null, logoUrl: null, ecosystems: [] };
      bySlug.set(slug, { slug, name, ...profile, verifiedAt });
    }
  }
  return json(200, { items: [...bySlug.values()], total: bySlug.size });
}

function summary({ id, document, reviewStatus, lastDecision }) {
  const { title, fundingType, status, source, createdAt, updatedAt } = document;
  return {
    id,
    title,
    fundingType,
    status,
    reviewStatus,
    isListed: true,
    namespace: source.publisher,
    submittedBy: source.submittedBy,
    lastDecision,
    createdAt,
    updatedAt,
  };
}

function laterMembers({ id, accountId }, catalog) {
  const survivor = catalog.survivorOf(id);
  return {
    mergedInto: survivor ? { id: survivor.id, title: survivor.title } : null,
    submittedByAccountId: accountId,
  };
}
