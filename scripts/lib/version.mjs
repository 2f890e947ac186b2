// Every place that repeats the version in package.json.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { PLATFORMS } from "./platforms.mjs";
import { root } from "./project.mjs";

const AFTER_CRATE_NAME = /(?<=name = "rfphub-mcp"\r?\nversion = ")[^"]+/g;
const JSON_MEMBER = /(?<="version": ")[^"]+/g;
const PINNED = /(?<=@the-rfp-hub\/mcp@|#v|the-rfp-hub-mcp-[\w-]*?)\d+\.\d+\.\d+(-\w+(\.\d+)?)?/g;

const pages = readdirSync(join(root, "docs")).filter((name) => name.endsWith(".md"));

/**
 * By file, a pattern that matches each copy of the version and nothing else.
 * @type {Record<string, RegExp>}
 */
export const COPIES = {
  "Cargo.toml": AFTER_CRATE_NAME,
  "Cargo.lock": AFTER_CRATE_NAME,
  "server.json": JSON_MEMBER,
  "README.md": PINNED,
  ...Object.fromEntries([
    ...Object.values(PLATFORMS).map((platform) => [`npm/${platform}/package.json`, JSON_MEMBER]),
    ...pages.map((page) => [`docs/${page}`, PINNED]),
  ]),
};
