// Programs that come from the system. A test that lacks one fails; it never skips.
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

/** The path of `name`, on PATH or else in one of `elsewhere`. */
export function findProgram(name, debianPackage, elsewhere = []) {
  const directories = [...(process.env.PATH ?? "").split(delimiter), ...elsewhere];
  const path = directories.map((directory) => join(directory, name)).find(existsSync);
  if (path) return path;
  throw new Error(
    `${name} is not on PATH. Install it; on Debian: apt-get install ${debianPackage}`,
  );
}
