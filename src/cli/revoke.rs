//! `revoke`: withdraws a preview or an unused approval.

use itertools::Itertools;

use super::exit::{Exit, Outcome};
use super::terminal;
use crate::approval::Approvals;

pub fn prefix(text: &str) -> Result<String, &'static str> {
    let is_prefix =
        (12..=64).contains(&text.len()) && text.bytes().all(|byte| byte.is_ascii_hexdigit());
    is_prefix
        .then(|| text.to_ascii_lowercase())
        .ok_or("give 12 to 64 hexadecimal digits of an approval id")
}

pub fn run(approvals: &Approvals, prefix: &str) -> Outcome {
    match approvals.ids_starting_with(prefix)?.into_iter().at_most_one() {
        Ok(Some(id)) if approvals.revoke(&id)? => terminal::print(&format!("Revoked {id}.\n")),
        Ok(_) => {
            Err(Exit::FAILED
                .saying("Nothing to revoke: no preview or unused approval has that id."))
        }
        Err(mut several) => Err(Exit::UNUSABLE
            .saying(format!("That prefix is ambiguous. Give one of:\n{}", several.join("\n")))),
    }
}
