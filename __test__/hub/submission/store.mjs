const VERDICTS = { approve: "approved", reject: "rejected" };

/** What accounts have submitted, and how its review went. */
export class Submissions {
  /** `{id, document, accountId, reviewStatus, lastDecision}`, oldest first. */
  entries = [];
  #catalog;
  #now;

  constructor(catalog, now) {
    this.#catalog = catalog;
    this.#now = now;
  }

  get(id) {
    return this.entries.find((entry) => entry.id === id);
  }

  add(document, { id: accountId }, reviewStatus) {
    const entry = { id: document.id, document, accountId, reviewStatus, lastDecision: null };
    this.entries.push(entry);
    if (reviewStatus === "approved") this.#catalog.add(document);
    return entry;
  }

  /** Plays the reviewer: "approve" makes the entry public, and "reject" does the opposite. */
  review(id, action, reason = null) {
    const entry = this.get(id);
    if (!entry) throw new Error(`nothing was submitted as ${id}`);
    if (!VERDICTS[action]) throw new Error(`expected "approve" or "reject", got ${action}`);

    const at = new Date(this.#now()).toISOString();
    entry.reviewStatus = VERDICTS[action];
    entry.lastDecision = { action, reason, at };
    entry.document = { ...entry.document, updatedAt: at };
    this.#catalog.remove(id);
    if (action === "approve") this.#catalog.add(entry.document);
  }

  /** The account's own entries and those of its organizations, latest update first. */
  visibleTo({ id, memberships }) {
    const slugs = memberships.map(({ slug }) => slug);
    const updatedAt = (entry) => Date.parse(entry.document.updatedAt);
    return this.entries
      .filter((entry) => entry.accountId === id || slugs.includes(entry.document.source.publisher))
      .reverse()
      .sort((a, b) => updatedAt(b) - updatedAt(a));
  }

  pendingCount({ id }) {
    const isPending = (entry) => entry.accountId === id && entry.reviewStatus === "pending";
    return this.entries.filter(isPending).length;
  }
}
