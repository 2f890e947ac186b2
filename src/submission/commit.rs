//! The second step: spend an approval, and send its bytes once.

use jiff::Timestamp;

use super::Submitter;
use crate::approval::{ApprovalId, Claim, Sealed};
use crate::error::{Code, Failure};
use crate::hub::{Presence, Receipt, SendError};
use crate::state::budget::{self, Kind};
use crate::text::instant;

impl Submitter {
    /// Refused here, the approval stays usable and the budget is given back.
    ///
    /// `clock` is read again after waiting for the budget, so that the approval is judged at the
    /// moment that it is spent.
    pub async fn claim(
        &self,
        sealed: Sealed,
        id: &ApprovalId,
        clock: impl Fn() -> Timestamp,
        is_cancelled: impl Fn() -> bool,
    ) -> Result<Claim, Failure> {
        self.approvals.verify(&sealed, id, clock())?;
        let reservation = budget::spend(&self.state, Kind::Commit, clock()).await?;
        let claim = if is_cancelled() {
            Err(Failure::cancelled())
        } else {
            self.approvals.claim(sealed, id, clock())
        };
        if claim.is_err() {
            budget::refund(&self.state, reservation).await;
        }
        claim
    }

    pub async fn send(&self, claim: Claim) -> Result<Receipt, Failure> {
        let listing_id = claim.listing_id().to_owned();
        let check = self.approvals.submissions_command(claim.binding());
        match self.account.submit(claim).await {
            Ok(receipt) => Ok(receipt),
            Err(SendError::NotConnected(failure)) => Err(failure.unsent().adding(SPENT)),
            Err(SendError::Refused(failure)) => {
                Err(failure.adding("The Hub read the submission and stored nothing.").adding(SPENT))
            }
            Err(SendError::Uncertain { cause, quoted }) => {
                let found = self.account.presence(&listing_id).await;
                Err(may_have_landed(&cause)
                    .adding(&finding(found))
                    .adding(&format!("The command:\n{check}"))
                    .quoting(quoted))
            }
        }
    }
}

const SPENT: &str = "The approval is spent: another try needs a new preview and a new approval.";

pub fn may_have_landed(cause: &str) -> Failure {
    Code::ExecFailed.because(format!(
        "The submission may have landed: its outcome is UNKNOWN, because {cause}. The approval is \
         spent and nothing was retried. Before anything else, have the person check with the \
         submissions command, which reads GET /v1/me/opportunities; a search does not show a \
         listing under review."
    ))
}

fn finding(presence: Option<Presence>) -> String {
    match presence {
        Some(Presence::Found { since }) => {
            let since = since.map(|at| format!(" since {}", instant(at))).unwrap_or_default();
            format!(
                "Asked just now, the Hub says that this account has a listing with this id{since}. Do not submit it again."
            )
        }
        Some(Presence::Absent | Presence::Merged) => {
            "Asked just now, the Hub had no such listing for this \
            account. That is not proof: the write may still be under way."
                .into()
        }
        None => "The Hub did not answer when asked whether it has the listing.".into(),
    }
}
