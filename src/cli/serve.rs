//! `serve`: starts the remote server.

use std::sync::Arc;

use super::accounts::Books;
use super::exit::{Exit, Outcome};
use crate::accounts::{Ledger, Meter};
use crate::search::Searcher;
use crate::state::StateDir;
use crate::{process, remote};

#[derive(clap::Args)]
#[group(skip)]
pub struct Options {
    #[command(flatten)]
    server: remote::Options,
    #[command(flatten)]
    books: Books,
}

pub fn run(options: Options, searcher: Arc<Searcher>, state: StateDir) -> Outcome {
    let settings =
        remote::Settings::new(options.server).map_err(|why| Exit::UNUSABLE.saying(why))?;
    let policy = options.books.policy()?;
    if options.books.ledger.is_some() && !settings.has_accounts() {
        return Err(
            Exit::UNUSABLE.saying("--ledger needs --issuer: an anonymous server keeps no ledger.")
        );
    }
    process::block_on_all_cores(async {
        let ledger = match settings.has_accounts() {
            true => Some(Ledger::open(&options.books.location(state)).await?),
            false => None,
        };
        remote::serve(settings, searcher, Meter::new(policy, ledger)).await?;
        Ok(Exit::SUCCESS)
    })?
}
