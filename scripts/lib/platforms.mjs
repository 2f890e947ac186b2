// The platforms that get a prebuilt binary. Each has a package under `npm/`.

/** The oldest glibc that a Linux binary may need. */
export const GLIBC = "2.17";

/**
 * The name of each platform, by its Rust target.
 * @type {Record<string, string>}
 */
export const PLATFORMS = {
  "x86_64-unknown-linux-gnu": "linux-x64-gnu",
  "aarch64-unknown-linux-gnu": "linux-arm64-gnu",
  "x86_64-unknown-linux-musl": "linux-x64-musl",
  "aarch64-unknown-linux-musl": "linux-arm64-musl",
  "x86_64-apple-darwin": "darwin-x64",
  "aarch64-apple-darwin": "darwin-arm64",
  "x86_64-pc-windows-msvc": "win32-x64-msvc",
  "aarch64-pc-windows-msvc": "win32-arm64-msvc",
};
