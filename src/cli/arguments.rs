//! The grammar of the command line. Doc comments are the help text.

use clap::{Parser, Subcommand};

use super::{accounts, revoke, serve, validate};
use crate::approval::ApprovalId;

/// Search Ethereum-ecosystem funding on the RFP Hub. Without a command, serves MCP on stdio.
#[derive(Parser)]
#[command(name = "rfphub-mcp", bin_name = "rfphub-mcp", args_override_self = true)]
#[command(after_help = "Environment:\n  \
    RFPHUB_API_BASE  The Hub's origin [default: https://api.rfpsear.ch]\n  \
    RFPHUB_API_KEY   A key with the write scope; needed only to submit")]
pub struct Arguments {
    /// Where approvals, budgets and the audit log are kept [default: ~/.rfphub]
    #[arg(long, global = true, value_name = "DIR")]
    pub state_dir: Option<String>,
    /// Search and fetch from this export of the Hub, offline
    #[arg(long, global = true, value_name = "FILE")]
    pub snapshot: Option<String>,
    /// Print the version
    #[arg(short = 'v', long)]
    pub version: bool,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// List the previews and approvals that are waiting
    Pending,
    /// Review a previewed submission in this terminal, and approve it
    Approve {
        /// The approval id that the preview gave
        id: ApprovalId,
    },
    /// Withdraw a preview or an unused approval
    Revoke {
        /// The approval id, or its first 12 or more digits
        #[arg(value_parser = revoke::prefix)]
        id: String,
    },
    /// List this key's submissions, with their review status
    Submissions,
    /// Check documents offline, as a preview would
    Validate(validate::Options),
    /// Serve search and fetch over HTTP, for ChatGPT and Claude
    Serve(serve::Options),
    /// List the usage of remote accounts, or grant credits
    Accounts(accounts::Options),
}
