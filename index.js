// Finds the addon and runs it. This is on the path of every start, so it does the least it can,
// and never touches process.stdin or process.stdout: the addon owns those descriptors.
const fs = require("node:fs");
const { name, version } = require("./package.json");

/** @typedef {{ VERSION: string, run(argv: string[], isPrebuilt: boolean): number }} Addon */

/** @type {Record<number, string>} */
const ELF_MACHINES = { 62: "x64", 183: "arm64" };

/** The platform packages that may suit this process, the likeliest first. */
function platformPackages() {
  const base = `${name}-${process.platform}-${process.arch}`;
  if (process.platform !== "linux") return [process.platform === "win32" ? `${base}-msvc` : base];
  // Some installers fetch both. Asking Node for its libc is slow, and a wrong guess fails cleanly.
  const hasMusl = fs.existsSync(
    `/lib/ld-musl-${process.arch === "x64" ? "x86_64" : "aarch64"}.so.1`,
  );
  return hasMusl ? [`${base}-musl`, `${base}-gnu`] : [`${base}-gnu`, `${base}-musl`];
}

/**
 * What other systems refuse by themselves. Linux maps a truncated library, then dies of SIGBUS.
 * musl never checks a library's processor, and glibc says that a foreign one does not exist.
 * @param {string} file
 */
function assertLoadable(file) {
  const header = Buffer.alloc(64);
  const descriptor = fs.openSync(file, "r");
  fs.readSync(descriptor, header);
  const { size } = fs.fstatSync(descriptor);
  fs.closeSync(descriptor);
  if (header.toString("latin1", 0, 5) !== "\x7fELF\x02") return;
  const processor = ELF_MACHINES[header.readUInt16LE(18)] ?? process.arch;
  if (processor !== process.arch) {
    throw new Error(`it is built for ${processor}, not ${process.arch}`);
  }
  // The table of sections comes last: its offset, then the size and the number of its entries.
  const end = header.readUInt32LE(40) + header.readUInt16LE(58) * header.readUInt16LE(60);
  if (size < end) throw new Error(`it is truncated, with ${size} of ${end} bytes`);
}

/**
 * @param {string} file
 * @returns {Addon}
 */
function load(file) {
  assertLoadable(file);
  const addon = require(file);
  if (addon.VERSION !== version) throw new Error(`it is version ${addon.VERSION}, not ${version}`);
  return addon;
}

/**
 * Returns the exit code.
 * @param {string[]} argv The launcher's path, then the arguments.
 */
exports.run = (argv) => {
  const built = `${__dirname}/rfphub-mcp.node`;
  const isPrebuilt = !fs.existsSync(built);
  const attempts = [];
  for (const request of isPrebuilt ? platformPackages() : [built]) {
    let file;
    let addon;
    try {
      file = require.resolve(request);
      addon = load(file);
    } catch (error) {
      attempts.push({ request, file, error: /** @type {Error} */ (error) });
      continue;
    }
    return addon.run(argv, isPrebuilt);
  }
  fs.writeSync(2, require("./diagnosis.js").explain(attempts, isPrebuilt));
  return 1;
};
