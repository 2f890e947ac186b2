// Holds the crate's imports to the module map at the top of src/lib.rs.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";

const SOURCE = new URL("../src/", import.meta.url);
const read = (file) => readFileSync(new URL(file, SOURCE), "utf8");

const EXEMPT = ["lib", "fuzzing", "testing"];
/** All that one door may take from another, by file. */
const BETWEEN_DOORS = {
  "cli/mod.rs": "stdio",
  "cli/serve.rs": "remote",
};

const LAYERS = read("lib.rs")
  .match(/(?<=^\/\/! - )[^:]+/gm)
  .map((names) => names.match(/\w+/g));
const [DOORS] = LAYERS;

const moduleOf = (file) => file.match(/^\w+/)[0];
const FILES = readdirSync(SOURCE, { recursive: true })
  .map((file) => file.replaceAll("\\", "/"))
  .filter((file) => file.endsWith(".rs") && !EXEMPT.includes(moduleOf(file)));
const MODULES = new Set(FILES.map(moduleOf));

/** A module that the map leaves out is held to the ground floor. */
function depthOf(name) {
  const depth = LAYERS.findIndex((layer) => layer.includes(name));
  return depth < 0 ? LAYERS.length - 1 : depth;
}

/** Each path after `crate::`. Of a group, each member's path up to its own group. */
function importsIn(code) {
  const uses = code.replace(/^\s*\/\/.*/gm, "").matchAll(/\bcrate::(?:\{([^;]*)\}|([\w:]+))/g);
  return [...uses].flatMap(([, group, path]) => {
    let flat = group ?? path;
    while (flat.includes("{")) flat = flat.replace(/\{[^{}]*\}?/, "");
    return flat.match(/\w[\w:]*/g);
  });
}

function isAllowed(file, path) {
  const [from, to] = [moduleOf(file), moduleOf(path)];
  if (from === to || !MODULES.has(to)) return true;
  if (!DOORS.includes(to)) return depthOf(to) >= depthOf(from);
  return `${path}::`.startsWith(`${BETWEEN_DOORS[file]}::`);
}

const breachesIn = (file, code) => importsIn(code).filter((path) => !isAllowed(file, path));

test("the map names only modules that exist", () => {
  for (const name of LAYERS.flat()) assert.ok(MODULES.has(name), name);
});

test("imports point down the map, and doors do not import one another", () => {
  const breaches = FILES.flatMap((file) =>
    breachesIn(file, read(file)).map((path) => `src/${file}: crate::${path}`),
  );

  assert.deepEqual(breaches, []);
});

test("a breach is seen however it is written", () => {
  for (const [file, code, breaches] of [
    ["hub/list.rs", "use crate::search::Row;", ["search::Row"]],
    ["hub/list.rs", "use crate::{\n  text::{fence, limits},\n  mcp,\n};", ["mcp"]],
    ["text/log.rs", "let dir = crate::state::open();", ["state::open"]],
    ["remote/mod.rs", "use crate::stdio::framing;", ["stdio::framing"]],
    ["cli/show/mod.rs", "use crate::remote::Uri;", ["remote::Uri"]],
  ]) {
    assert.deepEqual(breachesIn(file, code), breaches, code);
  }
});
