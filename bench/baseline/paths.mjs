// What the baseline asks the Hub. Asked directly, the same requests are the floor.

/** @param {object} args */
export function searchPath(args) {
  const query = new URLSearchParams({ limit: "10" });
  for (const [name, value] of Object.entries(args)) query.set(name, String(value));
  return `/v1/opportunities?${query}`;
}

/** @param {string} id */
export const recordPath = (id) => `/v1/opportunities/${encodeURIComponent(id)}`;
