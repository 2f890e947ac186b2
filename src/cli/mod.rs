//! The command line: its grammar, and a file for each command.

mod accounts;
mod approve;
mod arguments;
mod exit;
mod pending;
mod revoke;
mod serve;
mod submissions;
mod terminal;
mod validate;

use std::sync::Arc;

use clap::Parser;
use itertools::Itertools;

use crate::approval::Approvals;
use crate::config::{self, Launcher};
use crate::hub::{Account, Hub};
use crate::search::Searcher;
use crate::state::StateDir;
use crate::submission::Submitter;
use crate::text::{ApiKey, Clean, console, limits};
use crate::{VERSION, process, stdio};
use arguments::{Arguments, Command};
use exit::{Exit, Outcome, Stop};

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

/// What commands are built from. Each asks only for what it uses.
struct Setting {
    key: Option<ApiKey>,
    launcher: Launcher,
    state_dir: Option<String>,
    snapshot: Option<String>,
}

impl Setting {
    fn hub(&self) -> Result<Arc<Hub>, Stop> {
        Ok(Arc::new(Hub::new(config::origin(self.key.as_ref())?)))
    }

    fn state(&self) -> Result<StateDir, Stop> {
        Ok(StateDir::new(config::state_path(self.state_dir.as_deref())?))
    }

    fn searcher(&self, hub: Arc<Hub>) -> Result<Arc<Searcher>, Stop> {
        let snapshot = self
            .snapshot
            .as_deref()
            .map(|path| config::absolute_path("--snapshot", path))
            .transpose()?;
        Ok(Arc::new(Searcher::new(hub, self.state()?, snapshot)))
    }

    fn approvals(&self) -> Result<Approvals, Stop> {
        // Unused here, but a refused origin is a mistake that every verb reports alike.
        config::origin(self.key.as_ref())?;
        Ok(Approvals::new(self.state()?, self.launcher.clone()))
    }
}
