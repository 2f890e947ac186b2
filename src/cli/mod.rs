//! The command line: its grammar, and a file for each command.

mod accounts;
mod approve;
mod arguments;
mod doctor;
mod exit;
mod figures;
mod flag_names;
mod pending;
mod revoke;
mod screen;
mod search;
mod serve;
mod setting;
mod show;
mod submissions;
mod terminal;
mod validate;

use std::mem::ManuallyDrop;

use clap::{CommandFactory, Parser};
use itertools::Itertools;

use crate::config::{self, Launcher};
use crate::hub::Account;
use crate::submission::Submitter;
use crate::text::{Clean, console, limits, log};
use crate::{VERSION, process, stdio};
use arguments::{Arguments, Command};
use exit::{Exit, Outcome, Stop};
#[cfg(any(test, fuzzing))]
pub use search::Amount;
use setting::Setting;

/// `argv` starts with the launcher's path.
pub fn run(argv: Vec<String>, is_prebuilt: bool) -> u8 {
    let launcher = match argv.first() {
        Some(script) if !is_prebuilt => Launcher::script(script),
        _ => Launcher::package(),
    };
    let parsed = Arguments::try_parse_from(argv);
    // Before any output, so that even a usage error cannot repeat the key. `serve` never reads it.
    let is_remote = matches!(parsed, Ok(Arguments { command: Some(Command::Serve(_)), .. }));
    let key = if is_remote { None } else { config::api_key() };
    let outcome = match parsed {
        Ok(Arguments { version: true, .. }) => terminal::print(&format!("{VERSION}\n")),
        Ok(Arguments { command, state_dir, snapshot, .. }) => {
            dispatch(command, &Setting { key, launcher, state_dir, snapshot })
        }
        Err(usage) => explain_usage(&usage),
    };
    log::flush();
    let exit = outcome.unwrap_or_else(|Stop { exit, message }| {
        message.as_deref().map(console::warn);
        exit
    });
    exit.0
}

fn explain_usage(usage: &clap::Error) -> Outcome {
    let text = usage.to_string();
    if !usage.use_stderr() {
        return terminal::print(&text);
    }
    // The text repeats what was typed.
    Err(Exit::UNUSABLE.saying(text.lines().map(|line| Clean::new(line, limits::PATH)).join("\n")))
}

fn dispatch(command: Option<Command>, setting: &Setting) -> Outcome {
    match command {
        None => serve_stdio(setting),
        Some(Command::Search(options)) => {
            // Freeing a large catalog would only delay the exit.
            search::run(&options, &ManuallyDrop::new(setting.searcher(setting.hub()?)?))
        }
        Some(Command::Show(options)) => show::run(&options, &*setting.searcher(setting.hub()?)?),
        Some(Command::Doctor) => doctor::run(setting),
        Some(Command::Completions { shell }) => print_completions(shell),
        Some(Command::Pending) => pending::run(&setting.approvals()?),
        Some(Command::Approve { id }) => approve::run(&setting.approvals()?, &id),
        Some(Command::Revoke { id }) => revoke::run(&setting.approvals()?, &id),
        Some(Command::Submissions) => submissions::run(setting.hub()?, setting.key.clone()),
        Some(Command::Serve(options)) => {
            serve::run(options, setting.searcher(setting.hub()?)?, setting.state()?)
        }
        Some(Command::Accounts(options)) => accounts::run(options, setting.state()?),
        Some(Command::Validate(options)) => validate::run(&options),
    }
}

fn print_completions(shell: clap_complete::Shell) -> Outcome {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Arguments::command(), "rfphub-mcp", &mut script);
    // clap_complete spells a hyphenated name in two ways, so that bash matches no subcommand.
    terminal::print(&String::from_utf8_lossy(&script).replace("rfphub__subcmd__mcp", "rfphub__mcp"))
}

fn serve_stdio(setting: &Setting) -> Outcome {
    let (hub, state) = (setting.hub()?, setting.state()?);
    let searcher = setting.searcher(hub.clone())?;
    let submitter = match setting.key.clone() {
        Some(key) => Some(Submitter::new(
            Account::new(hub, key),
            searcher.clone(),
            state.clone(),
            setting.approvals()?,
        )),
        None => None,
    };
    let writes = if submitter.is_some() { "on" } else { "off" };
    console::warn(&format!("{VERSION} serving MCP on stdio; submitting is {writes}"));
    let signal = process::block_on(stdio::serve(searcher, state, submitter))??;
    Ok(signal.map_or(Exit::SUCCESS, |number| Exit(128 + number)))
}
