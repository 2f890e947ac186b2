// The pieces that sample records are made of.

const DAY_MS = 86_400_000;

// Read once, so that a date made for a record equals the one made later for an assertion.
const START = Date.now();

/** An ISO timestamp `days` after this process started; negative for the past. */
export function daysFromNow(days) {
  return new Date(START + days * DAY_MS).toISOString();
}

export function fixed(label, days) {
  return { deadlineType: "fixed", date: daysFromNow(days), label };
}

export function rolling() {
  return { deadlineType: "rolling", label: "application" };
}

export function organization(name, orgType) {
  return { name, slug: name.toLowerCase().replaceAll(" ", "-"), orgType };
}

export function links(path) {
  const website = `https://example.org/${path}`;
  return { applicationUrl: `${website}/apply`, website };
}
