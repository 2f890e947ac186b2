import assert from "node:assert/strict";

export const MAX_ERROR_LENGTH = 4000;

/** The text of a result, which always has exactly one block. */
export function textOf(result) {
  assert.deepEqual(
    result.content.map((block) => block.type),
    ["text"],
  );
  return result.content[0].text;
}

/** Asserts that a call succeeded, and returns its structured content. */
export function succeeded(result) {
  assert.ok(!result.isError, textOf(result));
  assert.ok(result.structuredContent, "a success has structured content");
  return result.structuredContent;
}

/** Asserts that a call failed with `code`, in the form all failures share; returns its text. */
export function failed(result, code) {
  const text = textOf(result);
  assert.equal(result.isError, true, `expected ${code}, got: ${text.slice(0, 300)}`);
  assert.match(text, new RegExp(`^\\[${code}\\] \\S`));
  assert.ok(text.length <= MAX_ERROR_LENGTH, `the error has ${text.length} characters`);
  assert.equal(result.structuredContent, undefined);
  return text;
}
