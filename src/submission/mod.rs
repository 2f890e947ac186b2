//! Submitting a listing: the checks, the preview and the commit.

mod admission;
mod advice;
mod commit;
mod lookups;
mod preview;

use std::sync::Arc;

use serde_json::Value;
use tokio::sync::OnceCell;

pub use advice::warnings;
pub use commit::may_have_landed;
pub use preview::Summary;

use crate::approval::{Approvals, Sealed};
use crate::error::{Code, Failure, Problem};
use crate::hub::{Account, Profile};
use crate::search::Searcher;
use crate::standard;
use crate::state::StateDir;

/// What the offline checks found, by whose rule.
pub struct Findings {
    pub standard: Vec<Problem>,
    /// What the Hub would refuse beyond the Standard, and our own three refusals.
    pub hub: Vec<Problem>,
}

pub fn check(document: &Value) -> Result<Findings, Failure> {
    let hub = [admission::keys(document), admission::problems(document)].concat();
    Ok(Findings { standard: standard::problems(document)?, hub })
}

pub struct Submitter {
    account: Account,
    searcher: Arc<Searcher>,
    state: StateDir,
    pub approvals: Approvals,
    /// The Hub's verdict on the key, kept until exit. A failure to ask is not kept.
    permission: OnceCell<Result<Profile, Failure>>,
}

impl Submitter {
    pub fn new(
        account: Account,
        searcher: Arc<Searcher>,
        state: StateDir,
        approvals: Approvals,
    ) -> Self {
        Self { account, searcher, state, approvals, permission: OnceCell::new() }
    }

    /// Everything that both steps check first. Only a document that passes can be sealed.
    pub async fn admit(&self, document: Value) -> Result<Sealed, Failure> {
        let keys = admission::keys(&document);
        if !keys.is_empty() {
            return Err(Code::InvalidInput
                .because(
                    "The document holds something shaped like an API key, which the Hub would \
                     store. Remove it, and rotate the key if it is real.",
                )
                .listing(keys));
        }
        self.permission().await?;
        let Findings { standard, hub } = check(&document)?;
        if !standard.is_empty() || !hub.is_empty() {
            return Err(invalid_document([standard, hub].concat()));
        }
        Ok(Sealed::new(document, self.account.origin(), self.account.fingerprint()))
    }

    async fn permission(&self) -> Result<&Profile, Failure> {
        let ask = async || match self.account.profile().await {
            Ok(profile) => Ok(may_submit(&profile).map(|()| profile)),
            Err(denied) if denied.code == Code::PolicyDenied => Ok(Err(denied)),
            Err(unanswered) => Err(unanswered),
        };
        self.permission.get_or_try_init(ask).await?.as_ref().map_err(Clone::clone)
    }
}

/// A key that can publish would put an approved document live with no review.
pub fn may_submit(profile: &Profile) -> Result<(), Failure> {
    let fault = if !profile.is_api_key {
        "is not an API key"
    } else if profile.has_scope("publish") {
        "has the publish scope, so a submission could go live without review"
    } else if !profile.has_scope("write") {
        "lacks the write scope"
    } else {
        return Ok(());
    };
    Err(Code::PolicyDenied.because(format!(
        "RFPHUB_API_KEY {fault}. Create a key with read and write but not publish, set it, and \
         restart the client."
    )))
}

fn invalid_document(problems: Vec<Problem>) -> Failure {
    Code::InvalidInput
        .because("The document is not valid. Correct it and preview again.")
        .listing(problems)
}
