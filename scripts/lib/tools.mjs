// Programs that only releasing and the full tests need. Each goes under `.tools/` at its first use.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { npm, root } from "./project.mjs";

/** @type {import("node:child_process").ExecFileSyncOptions} */
const TO_STDERR = { stdio: ["ignore", 2, 2] };

/** @type {Record<string, (prefix: string, packages: string[]) => unknown>} */
const INSTALLERS = {
  pypi(prefix, packages) {
    execFileSync("python3", ["-m", "venv", prefix], TO_STDERR);
    execFileSync(join(prefix, "bin/pip"), ["install", "--quiet", ...packages], TO_STDERR);
  },
  conda(prefix, packages) {
    const args = ["create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge"];
    execFileSync("micromamba", [...args, ...packages], TO_STDERR);
  },
  npm(prefix, packages) {
    npm(["install", "--global", "--ignore-scripts", "--prefix", prefix, ...packages], TO_STDERR);
  },
};

const TOOLS = {
  zigbuild: ["pypi", "cargo-zigbuild==0.24.1", "ziglang==0.15.2"],
  linters: ["conda", "actionlint=1.7.12", "cargo-deny=0.19.0"],
  "node-oldest": ["conda", "nodejs=20"],
  "node-lts": ["conda", "nodejs=26"],
  // Later versions need Node 22.
  verdaccio: ["npm", "verdaccio@6.8.0"],
  // Only the prerelease knows 2026-07-28.
  conformance: ["npm", "@modelcontextprotocol/conformance@0.1.16"],
  "conformance-next": ["npm", "@modelcontextprotocol/conformance@0.2.0-alpha.12"],
};

/**
 * Runs `action` once no other live process holds `lock`.
 * @param {string} lock
 * @param {() => void} action
 */
function exclusively(lock, action) {
  mkdirSync(dirname(lock), { recursive: true });
  const codeOf = (/** @type {() => unknown} */ attempt) => {
    try {
      attempt();
    } catch (error) {
      return /** @type {NodeJS.ErrnoException} */ (error).code;
    }
  };
  while (codeOf(() => writeFileSync(lock, `${process.pid}`, { flag: "wx" })) === "EEXIST") {
    const isAbandoned = codeOf(() => process.kill(Number(readFileSync(lock)), 0)) === "ESRCH";
    if (isAbandoned) rmSync(lock, { force: true });
    else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
  }
  try {
    action();
  } finally {
    rmSync(lock, { force: true });
  }
}

/**
 * The directory that holds a tool's programs.
 * @param {keyof typeof TOOLS} name
 */
export function tool(name) {
  const [source, ...packages] = TOOLS[name];
  // Named by its versions, so that changing one installs afresh.
  const prefix = join(
    root,
    ".tools",
    packages
      .join("-")
      .replace(/^@/, "")
      .replaceAll(/[=@/]+/g, "-"),
  );
  const finished = join(prefix, ".installed");
  if (!existsSync(finished)) {
    // Test files run side by side, and two may want the same tool.
    exclusively(`${prefix}.lock`, () => {
      if (existsSync(finished)) return;
      rmSync(prefix, { recursive: true, force: true });
      INSTALLERS[source](prefix, packages);
      writeFileSync(finished, "");
    });
  }
  return join(prefix, "bin");
}

/**
 * This process's environment, with a tool on the path. A copy that is already there wins.
 * @param {keyof typeof TOOLS} name
 * @param {string[]} programs
 */
export function environmentWith(name, ...programs) {
  const { PATH = "" } = process.env;
  const isFound = (/** @type {string} */ program) =>
    PATH.split(delimiter).some((directory) => existsSync(join(directory, program)));
  if (programs.every(isFound)) return process.env;
  return { ...process.env, PATH: `${tool(name)}${delimiter}${PATH}` };
}
