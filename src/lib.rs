//! The RFP Hub's MCP server, as a Node addon.
//!
//! Imports point down this list, and the doors do not import one another:
//!
//! - `cli`, `stdio`, `remote`: the doors, which parse, call and render
//! - `mcp`: what MCP servers share
//! - `accounts`: remote accounts, their limits and the ledger
//! - `submission`: the checks, the preview and the commit
//! - `search`: finding listings, and the rows that describe them
//! - `hub`: the only code that talks to the Hub
//! - `approval`: what a person approved, and spending it
//! - `state`: the state directory
//! - `standard`: the opportunity document
//! - `http`, `config`, `process`, `schema_check`, `error`, `text`: the ground floor

mod accounts;
mod approval;
mod cli;
mod config;
mod error;
#[cfg(any(test, fuzzing))]
pub mod fuzzing;
mod http;
mod hub;
mod mcp;
mod process;
mod remote;
mod schema_check;
mod search;
mod standard;
mod state;
mod stdio;
mod submission;
#[cfg(test)]
mod testing;
mod text;

use napi_derive::napi;

/// Exported, so that the loader can refuse a binary of another version.
#[napi]
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

/// Runs the command line to its end and returns the exit code. `is_prebuilt` says that the addon
/// came from a platform package, and so that `npx` can start this version again.
///
/// Synchronous on purpose: Node's event loop never starts, so it cannot compete for stdio.
#[napi(catch_unwind)]
pub fn run(argv: Vec<String>, is_prebuilt: bool) -> u8 {
    process::take_over();
    cli::run(argv, is_prebuilt)
}
