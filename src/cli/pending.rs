//! `pending`: what waits for a person, and what waits for an agent.

use itertools::Itertools;
use jiff::Timestamp;

use super::exit::Outcome;
use super::terminal;
use crate::approval::{Approvals, Stage, Waiting};
use crate::text::limits;

pub fn run(approvals: &Approvals) -> Outcome {
    let now = Timestamp::now();
    let waiting = approvals.waiting(now)?;
    if waiting.is_empty() {
        return terminal::print("Nothing is waiting in this state directory.\n");
    }
    terminal::print(&waiting.iter().map(|entry| describe(entry, approvals, now)).join("\n"))
}

fn describe(entry: &Waiting, approvals: &Approvals, now: Timestamp) -> String {
    let title = entry
        .title
        .as_ref()
        .map_or("(title unknown)".into(), |t| t.clean(limits::TITLE).to_string());
    let stage = match entry.stage {
        Stage::Preview => "preview, awaiting approval",
        Stage::Approval => "approved, not yet submitted",
    };
    let time_left = entry.live_until.map_or("EXPIRED".into(), |until| {
        let seconds = until.duration_since(now).as_secs();
        format!("{} min {} s left", seconds / 60, seconds % 60)
    });
    let destination = entry.destination.clean(limits::LINE);
    let mut text = format!("{}\n  {title}\n  {stage}; {time_left}; to {destination}\n", entry.id);
    if entry.stage == Stage::Preview && entry.live_until.is_some() {
        text += &format!("  {}\n", approvals.approve_command(&entry.id));
    }
    text
}
