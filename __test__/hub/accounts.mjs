import { randomBytes, randomInt } from "node:crypto";
import { Refusal } from "./reply.mjs";

const PREFIX_ALPHABET = "0123456789abcdefghjkmnpqrstvwxyz";

export class Accounts {
  #byHandle = new Map();
  #credentials = new Map();
  #now;

  constructor(now) {
    this.#now = now;
  }

  get all() {
    return [...this.#byHandle.values()];
  }

  /**
   * Issues a key. Keys that name the same `account` share it; by default each gets its own.
   *
   * @param {object} [options]
   * @param {("read" | "write" | "publish")[]} [options.scopes]
   * @param {string} [options.account] The account's handle.
   * @param {object[]} [options.memberships] Each `{slug, name?, role?, verified = true}`.
   * @param {boolean} [options.directCreate] The account may publish in any namespace.
   */
  addKey({ scopes = ["read", "write"], account: handle, memberships = [], directCreate } = {}) {
    const account = this.#open(handle ?? `account-${this.#byHandle.size + 1}`);
    account.directCreate = directCreate ?? account.directCreate;
    for (const { slug, name = slug, role = "publisher", verified = true } of memberships) {
      account.memberships.push({ slug, name, role, verified });
    }
    const key = randomKey();
    this.#credentials.set(key, { account, scopes: [...new Set(["read", ...scopes])] });
    return key;
  }

  revokeKey(key) {
    this.#credentials.delete(key);
  }

  /** The request's `{account, scopes}`, if it carries a live key. */
  identify(request) {
    return this.#credentials.get(bearerToken(request));
  }

  authenticate(request) {
    const credential = this.identify(request);
    if (credential) return credential;
    const message = bearerToken(request)
      ? "the api key is unknown, revoked or expired."
      : "this endpoint requires an `Authorization: Bearer` credential.";
    throw new Refusal(401, "unauthorized", message);
  }

  #open(handle) {
    if (!this.#byHandle.has(handle)) {
      this.#byHandle.set(handle, {
        id: this.#byHandle.size + 1,
        handle,
        directCreate: false,
        memberships: [],
        createdAt: new Date(this.#now()).toISOString(),
      });
    }
    return this.#byHandle.get(handle);
  }
}

function bearerToken({ headers }) {
  return /^Bearer +(\S+)$/i.exec(headers.authorization ?? "")?.[1];
}

function randomKey() {
  const pick = () => PREFIX_ALPHABET[randomInt(PREFIX_ALPHABET.length)];
  const prefix = Array.from({ length: 8 }, pick).join("");
  return `rfph_${prefix}_${randomBytes(33).toString("base64url").slice(0, 43)}`;
}
