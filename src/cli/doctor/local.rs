//! The checks of this machine: the build, the state directory, its budgets and its catalog.

use std::env::consts::{ARCH, OS};

use itertools::Itertools;
use jiff::Timestamp;

use super::{Check, Verdict};
use crate::VERSION;
use crate::cli::exit::{Exit, Stop};
use crate::cli::setting::Setting;
use crate::state::StateDir;
use crate::state::budget::{self, Left};
use crate::text::{Clean, limits};

pub fn version() -> Verdict {
    let libc = match OS {
        "linux" if cfg!(target_env = "musl") => " (musl)",
        "linux" => " (glibc)",
        _ => "",
    };
    Verdict::Fine(format!("{VERSION} for {OS} {ARCH}{libc}"))
}

pub async fn checks(setting: &Setting, hub_answers: bool, now: Timestamp) -> [Check; 3] {
    let (directory, budgets) = match usable_state(setting, now) {
        Ok(state) => {
            let path = Clean::new(&state.path().to_string_lossy(), limits::PATH);
            (
                Verdict::Fine(format!("{path} is private and writable")),
                budgets(&state, now).await.into(),
            )
        }
        Err(why) => (Err(why).into(), Verdict::Skipped("needs the state directory")),
    };
    let catalog = match setting.hub() {
        Ok(_) if setting.state().is_ok() => catalog(setting, hub_answers, now).await.into(),
        _ => Verdict::Skipped("needs the origin and the state directory"),
    };
    [("State directory", directory), ("Budgets left", budgets), ("Catalog", catalog)]
}

fn usable_state(setting: &Setting, now: Timestamp) -> Result<StateDir, Stop> {
    let state = setting.state()?;
    let (directory, probe) = (state.open()?, format!("doctor.{}", std::process::id()));
    directory.replace(&probe, b"probe")?;
    directory.discard(&probe);
    setting.approvals_at_any_origin()?.waiting(now)?;
    Ok(state)
}

async fn budgets(state: &StateDir, now: Timestamp) -> Result<String, Stop> {
    let all = budget::left(state, now).await.map_err(Stop::in_plain_words)?;
    let describe = |Left { kind, this_minute, today, .. }: &Left| {
        format!("{kind}: {this_minute} this minute, {today} today")
    };
    let counts = all.iter().map(describe).join(";\n");
    match all.iter().find_map(|left| left.refusal.as_ref()) {
        Some(refusal) => Err(Exit::FAILED.saying(format!("{}\n{counts}", refusal.message))),
        None => Ok(counts),
    }
}

async fn catalog(setting: &Setting, hub_answers: bool, now: Timestamp) -> Result<String, Stop> {
    let searcher = setting.searcher(setting.hub()?)?;
    let stored = searcher.stored(now).await.map_err(Stop::in_plain_words)?;
    if let Some((source, true)) = stored {
        return Ok(format!("searches use {source}"));
    }
    // Its headers are enough, so the body is left unread.
    if let Some(hub) = searcher.hub().filter(|_| hub_answers) {
        let advice = "Searches fall back to its unranked list. Try again later, or use --snapshot.";
        hub.export(None).await.map_err(|failure| Stop::in_plain_words(failure.adding(advice)))?;
    }
    Ok(stored.map_or("none yet; the first search downloads it".into(), |(source, _)| {
        format!("{source}, is renewed at the next search")
    }))
}
