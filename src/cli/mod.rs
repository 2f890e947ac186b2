//! The command line: arguments, exit codes, and a file for each command.

use std::io;

use clap::Parser;

use crate::config::{self, ConfigError, StatePath};
use crate::hub::Hub;
use crate::state::StateDir;
use crate::text::{ApiKey, Clean, console};
use crate::{VERSION, process, stdio};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    Failed = 1,
    /// The command line, the configuration or an input file cannot be used.
    Unusable = 2,
}

/// Search Ethereum-ecosystem funding on the RFP Hub. Without a command, serves MCP on stdio.
#[derive(Parser)]
#[command(
    name = "rfphub-mcp",
    bin_name = "rfphub-mcp",
    no_binary_name = true,
    args_override_self = true
)]
#[command(after_help = "Environment:\n  \
    RFPHUB_API_BASE  The Hub's origin [default: https://api.rfpsear.ch]\n  \
    RFPHUB_API_KEY   A key with the write scope; needed only to submit")]
struct Arguments {
    /// Where approvals, budgets and the audit log are kept [default: ~/.rfphub]
    #[arg(long, global = true, value_name = "DIR")]
    state_dir: Option<String>,
    /// Print the version
    #[arg(short = 'v', long)]
    version: bool,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(clap::Subcommand)]
enum Command {
    /// Serve MCP on standard input and output, as without a command
    #[command(hide = true)]
    Stdio,
}

#[derive(Debug, thiserror::Error)]
enum CommandError {
    #[error(transparent)]
    Config(#[from] ConfigError),
    #[error(transparent)]
    Io(#[from] io::Error),
}

pub fn run(argv: Vec<String>) -> Exit {
    // First, so that even a usage error cannot repeat the key.
    let key = config::api_key();
    let outcome = match Arguments::try_parse_from(argv) {
        Ok(arguments) => dispatch(arguments, key),
        Err(usage) => explain_usage(&usage),
    };
    outcome.unwrap_or_else(|error| {
        console::warn(&error.to_string());
        match error {
            CommandError::Config(_) => Exit::Unusable,
            CommandError::Io(_) => Exit::Failed,
        }
    })
}

fn explain_usage(usage: &clap::Error) -> Result<Exit, CommandError> {
    let text = usage.to_string();
    if !usage.use_stderr() {
        console::write(&text)?;
        return Ok(Exit::Success);
    }
    // The text repeats what was typed.
    let lines: Vec<String> = text.lines().map(|line| Clean::new(line, 400).to_string()).collect();
    console::warn(&lines.join("\n"));
    Ok(Exit::Unusable)
}

fn dispatch(arguments: Arguments, key: Option<ApiKey>) -> Result<Exit, CommandError> {
    if arguments.version {
        console::write(&format!("{VERSION}\n"))?;
        return Ok(Exit::Success);
    }
    let hub = Hub::new(config::origin(key.as_ref())?);
    let state = StateDir::new(StatePath::resolve(arguments.state_dir.as_deref())?);
    console::warn(&format!("{VERSION} serving MCP on stdio"));
    process::block_on(stdio::serve(hub, state))??;
    Ok(Exit::Success)
}
