//! Spending an approval.

use jiff::Timestamp;

use super::files::Shelf;
use super::{ApprovalId, Approvals, Binding, Sealed, Stage};
use crate::error::{Code, Failure};

/// Proof that an approval was spent on these bytes. It cannot be copied, and sending consumes it.
pub struct Claim(Sealed);

impl Claim {
    pub fn listing_id(&self) -> &str {
        self.0.listing_id()
    }

    pub fn binding(&self) -> &Binding {
        self.0.binding()
    }

    pub fn into_bytes(self) -> Vec<u8> {
        self.0.bytes
    }
}

impl Approvals {
    /// Whether `id` is a live approval of exactly `sealed`.
    pub fn verify(&self, sealed: &Sealed, id: &ApprovalId, now: Timestamp) -> Result<(), Failure> {
        if sealed.binding().id() != *id {
            return Err(self.mismatch(sealed.binding(), id)?);
        }
        match self.find(Stage::Approval, id)? {
            Some(approval) if !approval.is_intact(id) => {
                Err(invalid("Its file does not match its id"))
            }
            Some(approval) if approval.live_until(now).is_none() => Err(invalid("It has expired")),
            Some(_) => Ok(()),
            None => Err(self.unapproved(sealed.binding(), now)?),
        }
    }

    /// A claimed approval is never restored, whatever happens next.
    pub fn claim(&self, sealed: Sealed, id: &ApprovalId, now: Timestamp) -> Result<Claim, Failure> {
        self.verify(&sealed, id, now)?;
        if self.shelf(Stage::Approval)?.claim(id)? {
            Ok(Claim(sealed))
        } else {
            Err(invalid("Another call has just used it, or it was revoked"))
        }
    }

    fn mismatch(&self, current: &Binding, id: &ApprovalId) -> Result<Failure, Failure> {
        let stored = match self.find(Stage::Approval, id)? {
            None => self.find(Stage::Preview, id)?,
            approval => approval,
        };
        let changes = stored.map(|record| record.binding.changes(current)).unwrap_or_default();
        Ok(if changes.is_empty() {
            invalid("That id is not this submission's, and nothing waits under it")
        } else {
            invalid(&format!("What changed since the preview: {}", changes.join(", ")))
        })
    }

    fn unapproved(&self, binding: &Binding, now: Timestamp) -> Result<Failure, Failure> {
        let id = &binding.id();
        let preview = self.find(Stage::Preview, id)?;
        Ok(if preview.is_some_and(|preview| preview.live_until(now).is_some()) {
            Code::ConfirmationRequired.because(format!(
                "Nobody has approved this yet. Do not run this yourself; ask the \
                 person to run it in their own terminal, then call again:\n{}",
                self.approve_command(id)
            ))
        } else if self.shelf(Stage::Approval)?.claimed()?.0.holds(&Shelf::file_name(id)) {
            invalid("It was already used").adding(&format!(
                "The person can see whether that use landed with:\n{}",
                self.submissions_command(binding)
            ))
        } else {
            Code::ConfirmationRequired.because(
                "Nobody has approved this, and its preview has expired, was revoked or was never \
                 made. Call without approvalId to preview it.",
            )
        })
    }
}

fn invalid(why: &str) -> Failure {
    Code::ConfirmationInvalid.because(format!(
        "The approval does not apply. {why}. To submit, call without approvalId \
         and have the new preview approved."
    ))
}
