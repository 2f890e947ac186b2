import { readFileSync } from "node:fs";

/** The Hub's real public records, from `../shared`. Only the tests in `full/` may use them. */
export function realRecords() {
  const file = new URL("../../../shared/hub/export.json", import.meta.url);
  return JSON.parse(readFileSync(file, "utf8")).opportunities;
}
