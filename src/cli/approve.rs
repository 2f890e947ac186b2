//! `approve`: shows a person exactly what would be sent, and records their answer.

use std::fmt::Write;

use jiff::Timestamp;
use serde_json::Value;

use super::exit::{Exit, Outcome, Stop};
use super::terminal;
use crate::approval::{ApprovalId, Approvals, GrantError, Review};
use crate::standard::Award;
use crate::submission;
use crate::text::{Clean, console, fence, instant, limits};

const CONSENT: &str = "approve";
/// With these bounds the summary and the prompt fit on one screen.
const MOST_WARNINGS: usize = 4;
const LONGEST_SUMMARY_LINE: usize = 140;

pub fn run(approvals: &Approvals, id: &ApprovalId) -> Outcome {
    if !terminal::is_interactive() {
        return Err(Exit::UNUSABLE.saying(
            "approve needs a terminal, because a person must read the submission and answer. An \
             agent should hand this command to the person.",
        ));
    }
    let review = approvals.review(id, Timestamp::now())?;
    console::write(&format!("{}\n{}\n", whole(&review), summary(&review, Timestamp::now())))?;
    if terminal::ask(&format!("Type \"{CONSENT}\" to allow this one submission: "))? != CONSENT {
        console::write("\nDeclined: nothing was approved.\n")?;
        return Ok(Exit::FAILED);
    }
    let until = approvals.grant(review, Timestamp::now())?;
    terminal::print(&format!(
        "Approved. Tell the agent, which can submit it once until {}.\n",
        instant(until)
    ))
}

impl From<GrantError> for Stop {
    fn from(error: GrantError) -> Self {
        match error {
            GrantError::Missing | GrantError::Expired => Exit::FAILED.saying(error),
            GrantError::Altered | GrantError::State(_) => Exit::UNUSABLE.saying(error),
        }
    }
}

fn whole(Review { binding, document, .. }: &Review) -> String {
    let parts = [
        ("Destination", &binding.api_origin),
        ("Credential", &binding.key_fingerprint),
        ("Operation", &binding.operation),
        ("Protocol", &binding.protocol_version),
        ("Document", &binding.document_hash),
    ];
    let parts: String = parts.map(|(label, value)| line(label, &fence::escaped(value))).concat();
    format!(
        "An approval binds these five things:\n{parts}\n{}\n",
        fence::escaped_pretty_json(document)
    )
}

/// Directly above the prompt, so that no long document scrolls it away.
fn summary(Review { binding, document, hub_warnings }: &Review, now: Timestamp) -> String {
    let shown = |text: &str| Clean::new(&fence::escaped(text), LONGEST_SUMMARY_LINE).to_string();
    let member = |name: &str| document[name].as_str().map_or("none".into(), shown);
    let mut summary = [
        "You are approving:\n".to_owned(),
        line(
            "Destination",
            &Clean::new(&fence::escaped(&binding.api_origin), limits::LINE).to_string(),
        ),
        line("Id", &member("id")),
        line("Title", &member("title")),
        line("Award", &award(document)),
        line("Apply at", &member("applicationUrl")),
        apply_host(document).map(|host| line("Apply host", &host)).unwrap_or_default(),
    ]
    .concat();
    let from_hub = hub_warnings.iter().map(|warning| warning.clean(limits::LINE).to_string());
    let warnings: Vec<String> = from_hub.chain(submission::warnings(document, now)).collect();
    summary.extend(
        warnings.iter().take(MOST_WARNINGS).map(|warning| line("Warning", &shown(warning))),
    );
    if warnings.len() > MOST_WARNINGS {
        let _ = writeln!(summary, "  and {} more warnings", warnings.len() - MOST_WARNINGS);
    }
    summary
}

fn award(document: &Value) -> String {
    let itemized = ["rewardTiers", "prizes"]
        .into_iter()
        .find(|name| document["fundingDetails"][name].get(0).is_some());
    let elsewhere = itemized.map(|name| format!("as under {name}, above"));
    Award::read(document).summary().or(elsewhere).unwrap_or("none stated".into())
}

/// By itself, since a long link can bury its host. The end of a name is the part that counts.
fn apply_host(document: &Value) -> Option<String> {
    let link = url::Url::parse(document["applicationUrl"].as_str()?).ok()?;
    let host = link.host_str()?;
    let cut = host.len().saturating_sub(LONGEST_SUMMARY_LINE);
    Some(format!("{}{}", if cut > 0 { "…" } else { "" }, fence::escaped(host.get(cut..)?)))
}

fn line(label: &str, value: &str) -> String {
    format!("  {label:<13}{value}\n")
}
