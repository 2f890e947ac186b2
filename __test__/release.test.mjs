import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PLATFORMS } from "../scripts/lib/platforms.mjs";
import { manifest, read, root } from "../scripts/lib/project.mjs";
import { COPIES } from "../scripts/lib/version.mjs";
import { canonical, connect, KEY, runCli, scratchDir, sha256 } from "./support/index.mjs";

const { version } = manifest;
const server = JSON.parse(read("server.json"));

test("every copy of the version is package.json's (`npm version` spreads it)", async () => {
  for (const [path, pattern] of Object.entries(COPIES)) {
    const copies = read(path).match(pattern) ?? [];
    assert.ok(copies.length > 0 || path.startsWith("docs/"), `${path} has no version`);
    for (const copy of copies) assert.equal(copy, version, path);
  }
  assert.equal(JSON.parse(read("package-lock.json")).version, version);
  assert.equal((await runCli(["--version"])).stdout, `${version}\n`);
});

test("the manual never runs the package unpinned", () => {
  for (const path of Object.keys(COPIES).filter((path) => path.endsWith(".md"))) {
    assert.doesNotMatch(read(path), /(npx|-y|--save-exact)\W+@the-rfp-hub\/mcp(?!@\d)/, path);
  }
});

test("each platform has a package that npm picks for it alone, and a release job", () => {
  assert.deepEqual(readdirSync(join(root, "npm")).sort(), Object.values(PLATFORMS).sort());
  for (const [target, platform] of Object.entries(PLATFORMS)) {
    const { name, os, cpu, libc, main, files } = JSON.parse(read(`npm/${platform}/package.json`));
    const [system, processor, abi] = platform.split("-");
    assert.equal(name, `${manifest.name}-${platform}`);
    assert.deepEqual([os, cpu, files], [[system], [processor], [main]]);
    assert.deepEqual(libc, { gnu: ["glibc"], musl: ["musl"] }[abi]);
    assert.ok(read(".github/workflows/release.yml").includes(`target: ${target}`), target);
  }
});

test("`prepare` compiles for another project's install, and not for the clone's own", (t) => {
  // With no cargo to find, an attempt to compile shows as an error.
  const prepare = (project) =>
    spawnSync(process.execPath, [join(root, "scripts/prepare.mjs")], {
      env: { PATH: scratchDir(t), npm_config_local_prefix: project },
      encoding: "utf8",
    });

  assert.equal(prepare(root).status, 0);
  const { status, stderr } = prepare(scratchDir(t));
  assert.equal(status, 1);
  assert.match(stderr, /needs Rust/);
});

test("server.json names this package", () => {
  assert.equal(server.name, manifest.mcpName);
  assert.deepEqual(
    server.packages.map(({ identifier }) => identifier),
    [manifest.name],
  );
});

test("server.json has the tools' digest (UPDATE_SNAPSHOTS=1 rewrites it)", async (t) => {
  const { tools } = await connect(t, { key: KEY });
  const descriptions = Object.fromEntries(tools.map((tool) => [tool.name, tool.description]));
  const digest = sha256(canonical(descriptions));
  const recorded = server._meta["io.github.the-rfp-hub/tool-descriptions"];
  if (process.env.UPDATE_SNAPSHOTS === "1") {
    recorded.digest = digest;
    writeFileSync(join(root, "server.json"), `${JSON.stringify(server, null, 2)}\n`);
  }

  assert.deepEqual(recorded, { algorithm: "sha256", digest });
});
