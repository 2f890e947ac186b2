//! From a preview to an approval.

use jiff::Timestamp;
use serde_json::Value;

use super::files::{Record, Shelf};
use super::{ApprovalId, Approvals, Binding, Sealed, Stage, WINDOW};
use crate::state::StateError;
use crate::text::Foreign;

#[derive(Debug, thiserror::Error)]
pub enum GrantError {
    #[error(
        "No preview with that id is waiting: it was revoked or already approved, or it is in \
         another --state-dir. Nothing was approved."
    )]
    Missing,
    #[error("The preview has expired. Nothing was approved; ask the agent to preview again.")]
    Expired,
    #[error(
        "The preview file does not match its id, so it was changed after the preview. Nothing was \
         approved. Revoke it, and ask the agent to preview again."
    )]
    Altered,
    #[error(transparent)]
    State(#[from] StateError),
}

/// A preview whose content was hashed again, and is what its id says.
pub struct Review {
    pub binding: Binding,
    pub document: Value,
    pub hub_warnings: Vec<Foreign>,
}

impl Approvals {
    pub fn record_preview(
        &self,
        sealed: &Sealed,
        hub_warnings: &[String],
        now: Timestamp,
    ) -> Result<(), StateError> {
        self.prune(now);
        let record = Record::preview(sealed.binding().clone(), sealed.document().clone(), now);
        let (id, warnings) = (&record.approval_id, self.warnings_shelf()?);
        if hub_warnings.is_empty() {
            warnings.0.remove(&Shelf::file_name(id))?;
        } else {
            warnings.write(id, &hub_warnings)?;
        }
        self.shelf(Stage::Preview)?.write(id, &record)
    }

    pub fn review(&self, id: &ApprovalId, now: Timestamp) -> Result<Review, GrantError> {
        let record = self.find(Stage::Preview, id)?.ok_or(GrantError::Missing)?;
        if record.document.is_null() || !record.is_intact(id) {
            return Err(GrantError::Altered);
        }
        record.live_until(now).ok_or(GrantError::Expired)?;
        let hub_warnings = self.warnings_shelf()?.read(id)?.unwrap_or_default();
        Ok(Review { binding: record.binding, document: record.document, hub_warnings })
    }

    /// Decides at `now`, the moment of the answer, and returns when the approval lapses.
    pub fn grant(&self, shown: Review, now: Timestamp) -> Result<Timestamp, GrantError> {
        let id = shown.binding.id();
        self.review(&id, now)?;
        let (previews, approvals) = (self.shelf(Stage::Preview)?, self.shelf(Stage::Approval)?);
        // First, so that a full disk does not cost the preview.
        let approval = approvals.draft(&id, &Record::approval(shown.binding, now))?;
        if !previews.claim(&id)? {
            return Err(GrantError::Missing);
        }
        approval.put_in_place()?;
        Ok(now + WINDOW)
    }
}
