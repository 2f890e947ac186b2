import assert from "node:assert/strict";
import { cpSync, readFileSync, rmSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";
import { publishedManifest } from "../scripts/lib/pack.mjs";
import { manifest, read, root } from "../scripts/lib/project.mjs";
import { approveCommandIn, openDesk, plantPreview, runCli, scratchDir } from "./support/index.mjs";

const isLinux = process.platform === "linux";
const libc = process.report.getReport().header.glibcVersionRuntime ? "gnu" : "musl";
const abi = { linux: `-${libc}`, win32: "-msvc" }[process.platform] ?? "";
const PLATFORM = `${process.platform}-${process.arch}${abi}`;
const OTHER_ARCH = process.arch === "x64" ? "arm64" : "x64";

/** Lays the packages out as npm would, with this clone's addon in `platform`'s package. */
function install(t, { platform = PLATFORM, published = publishedManifest() } = {}) {
  const modules = join(scratchDir(t), "node_modules");
  const home = join(modules, manifest.name);
  for (const file of publishedManifest().files) {
    cpSync(join(root, file), join(home, file), { recursive: true });
  }
  writeFileSync(join(home, "package.json"), JSON.stringify(published));

  const folder = `${home}-${platform}`;
  const binary = join(folder, JSON.parse(read(`npm/${platform}/package.json`)).main);
  cpSync(join(root, "npm", platform), folder, { recursive: true });
  cpSync(join(root, "rfphub-mcp.node"), binary);
  return { program: [process.execPath, join(home, "bin/rfphub-mcp.js")], home, folder, binary };
}

async function assertExplains({ program }, cause, remedy = /Install again/) {
  const { code, stdout, stderr } = await runCli(["--version"], { program });
  const line = (label) => new RegExp(`^ +${label}: +(.+)$`, "m").exec(stderr)?.[1] ?? stderr;
  assert.deepEqual({ code, stdout }, { code: 1, stdout: "" }, stderr);
  assert.ok(line("Platform").startsWith(`${process.platform} ${process.arch}, `), stderr);
  assert.ok(line("Platform").endsWith(`Node ${process.version}`), stderr);
  assert.equal(/glibc \d|musl/.test(line("Platform")), isLinux);
  assert.match(line("Cause"), cause);
  assert.match(line("Remedy"), remedy);
}

describe("a printed command", () => {
  async function printedBy(t, { program }) {
    const desk = await openDesk(t);
    plantPreview(desk);
    const { stdout } = await runCli(["pending"], { ...desk, program });
    return approveCommandIn(stdout).replaceAll('"', "");
  }

  test("is a pinned npx when the addon came from a platform package", async (t) => {
    const command = await printedBy(t, install(t));

    assert.ok(command.startsWith(`npx -y ${manifest.name}@${manifest.version} `), command);
  });

  test("names the launcher when the addon was built beside it", async (t) => {
    const copy = install(t);
    cpSync(copy.binary, join(copy.home, "rfphub-mcp.node"));

    assert.match(await printedBy(t, copy), /^node .*rfphub-mcp\.js --state-dir /);
  });
});

describe("the loader explains", () => {
  test("a platform package that was left out", async (t) => {
    const copy = install(t);
    rmSync(copy.folder, { recursive: true });

    await assertExplains(copy, new RegExp(`mcp-${PLATFORM} is not installed`), /--omit=optional/);
  });

  test("a platform package without its binary", async (t) => {
    const copy = install(t);
    rmSync(copy.binary);

    await assertExplains(copy, /installed, but its binary is missing/);
  });

  test("the package of another processor", async (t) => {
    const platform = PLATFORM.replace(process.arch, OTHER_ARCH);

    await assertExplains(
      install(t, { platform }),
      new RegExp(`${PLATFORM} is needed, but .*${platform} is installed`),
    );
  });

  test("a binary for another processor", { skip: !isLinux && "it edits ELF" }, async (t) => {
    const copy = install(t);
    const bytes = readFileSync(copy.binary);
    bytes.writeUInt16LE({ x64: 62, arm64: 183 }[OTHER_ARCH], 18);
    writeFileSync(copy.binary, bytes);

    await assertExplains(copy, new RegExp(`built for ${OTHER_ARCH}, not ${process.arch}`));
  });

  test("a truncated binary", async (t) => {
    const copy = install(t);
    truncateSync(copy.binary, 1_000_000);

    await assertExplains(copy, isLinux ? /truncated, with 1000000 of \d+ bytes/ : /Cannot use/);
  });

  test("an empty binary, in the system's own words", async (t) => {
    const copy = install(t);
    truncateSync(copy.binary, 0);

    await assertExplains(copy, libc === "gnu" ? /file too short/ : /Cannot use/);
  });

  test("a binary of another version", async (t) => {
    const copy = install(t, { published: { ...publishedManifest(), version: "9.9.9" } });

    await assertExplains(copy, new RegExp(`version ${manifest.version}, not 9.9.9`));
  });

  test("a platform that has no package", async (t) => {
    const copy = install(t, { published: { ...publishedManifest(), optionalDependencies: {} } });
    rmSync(copy.folder, { recursive: true });

    await assertExplains(copy, /No binary is published/, /need Rust/);
  });

  test("source code that was never built", async (t) => {
    const copy = install(t, { published: manifest });
    rmSync(copy.folder, { recursive: true });

    await assertExplains(copy, /has not been built/, /npm run build/);
  });
});
