// How the demo's exchange looks on the screen.

import { styleText } from "node:util";

/** @import { CallToolResult, Tool } from "@modelcontextprotocol/client" */

const WIDTH = 100;
const INDENT = "    ";
const MAX_LINES = 30;

/** @type {(format: "bold" | "dim", text: string) => string} */
const styled = (format, text) => (process.stdout.hasColors?.() ? styleText(format, text) : text);

/**
 * Breaks a line at spaces where it can, and anywhere where it cannot.
 * @param {string} line
 */
function wrap(line) {
  const room = WIDTH - INDENT.length;
  return line.match(new RegExp(`.{1,${room}}(?: |$)|.{${room}}`, "gu")) ?? [""];
}

/** @param {string} text */
export function block(text, maxLines = MAX_LINES) {
  const lines = text.split("\n").flatMap(wrap);
  // A long answer loses its middle, since its end closes the fence around third-party text.
  if (lines.length > maxLines) {
    const omitted = lines.length - maxLines + 1;
    lines.splice(maxLines - 6, omitted, styled("dim", `[${omitted} more lines]`));
  }
  for (const line of lines) console.log(`${INDENT}${line}`.trimEnd());
}

/** @param {string} text */
export function heading(text) {
  console.log(`\n${styled("bold", text)}\n`);
}

/**
 * @param {string} name
 * @param {object} [args]
 */
export function request(name, args) {
  const line = `${name} ${args ? JSON.stringify(args) : ""}`;
  const parts = wrap(line).map((part) => part.trimEnd());
  console.log(`  → ${parts.join(`\n${INDENT}`)}\n`);
}

/** @param {Tool[]} list */
export function tools(list) {
  for (const [index, { name, description }] of list.entries()) {
    if (index > 0) console.log();
    block(`${name}\n${description}`);
  }
}

/**
 * Shows the text, which is what most clients give their model.
 * @param {CallToolResult} result
 */
export function answer({ content }) {
  for (const part of content) if (part.type === "text") block(part.text);
}
