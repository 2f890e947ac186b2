// Says why the addon did not load, and what to do. Loaded only then, so it may be slow.

/** @type {{ name: string, version: string, optionalDependencies?: Record<string, string> }} */
const { name, version, optionalDependencies } = require("./package.json");

/**
 * @typedef {{ request: string, file?: string, error: Error }} Attempt Without `file`: not found.
 * @typedef {{ cause: string, remedy: string }} Diagnosis
 */

const REINSTALL =
  "Install again, with this Node. For npx, first delete the _npx folder in the directory that " +
  "`npm config get cache` prints; in a project, delete node_modules.";
const REBUILD =
  `Run \`npm run build\` in a clone, or install from the git URL again with scripts allowed. ` +
  "Both need Rust.";

/** The C library that Node itself runs on, which an addon must share. */
function libc() {
  if (process.platform !== "linux") return undefined;
  const { header } = /** @type {{ header: { glibcVersionRuntime?: string } }} */ (
    process.report.getReport()
  );
  return header.glibcVersionRuntime ? `glibc ${header.glibcVersionRuntime}` : "musl";
}

/** @param {string} request */
function isInstalled(request) {
  try {
    return Boolean(require.resolve(`${request}/package.json`));
  } catch {
    return false;
  }
}

/**
 * @param {string} wanted
 * @returns {Diagnosis}
 */
function whyMissing(wanted) {
  if (isInstalled(wanted)) {
    return { cause: `${wanted} is installed, but its binary is missing.`, remedy: REINSTALL };
  }
  // Only a published package lists the platforms.
  if (!optionalDependencies) {
    return { cause: "This copy is source code, and has not been built.", remedy: REBUILD };
  }
  if (!(wanted in optionalDependencies)) {
    return { cause: "No binary is published for this platform.", remedy: REBUILD };
  }
  const others = Object.keys(optionalDependencies).filter(isInstalled);
  if (others.length > 0) {
    return {
      cause:
        `${wanted} is needed, but ${others.join(", ")} is installed. That happens when another ` +
        "Node did the install: under Rosetta, or outside this container.",
      remedy: REINSTALL,
    };
  }
  return {
    cause: `The optional dependency ${wanted} is not installed.`,
    remedy: `Allow optional dependencies (no --omit=optional). ${REINSTALL}`,
  };
}

/**
 * @param {Attempt} attempt
 * @param {boolean} isPrebuilt
 * @returns {Diagnosis}
 */
function diagnose({ request, file, error }, isPrebuilt) {
  if (!file) return whyMissing(request);
  const remedy = isPrebuilt ? REINSTALL : REBUILD;
  return { cause: `Cannot use ${file}: ${error.message}`, remedy };
}

/**
 * @param {Attempt[]} attempts
 * @param {boolean} isPrebuilt
 */
exports.explain = (attempts, isPrebuilt) => {
  const library = libc();
  // The other libc's package was bound to fail, and its error would mislead.
  const suffix = library === "musl" ? "-musl" : "-gnu";
  const attempt = attempts.find(({ request }) => request.endsWith(suffix)) ?? attempts[0];
  const { cause, remedy } = diagnose(attempt, isPrebuilt);
  const platform = [`${process.platform} ${process.arch}`, library, `Node ${process.version}`];
  return [
    `${name} ${version} cannot load its native addon.`,
    `  Platform: ${platform.filter(Boolean).join(", ")}`,
    `  Cause:    ${cause}`,
    `  Remedy:   ${remedy}`,
    "",
  ].join("\n");
};
