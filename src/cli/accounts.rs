//! `accounts`: the remote server's usage, and granting credits.

use itertools::Itertools;
use jiff::Timestamp;
use serde_json::json;

use super::arguments::examples;
use super::exit::{Exit, Outcome, Stop};
use super::terminal;
use crate::accounts::{AccountId, Caller, Ledger, LedgerError, Location, Policy, Statement, Usage};
use crate::state::StateDir;
use crate::text::{Clean, console, fence, limits};
use crate::{config, process};

/// Where accounts and their terms are kept. `serve` and `accounts` must be given the same.
#[derive(clap::Args)]
pub struct Books {
    /// A JSON file of limits, costs and permissions
    #[arg(long, global = true, value_name = "FILE")]
    policy: Option<String>,
    /// A postgres:// URL; its password comes from PGPASSWORD [default: SQLite in the state directory]
    #[arg(long, global = true, value_name = "URL")]
    pub ledger: Option<String>,
}

impl Books {
    pub fn policy(&self) -> Result<Policy, Stop> {
        let Some(path) = &self.policy else { return Ok(Policy::default()) };
        Policy::read(&config::absolute_path("--policy", path)?)
            .map_err(|why| Exit::UNUSABLE.saying(why))
    }

    pub fn location(&self, state: StateDir) -> Location {
        self.ledger.clone().map_or(Location::StateDir(state), Location::Postgres)
    }
}

impl From<LedgerError> for Stop {
    fn from(error: LedgerError) -> Self {
        let is_passing = matches!(error, LedgerError::Database(_) | LedgerError::TimedOut);
        if is_passing { Exit::FAILED } else { Exit::UNUSABLE }.saying(error)
    }
}

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    books: Books,
    /// Print JSON
    #[arg(long, global = true)]
    json: bool,
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Add credits that never lapse to an account
    #[command(after_help = examples!("accounts grant SUBJECT 500"))]
    Grant {
        /// The account's sub claim
        #[arg(value_parser = subject)]
        subject: String,
        #[arg(value_parser = clap::value_parser!(u32).range(1..))]
        credits: u32,
        /// The account's issuer; needed unless the ledger knows exactly one account with that subject
        #[arg(long, value_name = "URL", value_parser = issuer)]
        issuer: Option<String>,
    },
}

fn subject(text: &str) -> Result<String, &'static str> {
    AccountId::is_subject(text).then(|| text.to_owned()).ok_or("no token could have that subject")
}

fn issuer(text: &str) -> Result<String, String> {
    AccountId::issuer_url(text).map(|_| text.to_owned()).map_err(|why| format!("it {why}"))
}

pub fn run(options: Options, state: StateDir) -> Outcome {
    let (policy, location) = (options.books.policy()?, options.books.location(state));
    let accounts = process::block_on(async {
        let known = Ledger::accounts(&location).await?;
        let Some(Action::Grant { subject, credits, issuer }) = options.action else {
            return Ok(known);
        };
        let id = identify(subject, issuer, &known)?;
        if known.iter().all(|(other, _)| *other != id) {
            console::warn(
                "This account is new. Its tokens must have exactly this subject and issuer.",
            );
        }
        let grant = move |usage: &mut Usage| {
            usage.grant(credits);
            *usage
        };
        let usage = Ledger::open(&location).await?.update(&id, grant).await?;
        Ok::<_, Stop>(vec![(id, usage)])
    })??;
    let now = Timestamp::now();
    let statements = accounts.into_iter().map(|(id, usage)| {
        (usage.statement(&policy.limits(&Caller::Account(id.clone())), now), id)
    });
    if options.json {
        let entries = statements.map(
            |(usage, id)| json!({ "issuer": id.issuer, "subject": id.subject, "usage": usage }),
        );
        return terminal::print_json(&entries.collect_vec());
    }
    let text = statements.map(|(statement, id)| describe(&id, &statement)).join("\n");
    terminal::print(if text.is_empty() { "The ledger has no accounts yet.\n" } else { &text })
}

fn identify(
    subject: String,
    issuer: Option<String>,
    known: &[(AccountId, Usage)],
) -> Result<AccountId, Stop> {
    let only_issuer = || {
        known
            .iter()
            .filter(|(id, _)| id.subject == subject)
            .exactly_one()
            .ok()
            .map(|(id, _)| id.issuer.clone())
    };
    let issuer = issuer.or_else(only_issuer);
    let issuer = issuer.ok_or_else(|| {
        Exit::UNUSABLE
            .saying("The ledger has no account, or several, with that subject. Pass --issuer.")
    })?;
    Ok(AccountId { issuer, subject })
}

fn describe(id: &AccountId, statement: &Statement) -> String {
    let Statement { daily_quota: day, monthly_credits: month, granted_credits, balance, .. } =
        statement;
    let [subject, issuer] =
        [&id.subject, &id.issuer].map(|text| Clean::new(&fence::escaped(text), limits::LINE));
    format!(
        "{subject} at {issuer}\n  calls today: {} of {}\n  credits this month: {} of {}; granted and unspent: {granted_credits}; balance: {balance}\n",
        day.used, day.limit, month.used, month.limit
    )
}
