// The checks that need nothing but the request.

import { Refusal } from "../reply.mjs";

const MAX_BODY_BYTES = 262_144;
const MAX_ARRAY_ENTRIES = 100;
const MAX_UTF16_UNITS = { title: 256, summary: 1000, description: 50_000 };

const SECURE_LINK = /^(https:\/\/|http:\/\/(localhost|127(\.\d+){3}|\[::1\])([:/?#]|$))/i;

const clientError = (status, message) => new Refusal(status, "client_error", message);

export function readDocument({ headers, body }) {
  if (body.length > MAX_BODY_BYTES) throw clientError(413, "Request body is too large");
  const document = parse(body, headers["content-type"]);
  if (typeof document === "object" && document !== null && !Array.isArray(document)) {
    return document;
  }
  const message = "the request body must be a single RFP Hub Standard opportunity object.";
  throw new Refusal(400, "invalid_body", message);
}

function parse(body, contentType = "") {
  const type = contentType.split(";")[0].trim().toLowerCase();
  if (type === "text/plain") return body.toString();
  if (type !== "application/json") throw clientError(415, "Unsupported Media Type");
  try {
    return JSON.parse(body);
  } catch {
    const problem = body.length === 0 ? "cannot be empty when" : "is not valid JSON but";
    throw clientError(400, `Body ${problem} content-type is set to 'application/json'`);
  }
}

/** Each stage reports all that it finds, and hides the stages after it. */
export function validate(document, { standard, later }) {
  const refuse = (problems, summary) => {
    if (problems.length === 0) return;
    throw new Refusal(400, "validation_failed", summary, {
      errors: problems.map(({ text }) => text),
      ...(later && { issues: problems.map(({ path, message }) => ({ path, message })) }),
    });
  };
  refuse(oversized(document), "the submission exceeds the size limits.");
  refuse(
    standard.violations(document),
    "the submission is not a valid RFP Hub Standard opportunity.",
  );
  if (later) refuse(insecureLinks(document), "the submission has links that are not https.");
}

function oversized(document) {
  return Object.entries(document).flatMap(([name, value]) => {
    const isArray = Array.isArray(value);
    const limit = isArray ? MAX_ARRAY_ENTRIES : MAX_UTF16_UNITS[name];
    if (!(value?.length > limit)) return [];
    const rule = isArray ? `have at most ${limit} entries` : `be at most ${limit} characters`;
    const message = `must ${rule} (got ${value.length}).`;
    return { path: `/${name}`, message, text: `\`${name}\` ${message}` };
  });
}

function insecureLinks(document) {
  const organizations = ["operatingOrganizations", "sponsoringOrganizations"].flatMap((list) =>
    (document[list] ?? []).flatMap((owner, index) => linksOf(owner, `/${list}/${index}`)),
  );
  const links = [
    ["/applicationUrl", document.applicationUrl],
    ...linksOf(document, ""),
    ...organizations,
    ["/source/snapshotUrl", document.source.snapshotUrl],
  ];
  const message = "must start with https://";
  return links
    .filter(([, url]) => url && !SECURE_LINK.test(url))
    .map(([path]) => ({ path, message, text: `${path} ${message}` }));
}

function linksOf(owner, path) {
  return [
    ...["website", "logoUrl", "bannerUrl"].map((name) => [`${path}/${name}`, owner[name]]),
    ...(owner.socialLinks ?? []).map(({ url }, index) => [`${path}/socialLinks/${index}/url`, url]),
  ];
}
