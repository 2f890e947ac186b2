// What `npm run dist` wrote, published to a registry on loopback and used as a stranger would.
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { hostTarget } from "../../scripts/lib/cargo.mjs";
import { symbolsTooNew } from "../../scripts/lib/glibc.mjs";
import { PLATFORM_PACKAGES, packPlatform, tarballOf } from "../../scripts/lib/pack.mjs";
import { GLIBC, PLATFORMS } from "../../scripts/lib/platforms.mjs";
import { manifest, root } from "../../scripts/lib/project.mjs";
import {
  APPROVE_PROMPT,
  answer,
  approveCommandIn,
  connect,
  DOCUMENT,
  openDesk,
  pasteInTerminal,
  posts,
  RECORD,
  runCli,
  SUBMIT,
  scratchDir,
  succeeded,
} from "../support/index.mjs";
import { publish, run, startRegistry, userEnvironment } from "./registry.mjs";

const PINNED = `${manifest.name}@${manifest.version}`;
const HOST = PLATFORMS[hostTarget()];
const INSTALLED = [manifest.name, `${manifest.name}-${HOST}`];
const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);

function packagesIn(modules) {
  const { packages } = JSON.parse(readFileSync(join(modules, ".package-lock.json")));
  return Object.keys(packages).map((path) => path.replace("node_modules/", ""));
}

/** The two real tarballs. The other platforms' hold text, so picking one of them would fail. */
function gatherRelease(t) {
  const directory = scratchDir(t);
  const filler = join(directory, "filler");
  writeFileSync(filler, "for another platform");
  for (const platform of Object.values(PLATFORMS).filter((platform) => platform !== HOST)) {
    packPlatform(platform, filler, directory);
  }
  for (const tarball of INSTALLED.map(tarballOf)) {
    cpSync(join(root, "dist", tarball), join(directory, tarball));
  }
  return directory;
}

async function publishesDespiteFailure(t, registry, release) {
  const has = async (name) => (await fetch(`${registry}${encodeURIComponent(name)}`)).ok;
  const third = join(release, tarballOf(PLATFORM_PACKAGES[2]));
  const content = readFileSync(third);

  rmSync(third);
  await assert.rejects(publish(t, registry, release), /Nothing was published/);
  assert.equal(await has(PLATFORM_PACKAGES[0]), false);

  writeFileSync(third, "not a tarball");
  await assert.rejects(publish(t, registry, release));
  assert.deepEqual([await has(PLATFORM_PACKAGES[1]), await has(manifest.name)], [true, false]);

  writeFileSync(third, content);
  assert.match((await publish(t, registry, release)).stdout, /7 of them by this run/);
  assert.ok(await has(manifest.name));
}

async function submitsThroughNpx(t, registry, node, major) {
  const env = userEnvironment(t, registry, node);
  assert.match((await run("node", ["--version"], { env })).stdout, new RegExp(`^v${major}\\.`));
  await assert.rejects(run("cargo", ["--version"], { env }), { code: "ENOENT" });
  const desk = await openDesk(t);
  const mcp = await connect(t, { ...desk, env, program: ["npx", "-y", PINNED] });

  const { items } = succeeded(await mcp.search({ q: "lantern tooling" }));
  assert.equal(items[0].id, RECORD.id);

  const { approvalId, instruction } = succeeded(await mcp.call(SUBMIT, { document: DOCUMENT }));
  const command = approveCommandIn(instruction);
  assert.ok(command.startsWith(`npx -y ${PINNED} `), command);
  const terminal = await pasteInTerminal(t, command, { env: userEnvironment(t, registry, node) });
  await terminal.waitFor(APPROVE_PROMPT);
  assert.equal((await answer(terminal)).code, 0);

  succeeded(await mcp.call(SUBMIT, { document: DOCUMENT, approvalId }));
  assert.equal(posts(desk.hub).length, 1);

  const cache = join(env.HOME, ".npm/_npx");
  assert.deepEqual(packagesIn(join(cache, readdirSync(cache)[0], "node_modules")), INSTALLED);
}

/** Installs from a lockfile that another user made, and returns `node_modules`. */
async function installFromLockfile(t, registry, node) {
  const cwd = scratchDir(t);
  writeFileSync(join(cwd, "package.json"), "{}");
  const lock = ["install", "--save-exact", "--package-lock-only", PINNED];
  await run("npm", lock, { cwd, env: userEnvironment(t, registry, node) });
  await run("npm", ["ci"], { cwd, env: userEnvironment(t, registry, node) });
  return join(cwd, "node_modules");
}

async function assertRuns(modules) {
  const { stdout } = await runCli(["--version"], { program: [join(modules, ".bin/rfphub-mcp")] });
  assert.equal(stdout, `${manifest.version}\n`);
}

test("a release", async (t) => {
  const registry = await startRegistry(t);
  const release = gatherRelease(t);

  await t.test("goes out root last, and a second run finishes a failed one", (t) =>
    publishesDespiteFailure(t, registry, release),
  );
  await t.test("searches and submits through npx on Node 20", (t) =>
    submitsThroughNpx(t, registry, "node-oldest", 20),
  );
  await t.test("searches and submits through npx on the newest LTS", (t) =>
    submitsThroughNpx(t, registry, "node-lts", 26),
  );

  const modules = await installFromLockfile(t, registry);
  const readInstalled = (...path) => JSON.parse(readFileSync(join(modules, ...path)));

  await t.test("runs after `npm ci` from a consumer's lockfile", () => assertRuns(modules));

  await t.test("runs after `npm ci` on Node 20, whose npm locks no C library", async (t) => {
    const older = await installFromLockfile(t, registry, "node-oldest");
    t.diagnostic(`it installed ${packagesIn(older).join(", ")}`);

    await assertRuns(older);
  });

  await t.test("pins its platforms exactly, and has no other dependency and no script", () => {
    const published = readInstalled(manifest.name, "package.json");
    const pins = PLATFORM_PACKAGES.map((name) => [name, manifest.version]);
    assert.deepEqual(published.optionalDependencies, Object.fromEntries(pins));
    assert.deepEqual([published.dependencies, published.scripts], [undefined, undefined]);
  });

  await t.test("is 2 packages, within 20 files, 7 MB packed and 17 MB unpacked", (t) => {
    const files = INSTALLED.flatMap((name) =>
      readdirSync(join(modules, name), { recursive: true })
        .map((path) => statSync(join(modules, name, path)))
        .filter((entry) => entry.isFile()),
    );
    const packed = sum(INSTALLED.map((name) => statSync(join(release, tarballOf(name))).size));
    const unpacked = sum(files.map(({ size }) => size));
    const figures = `${files.length} files, ${packed} bytes packed, ${unpacked} unpacked`;
    t.diagnostic(figures);

    assert.deepEqual(packagesIn(modules), INSTALLED);
    assert.ok(files.length <= 20 && packed <= 7e6 && unpacked <= 17e6, figures);
  });

  const skip = !HOST.endsWith("-gnu") && "this platform has no glibc";
  await t.test(`needs no glibc above ${GLIBC}`, { skip }, async (t) => {
    const binary = join(modules, INSTALLED[1], `rfphub-mcp.${HOST}.node`);
    const { stdout } = await run("readelf", ["--version-info", binary]);
    const newest = Math.max(...stdout.match(/(?<=GLIBC_2\.)\d+/g).map(Number));
    t.diagnostic(`the newest symbol is from glibc 2.${newest}`);

    assert.ok(newest <= Number(GLIBC.split(".")[1]));
    assert.deepEqual(symbolsTooNew(binary), []);
  });
});
