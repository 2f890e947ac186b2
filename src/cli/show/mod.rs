//! `show`: one record laid out for reading, or several side by side.

mod fields;

use futures_util::future::join_all;
use itertools::Itertools;
use jiff::Timestamp;

use super::exit::{Exit, Outcome};
use super::screen::{Cell, FAINT, PLAIN, STRONG, Screen};
use super::terminal;
use crate::hub::{self, Record};
use crate::mcp::results::Fetched;
use crate::process;
use crate::search::{Searcher, Source, SourceKind};
use crate::text::spelling::trimmed;
use crate::text::{Clean, console, limits};
use fields::{Field, Kind};

const MOST_IDS: usize = 25;
/// Of a record's column with its gutter, and of the labels'. Fewer to a table beat narrower ones.
const NARROWEST_COLUMN: usize = 21;
const LABEL_WIDTH: usize = 14;

#[derive(clap::Args)]
pub struct Options {
    /// Ids as search prints them
    #[arg(value_name = "ID", required = true, num_args = 1..=MOST_IDS, value_parser = id)]
    ids: Vec<String>,
    /// json is the fetch tool's result, or for several ids a list of them
    #[arg(short, long, value_enum, ignore_case = true, default_value_t, hide_default_value = true)]
    format: Format,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

fn id(typed: &str) -> Result<String, String> {
    let id = trimmed(typed);
    hub::check_id(id).map(|()| id.to_owned()).map_err(|why| format!("it {why}"))
}

pub fn run(options: &Options, searcher: &Searcher) -> Outcome {
    let now = Timestamp::now();
    let answers =
        process::block_on(join_all(options.ids.iter().map(|id| searcher.record(id, now))))?;
    let (found, failed): (Vec<_>, Vec<_>) = (answers.into_iter().zip(&options.ids))
        .map(|(answer, id)| {
            answer.map_err(|why| format!("{}: {}", Clean::new(id, limits::ID), why.for_a_person()))
        })
        .partition_result();
    failed.iter().for_each(|failure| console::warn(failure));
    match options.format {
        _ if found.is_empty() => return Ok(Exit::FAILED),
        Format::Text => print_text(&found, now),
        Format::Json => {
            let fetched = |(record, source)| Fetched::new(record, source, searcher.origin(), now);
            let all = found.into_iter().map(fetched).collect_vec();
            if options.ids.len() == 1 {
                terminal::print_json(&all[0])
            } else {
                terminal::print_json(&all)
            }
        }
    }?;
    Ok(if failed.is_empty() { Exit::SUCCESS } else { Exit::FAILED })
}

fn print_text(found: &[(Record, Source)], now: Timestamp) -> Outcome {
    let is_wanted = |field: &Field| found.len() == 1 || field.kind != Kind::Long;
    let read = |(record, _): &(Record, Source)| {
        fields::of(record, now).into_iter().filter(is_wanted).collect()
    };
    let records: Vec<Vec<Field>> = found.iter().map(read).collect();
    let snapshot = found.iter().find(|(_, source)| source.kind == SourceKind::Snapshot);
    let remarks = [
        (found.len() > 1)
            .then(|| "Show one id alone for its description, milestones and references.".into()),
        snapshot.map(|(_, source)| format!("From {source}.")),
    ];
    let remarks = remarks.iter().flatten();
    let Some(screen) = Screen::of_stdout() else {
        terminal::print(&for_pipe(&records))?;
        remarks.for_each(|remark| console::warn(remark));
        return Ok(Exit::SUCCESS);
    };
    let abreast = (screen.width.saturating_sub(LABEL_WIDTH) / NARROWEST_COLUMN).max(1);
    let tables = records.chunks(abreast).map(|records| for_screen(records, &screen));
    terminal::print(
        &tables.chain(remarks.map(|remark| screen.paragraph(FAINT, "", remark))).join("\n"),
    )
}

/// Each field that some record has, across all of them.
fn across(records: &[Vec<Field>]) -> impl Iterator<Item = Vec<&Field>> {
    (0..records[0].len())
        .map(|position| records.iter().map(|fields| &fields[position]).collect_vec())
        .filter(|fields| fields.iter().any(|field| !field.lines.is_empty()))
}

/// Links go below the table, unwrapped, so that a terminal can open them.
fn for_screen(records: &[Vec<Field>], screen: &Screen) -> String {
    let cell = |field: &&Field| -> Cell {
        let style = if field.kind == Kind::Heading { STRONG } else { PLAIN };
        (style, if field.lines.is_empty() { "-".into() } else { field.lines.join("\n") })
    };
    let rows = across(records).filter(|fields| fields[0].kind != Kind::Link).map(|fields| {
        [(FAINT, fields[0].label.to_owned())].into_iter().chain(fields.iter().map(cell)).collect()
    });
    let links = records.iter().map(|fields| {
        let title =
            (records.len() > 1).then(|| screen.paragraph(STRONG, "", &fields[0].lines.concat()));
        let links =
            fields.iter().filter(|field| field.kind == Kind::Link && !field.lines.is_empty());
        let lines = links.map(|link| {
            format!(
                "{} {}\n",
                screen.paint(FAINT, &format!("{}:", link.label)),
                link.lines.concat()
            )
        });
        format!("\n{}", title.into_iter().chain(lines).collect::<String>())
    });
    screen.grid(&rows.collect_vec()).into_iter().chain(links).collect()
}

fn for_pipe(records: &[Vec<Field>]) -> String {
    let line = |fields: Vec<&Field>| {
        let mut values = fields
            .iter()
            .map(|field| field.lines.iter().filter(|line| !line.is_empty()).join(" | "));
        format!("{}\t{}\n", fields[0].label, values.join("\t"))
    };
    across(records).map(line).collect()
}
