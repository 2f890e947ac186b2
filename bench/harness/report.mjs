import { availableParallelism, cpus, totalmem } from "node:os";

/**
 * One row of the report. In every figure, less is better.
 * @typedef {object} Figure
 * @property {string} name
 * @property {"ms" | "MB"} unit
 * @property {number} ours NaN if this platform cannot measure it.
 * @property {{ name: string, value: number }} [versus]
 * @property {import("./targets.mjs").Target} [target]
 */

const HEADINGS = ["Measure", "rfphub-mcp", "Compared with", "Ratio", "Target", "Result"];
const rounded = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 }).format;

/** @param {Figure} figure */
function ratio({ ours, versus, unit }) {
  // Noise can make a difference between two times negative, and then a ratio means nothing.
  if (!versus || ours <= 0 || versus.value <= 0) return "";
  if (ours >= versus.value) return `${(ours / versus.value).toFixed(2)}x`;
  return `${(versus.value / ours).toFixed(2)}x ${unit === "ms" ? "faster" : "smaller"}`;
}

/** @param {Figure} figure */
function cells(figure) {
  const { name, unit, ours, versus, target } = figure;
  const goal = target?.describe(unit) ?? "";
  if (Number.isNaN(ours)) return [name, "not measured", "", "", goal, ""];
  const other = versus ? `${versus.name}: ${rounded(versus.value)} ${unit}` : "";
  const verdict = target?.isMet(ours, versus?.value ?? Number.NaN) ? "met" : "**missed**";
  return [name, `${rounded(ours)} ${unit}`, other, ratio(figure), goal, target ? verdict : ""];
}

/**
 * Padded, so that it reads as well in a terminal as it does rendered.
 * @param {string[][]} rows
 */
function table(rows) {
  const widths = HEADINGS.map((heading, column) =>
    Math.max(heading.length, ...rows.map((row) => row[column].length)),
  );
  return [HEADINGS, widths.map((width) => "-".repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`)
    .join("\n");
}

function machine() {
  const processor = `${cpus()[0]?.model ?? "Unknown processor"}, ${availableParallelism()} cores`;
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  return `${processor}, ${memory}; ${process.platform} ${process.arch}; Node ${process.version}.`;
}

/**
 * The figures as Markdown.
 * @param {Figure[]} figures
 */
export function report(figures) {
  const method = "Medians of interleaved trials, unless stated, against a fake Hub on loopback.";
  return `${table(figures.map(cells))}\n\n${method}\n${machine()}`;
}
