import { availableParallelism, cpus, totalmem } from "node:os";
import { sizeLabel } from "./catalog.mjs";
import { AHEAD_OR_AT_FLOOR } from "./targets.mjs";

/**
 * A row of the first table. Except in a rate, less is better.
 * @typedef {object} Figure
 * @property {string} name
 * @property {"ms" | "MB" | "calls/s"} unit
 * @property {number} ours NaN if this platform cannot measure it.
 * @property {{ name: string, value: number }} [versus]
 * @property {import("./targets.mjs").Target} [target]
 */

/**
 * A path that the baseline has too, in milliseconds.
 * @typedef {{ path: string, ours: number, baseline: number, floor: number }} Race
 */

/**
 * A cell in the table of times.
 * @typedef {{ door: string, call: string, size: number, ms: number }} Time
 */

/** @typedef {Figure | Race | Time} Row */

const DOORS = ["stdio", "HTTP", "terminal"];
const HEADINGS = ["Measure", "rfphub-mcp", "Compared with", "Ratio", "Target", "Result"];
const rounded = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 }).format;

/** @param {number} ms */
const time = (ms) => `${rounded(ms)} ms`;

/** @param {boolean | undefined} isMet */
const verdict = (isMet) => (isMet ? "met" : "**missed**");

/** @param {Pick<Figure, "ours" | "versus" | "unit">} figure */
function ratio({ ours, versus, unit }) {
  // Noise can make a difference between two times negative, and then a ratio means nothing.
  if (!versus || ours <= 0 || versus.value <= 0) return "";
  if (ours >= versus.value || unit === "calls/s") return `${(ours / versus.value).toFixed(2)}x`;
  return `${(versus.value / ours).toFixed(2)}x ${unit === "ms" ? "faster" : "smaller"}`;
}

/** @param {Figure} figure */
function cells(figure) {
  const { name, unit, ours, versus, target } = figure;
  const goal = target?.describe(unit) ?? "";
  if (Number.isNaN(ours)) return [name, "not measured", "", "", goal, ""];
  const other = versus ? `${versus.name}: ${rounded(versus.value)} ${unit}` : "";
  const result = target ? verdict(target.isMet(ours, versus?.value ?? Number.NaN)) : "";
  return [name, `${rounded(ours)} ${unit}`, other, ratio(figure), goal, result];
}

/**
 * Padded, so that it reads as well in a terminal as it does rendered.
 * @param {string[]} headings
 * @param {string[][]} rows
 */
function table(headings, rows) {
  const widths = headings.map((heading, column) =>
    Math.max(heading.length, ...rows.map((row) => row[column].length)),
  );
  return [headings, widths.map((width) => "-".repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column])).join(" | ")} |`)
    .join("\n");
}

/** @param {Race[]} races */
function raceTable(races) {
  const rows = races.map((race) => {
    /** @param {number} value */
    const against = (value) => [
      time(value),
      ratio({ ours: race.ours, unit: "ms", versus: { name: "", value } }),
    ];
    const result = verdict(AHEAD_OR_AT_FLOOR.isMet(race));
    return [race.path, time(race.ours), ...against(race.baseline), ...against(race.floor), result];
  });
  const headings = ["Path", "rfphub-mcp", "Baseline", "Ratio", "Floor", "Ratio", "Result"];
  const floor =
    "The floor is `node -e 0` for the start, and else the same request straight to the Hub.";
  return `${table(headings, rows)}\n\nTarget: ${AHEAD_OR_AT_FLOOR.description}.\n${floor}`;
}

/** @param {Time[]} times */
function timeTable(times) {
  const sizes = [...new Set(times.map(({ size }) => size))].sort((a, b) => a - b);
  const rows = DOORS.flatMap((door) => {
    const own = times.filter((cell) => cell.door === door);
    return [...new Set(own.map(({ call }) => call))].map((call) => {
      const found = sizes.map((size) =>
        own.find((cell) => cell.call === call && cell.size === size),
      );
      return [door, call, ...found.map((cell) => (cell ? time(cell.ms) : ""))];
    });
  });
  const note = "A call that never reads the catalog is timed at one size.";
  return `${table(["Door", "Call", ...sizes.map(sizeLabel)], rows)}\n\n${note}`;
}

function machine() {
  const processor = `${cpus()[0]?.model ?? "Unknown processor"}, ${availableParallelism()} cores`;
  const memory = `${Math.round(totalmem() / 2 ** 30)} GiB`;
  return `${processor}, ${memory}; ${process.platform} ${process.arch}; Node ${process.version}.`;
}

/**
 * The rows as Markdown, with a table for each kind.
 * @param {Row[]} rows
 */
export function report(rows) {
  const figures = rows.filter((row) => "unit" in row);
  const races = rows.filter((row) => "floor" in row);
  const times = rows.filter((row) => "door" in row);
  const method = "Medians of interleaved trials, unless stated, against a fake Hub on loopback.";
  const parts = [
    figures.length > 0 && table(HEADINGS, figures.map(cells)),
    races.length > 0 && raceTable(races),
    times.length > 0 && timeTable(times),
    `${method}\n${machine()}`,
  ];
  return parts.filter(Boolean).join("\n\n");
}
