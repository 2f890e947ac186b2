//! `submissions`: the answer to "did it land?".

use std::io::{self, IsTerminal};
use std::sync::Arc;

use itertools::Itertools;

use super::exit::{Exit, Outcome, Stop};
use super::terminal;
use crate::hub::{Account, Hub, Submission};
use crate::text::{ApiKey, limits};
use crate::{config, process};

const LONGEST_REASON: usize = 2000;

pub fn run(hub: Arc<Hub>, key: Option<ApiKey>) -> Outcome {
    let key = key.map_or_else(|| ask_for_key(&hub), Ok)?;
    let submissions = process::block_on(Account::new(hub, key).submissions())??;
    if submissions.is_empty() {
        return terminal::print("This account has no submissions.\n");
    }
    // An update between two pages can show one entry on both.
    let distinct = submissions.iter().unique_by(|submission| submission.id.unchecked());
    terminal::print(&distinct.map(describe).join("\n"))
}

fn ask_for_key(hub: &Hub) -> Result<ApiKey, Stop> {
    if !io::stdin().is_terminal() {
        return Err(Exit::UNUSABLE
            .saying("RFPHUB_API_KEY is not set, and there is no terminal to ask for it."));
    }
    let typed = rpassword::prompt_password(format!("API key for {} (not shown): ", hub.origin()))?;
    let key =
        config::key_from(&typed).ok_or_else(|| Exit::UNUSABLE.saying("That is not an API key."))?;
    // Now that there is a key, a placeholder origin is no longer harmless.
    config::origin(Some(&key))?;
    Ok(key)
}

fn describe(submission: &Submission) -> String {
    let status = submission.review_status.clean(limits::LABEL);
    let visibility = match (&submission.merged_into, status.as_str(), submission.is_listed) {
        (Some(survivor), ..) => format!("merged into {}", survivor.id.clean(limits::ID)),
        (_, "approved", Some(true)) => "public".into(),
        _ => "not public".into(),
    };
    let submitted =
        submission.created_at.as_ref().map(|at| format!("; submitted {}", at.clean(limits::LABEL)));
    let reason = submission.last_decision.as_ref().and_then(|decision| decision.reason.as_ref());
    format!(
        "{}\n  {}\n  {status}; {visibility}{}\n{}",
        submission.id.clean(limits::ID),
        submission.title.clean(limits::TITLE),
        submitted.unwrap_or_default(),
        reason
            .map(|text| format!("  reason: {}\n", text.clean(LONGEST_REASON)))
            .unwrap_or_default(),
    )
}
