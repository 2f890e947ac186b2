//! `validate`: the offline checks, on files.

use std::fs::File;
use std::io::{self, Read};

use jiff::Timestamp;
use serde::Serialize;
use serde_json::{Value, json};

use super::exit::{Exit, Outcome, Stop};
use super::terminal;
use crate::error::Problem;
use crate::text::{Clean, counted, json, limits, read_saved};
use crate::{standard, submission};

#[derive(clap::Args)]
pub struct Options {
    /// JSON documents; - is standard input
    #[arg(value_name = "FILE", required_unless_present = "schema")]
    files: Vec<String>,
    /// Print the findings as JSON
    #[arg(long)]
    json: bool,
    /// Print the JSON Schema that documents are held to
    #[arg(long, conflicts_with = "files")]
    schema: bool,
}

#[derive(Serialize)]
struct Report {
    file: Clean,
    valid: bool,
    problems: Vec<Finding>,
    warnings: Vec<String>,
    #[serde(skip)]
    exit: Exit,
}

#[derive(Serialize)]
struct Finding {
    #[serde(flatten)]
    problem: Problem,
    rule: &'static str,
}

pub fn run(options: &Options) -> Outcome {
    if options.schema {
        return terminal::print(&format!("{:#}\n", standard::schema().as_value()));
    }
    let now = Timestamp::now();
    let reports =
        options.files.iter().map(|file| examine(file, now)).collect::<Result<Vec<_>, _>>()?;
    let text = if options.json {
        format!("{:#}\n", json!(reports))
    } else {
        reports.iter().map(render).collect()
    };
    let verdict = reports.iter().map(|report| report.exit).max().unwrap_or(Exit::SUCCESS);
    terminal::print_with_verdict(&text, verdict)
}

fn examine(path: &str, now: Timestamp) -> Result<Report, Stop> {
    let by = |rule, problems: Vec<Problem>| {
        problems.into_iter().map(move |problem| Finding { problem, rule })
    };
    let (problems, warnings, exit) = match read(path) {
        Err(why) => {
            (by("standard", vec![Problem::at("", why)]).collect(), Vec::new(), Exit::UNUSABLE)
        }
        Ok(document) => {
            let found = submission::check(&document)?;
            let problems: Vec<Finding> =
                by("standard", found.standard).chain(by("hub", found.hub)).collect();
            let exit = if problems.is_empty() { Exit::SUCCESS } else { Exit::FAILED };
            (problems, submission::warnings(&document, now), exit)
        }
    };
    Ok(Report {
        file: Clean::new(path, limits::PATH),
        valid: problems.is_empty(),
        problems,
        warnings,
        exit,
    })
}

fn read(path: &str) -> Result<Value, String> {
    let unreadable = |cause: io::Error| format!("cannot be read: {cause}");
    let source: Box<dyn Read> = if path == "-" {
        Box::new(io::stdin())
    } else {
        Box::new(File::open(path).map_err(unreadable)?)
    };
    let content = read_saved(source).map_err(unreadable)?;
    json::parse(&content).map_err(|cause| {
        if cause.is_data() {
            return format!("is refused: {cause}");
        }
        format!("is not JSON in UTF-8, or in UTF-16 with a byte-order mark: {cause}")
    })
}

fn render(report: &Report) -> String {
    let verdict = match report.exit {
        Exit::SUCCESS => "valid".into(),
        Exit::FAILED => format!("invalid, {}", counted(report.problems.len(), "problem")),
        _ => "unusable".into(),
    };
    let problems = report.problems.iter().map(|finding| format!("  - {}\n", finding.problem));
    let warnings = report.warnings.iter().map(|warning| format!("  warning: {warning}\n"));
    format!("{}: {verdict}\n{}", report.file, problems.chain(warnings).collect::<String>())
}
