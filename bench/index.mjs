// Usage: node bench/index.mjs [scenario...]
//
// Prints a Markdown report. Timings depend on the machine, so a missed target is reported and is
// no failure; a call that goes wrong is one. To add a scenario, put a file in `scenarios/`.

import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { report } from "./harness/report.mjs";
import { withScope } from "./harness/support.mjs";

/** @import { Row } from "./harness/report.mjs" */
/** @import { Scope } from "./harness/support.mjs" */
/** @typedef {(scope: Scope) => Promise<Row[]>} Scenario A file exports one as `measure`. */

const folder = new URL("scenarios/", import.meta.url);
const available = readdirSync(folder).map((file) => basename(file, ".mjs"));
const chosen = process.argv.length > 2 ? process.argv.slice(2) : available;

const unknown = chosen.find((name) => !available.includes(name));
if (unknown !== undefined) {
  console.error(`There is no scenario "${unknown}". Choose from: ${available.join(", ")}.`);
  process.exit(2);
}

const rows = [];
for (const name of chosen) {
  console.error(`Measuring ${name}…`);
  /** @type {{ measure: Scenario }} */
  const { measure } = await import(new URL(`${name}.mjs`, folder).href);
  rows.push(...(await withScope(measure)));
}
console.log(report(rows));
