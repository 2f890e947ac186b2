//! Listing, revoking and pruning.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};

use super::files::{Record, Shelf};
use super::{ApprovalId, Approvals, Stage};
use crate::state::{StateError, budget};
use crate::text::Foreign;

const STAGES: [Stage; 2] = [Stage::Preview, Stage::Approval];
const KEPT_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

pub struct Waiting {
    pub id: ApprovalId,
    pub stage: Stage,
    pub title: Option<Foreign>,
    pub destination: Foreign,
    /// `None` once it has expired.
    pub live_until: Option<Timestamp>,
}

impl Approvals {
    /// Previews, then approvals, each soonest to lapse first. An untrusted file is not shown.
    pub fn waiting(&self, now: Timestamp) -> Result<Vec<Waiting>, StateError> {
        self.prune(now);
        let approved_previews = self.shelf(Stage::Preview)?.claimed()?;
        let title = |record: &Record| record.document["title"].as_str().map(Foreign::from);
        let mut waiting = Vec::new();
        for stage in STAGES {
            let shelf = self.shelf(stage)?;
            for id in shelf.ids()? {
                let Ok(Some(record)) = shelf.read::<Record>(&id) else { continue };
                if !record.is_intact(&id) {
                    continue;
                }
                waiting.push(Waiting {
                    title: title(&record).or_else(|| title(&approved_previews.read(&id).ok()??)),
                    destination: record.binding.api_origin.as_str().into(),
                    live_until: record.live_until(now),
                    id,
                    stage,
                });
            }
        }
        waiting.sort_by_key(|entry| {
            (entry.stage == Stage::Approval, entry.live_until, entry.id.clone())
        });
        Ok(waiting)
    }

    pub fn ids_starting_with(&self, prefix: &str) -> Result<BTreeSet<ApprovalId>, StateError> {
        let mut ids = BTreeSet::new();
        for stage in STAGES {
            ids.extend(
                self.shelf(stage)?.ids()?.into_iter().filter(|id| id.as_str().starts_with(prefix)),
            );
        }
        Ok(ids)
    }

    /// Whether there was anything to revoke.
    pub fn revoke(&self, id: &ApprovalId) -> Result<bool, StateError> {
        let name = Shelf::file_name(id);
        let mut revoked = false;
        for stage in STAGES {
            revoked |= self.shelf(stage)?.0.remove(&name)?;
        }
        self.warnings_shelf()?.0.remove(&name)?;
        Ok(revoked)
    }

    /// Housekeeping, so its failure is nobody's problem.
    pub(super) fn prune(&self, now: Timestamp) {
        let stages = STAGES.into_iter().filter_map(|stage| self.shelf(stage).ok());
        let shelves =
            stages.flat_map(|shelf| [shelf.claimed(), Ok(shelf)]).chain([self.warnings_shelf()]);
        budget::remove_drafts(&self.state, now);
        for shelf in shelves.flatten() {
            let is_ours =
                |name: &str| name.get(..64).is_some_and(|id| id.parse::<ApprovalId>().is_ok());
            shelf.0.remove_older(now - KEPT_FOR, is_ours);
        }
    }
}
