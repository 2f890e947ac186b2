import assert from "node:assert/strict";

export const FENCE_OPEN = "<<<THIRD-PARTY-TEXT";
export const FENCE_CLOSE = "THIRD-PARTY-TEXT>>>";

/**
 * Splits `text` into what is inside third-party fences and what is outside, asserting that the
 * markers pair up, each on its own line, and occur nowhere else.
 */
export function splitFences(text) {
  const inside = [];
  const outside = [];
  let open = false;
  for (const line of text.split("\n")) {
    if (!open && line.startsWith(`${FENCE_OPEN} `)) {
      open = true;
    } else if (open && line === FENCE_CLOSE) {
      open = false;
    } else {
      assert.ok(!line.includes(FENCE_OPEN) && !line.includes(FENCE_CLOSE), `stray marker: ${line}`);
      (open ? inside : outside).push(line);
    }
  }
  assert.equal(open, false, "the fence is closed");
  return { inside: inside.join("\n"), outside: outside.join("\n") };
}

/** The record in the text form of a fetch. */
export const recordInText = (text) => JSON.parse(splitFences(text).inside);
