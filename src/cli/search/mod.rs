//! `search`: the tool's search, for a person, a pipe, a spreadsheet or a calendar.

mod amount;
mod calendar;
mod flags;
mod notes;
mod spreadsheet;
mod table;

use std::io::{self, IsTerminal};

use jiff::Timestamp;

#[cfg(any(test, fuzzing))]
pub use amount::Amount;

use super::exit::Outcome;
use super::screen::Screen;
use super::{flag_names, terminal};
use crate::error::Failure;
use crate::mcp::results::Searched;
use crate::process;
use crate::search::{Query, Results, Searcher, Wait};
use crate::text::console;

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    flags: flags::Flags,
    #[arg(short, long, value_enum, ignore_case = true, default_value_t, hide_default_value = true)]
    #[arg(help = "[default: a table, or in a pipe tab-separated lines]")]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Csv,
    Ics,
}

pub fn run(options: &Options, searcher: &Searcher) -> Outcome {
    let now = Timestamp::now();
    let query = options.flags.query().map_err(flag_names::stop)?;
    let mut results =
        process::block_on(search(searcher, &query, now))?.map_err(flag_names::stop)?;
    if options.flags.all {
        results.limit = results.total.max(1);
    }
    let output = match (options.format, Screen::of_stdout()) {
        (Format::Json, _) => return terminal::print_json(&Searched::from(results)),
        (Format::Text, Some(screen)) => {
            return terminal::print(&table::for_screen(&results, &screen, now));
        }
        (Format::Text, None) => table::for_pipe(&results.items),
        (Format::Csv, _) => spreadsheet::of(&results.items)?,
        (Format::Ics, _) => {
            results.gaps.extend(calendar::left_out(&results.items));
            calendar::of(&results.items, now)
        }
    };
    let exit = terminal::print(&output)?;
    // Beside the data, not in it, and never dropped.
    let remarks = notes::gaps(&results).chain(notes::facets(&results));
    remarks.chain(notes::extent_if_notable(&results)).for_each(|remark| console::warn(&remark));
    Ok(exit)
}

async fn search(searcher: &Searcher, query: &Query, now: Timestamp) -> Result<Results, Failure> {
    let status = console::StatusLine::default();
    let on_tick = |seconds| {
        if io::stderr().is_terminal() {
            status.show(&format!("Downloading the catalog: {seconds} s"));
        }
    };
    searcher.search(query, now, &Wait { patience: None, on_tick: &on_tick }).await
}
