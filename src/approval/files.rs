//! Previews and approvals on disk, in 0.1's formats.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{ApprovalId, Approvals, Binding, WINDOW, canonical};
use crate::state::{Draft, PrivateDir, StateError};
use crate::text::{instant, sha256_hex};

const CLAIMED: &str = "claimed";
/// What the Hub said at preview. Apart, because 0.1's preview file has no member for it.
const WARNINGS: &str = "preview-warnings";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Preview,
    Approval,
}

/// A preview has `document` and `createdAt`; an approval has `approvedAt`.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Record {
    #[serde(flatten)]
    pub binding: Binding,
    pub approval_id: ApprovalId,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub document: Value,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    created_at: Value,
    #[serde(default, skip_serializing_if = "Value::is_null")]
    approved_at: Value,
    #[serde(default)]
    expires_at: Value,
}

impl Record {
    pub fn preview(binding: Binding, document: Value, now: Timestamp) -> Self {
        Self { document, created_at: instant(now).into(), ..Self::opening(binding, now) }
    }

    pub fn approval(binding: Binding, now: Timestamp) -> Self {
        Self { approved_at: instant(now).into(), ..Self::opening(binding, now) }
    }

    fn opening(binding: Binding, now: Timestamp) -> Self {
        Self {
            approval_id: binding.id(),
            binding,
            document: Value::Null,
            created_at: Value::Null,
            approved_at: Value::Null,
            expires_at: instant(now + WINDOW).into(),
        }
    }

    /// `None` outside the window. Dated in the future is outside: the clock was set back.
    pub fn live_until(&self, now: Timestamp) -> Option<Timestamp> {
        let read = |value: &Value| value.as_str()?.parse::<Timestamp>().ok();
        let opened = read(&self.approved_at).or_else(|| read(&self.created_at));
        read(&self.expires_at).filter(|&end| now < end && opened.is_none_or(|start| start <= now))
    }

    /// Whether it hashes to `id`, with its document if it is a preview.
    pub fn is_intact(&self, id: &ApprovalId) -> bool {
        let is_approval = self.document.is_null() && !self.approved_at.is_null();
        self.approval_id == *id
            && self.binding.id() == *id
            && (is_approval || sha256_hex(canonical(&self.document)) == self.binding.document_hash)
    }
}

/// A directory with a JSON file for each id.
pub(super) struct Shelf(pub PrivateDir);

impl Shelf {
    pub fn file_name(id: &ApprovalId) -> String {
        format!("{id}.json")
    }

    /// A file that does not parse counts as absent.
    pub fn read<T: for<'de> Deserialize<'de>>(
        &self,
        id: &ApprovalId,
    ) -> Result<Option<T>, StateError> {
        let content = self.0.read_trusted(&Self::file_name(id))?;
        Ok(content.and_then(|content| serde_json::from_slice(&content).ok()))
    }

    pub fn write(&self, id: &ApprovalId, content: &impl Serialize) -> Result<(), StateError> {
        self.draft(id, content)?.put_in_place()
    }

    pub fn draft(&self, id: &ApprovalId, content: &impl Serialize) -> Result<Draft, StateError> {
        self.0.draft(&Self::file_name(id), format!("{:#}\n", serde_json::json!(content)).as_bytes())
    }

    pub fn ids(&self) -> Result<Vec<ApprovalId>, StateError> {
        let names = self.0.names()?;
        Ok(names.iter().filter_map(|name| name.strip_suffix(".json")?.parse().ok()).collect())
    }

    pub fn claimed(&self) -> Result<Self, StateError> {
        self.0.child(CLAIMED).map(Self)
    }

    /// Of all who try, one gets `true`. The move is on disk before it is reported.
    pub fn claim(&self, id: &ApprovalId) -> Result<bool, StateError> {
        self.0.move_durably(&Self::file_name(id), &self.claimed()?.0)
    }
}

impl Approvals {
    pub(super) fn shelf(&self, stage: Stage) -> Result<Shelf, StateError> {
        let name = if stage == Stage::Preview { "pending" } else { "approvals" };
        self.state.open()?.child(name).map(Shelf)
    }

    pub(super) fn warnings_shelf(&self) -> Result<Shelf, StateError> {
        self.state.open()?.child(WARNINGS).map(Shelf)
    }

    pub(super) fn find(&self, stage: Stage, id: &ApprovalId) -> Result<Option<Record>, StateError> {
        self.shelf(stage)?.read(id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::approval::Sealed;
    use crate::config::Origin;

    #[test]
    fn the_window_holds_its_first_instant_and_not_its_last() {
        let origin = Origin::parse("https://hub.example").unwrap();
        let binding = Sealed::new(Value::Null, &origin, String::new()).binding().clone();
        let opened = Timestamp::constant(1_800_000_000, 0);
        let approval = Record::approval(binding, opened);
        assert_eq!(approval.live_until(opened), Some(opened + WINDOW));
        assert_eq!(approval.live_until(opened + WINDOW), None);
    }
}
