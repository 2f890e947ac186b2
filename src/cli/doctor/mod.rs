//! `doctor`: why a client cannot connect, search or submit, and what to do about it.

mod local;
mod network;

use jiff::Timestamp;

use super::exit::{Exit, Outcome, Stop};
use super::screen::{BAD, Cell, FAINT, GOOD, PLAIN, STRONG, Screen};
use super::setting::Setting;
use super::terminal;
use crate::process;

const SCOPE: &str = "This is what this terminal sees, not your MCP client. A client passes on little \
    but the env and args of its configuration, so give doctor the same variables and --state-dir.";

enum Verdict {
    Fine(String),
    /// With its fix.
    Failed(String),
    /// It needs something that failed, or that is not in use.
    Skipped(&'static str),
}

impl<Why: Into<Stop>> From<Result<String, Why>> for Verdict {
    fn from(outcome: Result<String, Why>) -> Self {
        outcome.map_or_else(|why| Self::Failed(why.into().message.unwrap_or_default()), Self::Fine)
    }
}

type Check = (&'static str, Verdict);

pub fn run(setting: &Setting) -> Outcome {
    let mut checks = vec![("Version", local::version())];
    process::block_on(async {
        checks.extend(network::checks(setting).await);
        let hub_answers = checks.iter().any(|check| matches!(check, ("Hub", Verdict::Fine(_))));
        checks.extend(local::checks(setting, hub_answers, Timestamp::now()).await);
    })?;
    let failed = checks.iter().any(|(_, verdict)| matches!(verdict, Verdict::Failed(_)));
    let rows: Vec<Vec<Cell>> = checks.into_iter().map(cells).collect();
    let text = match Screen::of_stdout() {
        Some(screen) => screen.grid(&rows).concat() + "\n" + &screen.paragraph(FAINT, "", SCOPE),
        None => {
            let line = |row: &Vec<Cell>| {
                format!("{:4}  {:15}  {}\n", row[0].1, row[1].1, row[2].1.replace('\n', " "))
            };
            rows.iter().map(line).collect::<String>() + "\n" + SCOPE + "\n"
        }
    };
    terminal::print_with_verdict(&text, if failed { Exit::FAILED } else { Exit::SUCCESS })
}

fn cells((name, verdict): Check) -> Vec<Cell> {
    let (style, mark, detail) = match verdict {
        Verdict::Fine(detail) => (GOOD, "ok", detail),
        Verdict::Failed(fix) => (BAD, "FAIL", fix),
        Verdict::Skipped(why) => (FAINT, "skip", why.into()),
    };
    vec![(style, mark.into()), (STRONG, name.into()), (PLAIN, detail)]
}
