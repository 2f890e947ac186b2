//! The grammar of the command line. Doc comments are the help text.

use clap::{Parser, Subcommand};

use super::{accounts, revoke, search, serve, show, validate};
use crate::approval::ApprovalId;

macro_rules! examples {
    ($($arguments:literal),+ $(,)?) => {
        concat!("Examples:", $("\n  rfphub-mcp ", $arguments),+)
    };
}
pub(super) use examples;

/// Search Ethereum-ecosystem funding on the RFP Hub. Without a command, serves MCP on stdio.
#[derive(Parser)]
#[command(name = "rfphub-mcp", bin_name = "rfphub-mcp", args_override_self = true)]
#[command(after_help = concat!(
    examples!("search zk grants", "doctor", "help search"),
    "\n\nEnvironment:\n  \
    RFPHUB_API_BASE  The Hub's origin [default: https://api.rfpsear.ch]\n  \
    RFPHUB_API_KEY   A key with the write scope; needed only to submit"
))]
pub struct Arguments {
    /// Where approvals, budgets and the audit log are kept [default: ~/.rfphub]
    #[arg(long, global = true, value_name = "DIR", display_order = 100)]
    pub state_dir: Option<String>,
    /// Search and fetch from this export of the Hub, offline
    #[arg(long, global = true, value_name = "FILE", display_order = 100)]
    pub snapshot: Option<String>,
    /// Print the version
    #[arg(short = 'v', long)]
    pub version: bool,
    #[command(subcommand)]
    pub command: Option<Command>,
}

#[derive(Subcommand)]
pub enum Command {
    /// Find grants, hackathons, bounties, accelerators, VC funds and RFPs
    #[command(after_help = examples!(
        "search developer tooling --type grant --availability open,rolling",
        "search --type bounty --min-award 1M --sort award",
        "search --organization optimism --facets",
        "search --deadline-before 60d --all --format ics > deadlines.ics",
    ))]
    Search(Box<search::Options>),
    /// Read one listing, or compare several side by side
    #[command(after_help = examples!(
        "show example:builder-grants",
        "show example:builder-grants example:seed-fund",
        "show example:builder-grants --format json",
    ))]
    Show(show::Options),
    /// Check the setup, and say how to fix what fails
    #[command(after_help = examples!("doctor", "doctor --state-dir ~/.rfphub-work"))]
    Doctor,
    /// List the previews and approvals that are waiting
    #[command(after_help = examples!("pending"))]
    Pending,
    /// Review a previewed submission in this terminal, and approve it
    #[command(after_help = examples!("approve APPROVAL_ID"))]
    Approve {
        /// The approval id that the preview gave
        id: ApprovalId,
    },
    /// Withdraw a preview or an unused approval
    #[command(after_help = examples!("revoke 3f9a1c0b7d2e"))]
    Revoke {
        /// The approval id, or its first 12 or more digits
        #[arg(value_parser = revoke::prefix)]
        id: String,
    },
    /// List this key's submissions, with their review status
    #[command(after_help = examples!("submissions"))]
    Submissions,
    /// Check documents offline, as a preview would
    #[command(after_help = examples!("validate listing.json", "validate --schema"))]
    Validate(validate::Options),
    /// Serve search and fetch over HTTP, for ChatGPT and Claude
    #[command(after_help = examples!(
        "serve",
        "serve --public-url https://mcp.example.org --issuer https://login.example.org",
    ))]
    Serve(serve::Options),
    /// List the usage of remote accounts, or grant credits
    #[command(after_help = examples!("accounts", "accounts --ledger postgres://rfphub@db.example.org/rfphub"))]
    Accounts(accounts::Options),
    /// Print a script of shell completions
    #[command(after_help = examples!(
        "completions bash > ~/.local/share/bash-completion/completions/rfphub-mcp",
        "completions fish > ~/.config/fish/completions/rfphub-mcp.fish",
    ))]
    Completions {
        #[arg(ignore_case = true)]
        shell: clap_complete::Shell,
    },
}
