// What a Linux library asks of glibc.
import { execFileSync } from "node:child_process";
import { GLIBC } from "./platforms.mjs";

/**
 * The symbols that the oldest supported glibc lacks. One without a version counts: the linker did
 * not find it there, and left it for the user's machine to miss. Weak symbols may be absent.
 * @param {string} library
 */
export function symbolsTooNew(library) {
  const table = execFileSync("readelf", ["--wide", "--dyn-syms", library], { encoding: "utf8" });
  const needed = table.match(/(?<= GLOBAL .* UND )\S+/g) ?? [];
  return needed.filter((symbol) => {
    const version = /@GLIBC_([\d.]+)$/.exec(symbol)?.[1];
    return !version || version.localeCompare(GLIBC, "en", { numeric: true }) > 0;
  });
}
