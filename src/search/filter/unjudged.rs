//! Why a filter could not say yes or no, and how often that happened.

use strum::{EnumCount, VariantArray};

use crate::search::Gap;

pub type Verdict = Result<bool, Unjudged>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumCount, VariantArray, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Unjudged {
    OtherCurrency,
    CurrencyUnstated,
    PoolOnly,
    OpenEnded,
    NoAmount,
    NoPool,
    RollingDeadline,
    NoDeadline,
    OnlineUnstated,
    PostedUnstated,
}

impl Unjudged {
    /// Continues "3 records ", and names the argument that would help.
    fn explanation(self) -> &'static str {
        match self {
            Self::OtherCurrency => "in another currency left out; set currency to compare in it.",
            Self::CurrencyUnstated => {
                "with no stated currency left out; drop currency and the amounts to see them."
            }
            Self::PoolOnly => {
                "with a pool but no per-award figure left out; minBudget filters pools."
            }
            Self::OpenEnded => {
                "stating only the other end of the award left out; drop minAward or maxAward to see them."
            }
            Self::NoAmount => "with no amount left out; drop minAward and maxAward to see them.",
            Self::NoPool => "with no stated pool left out; minAward filters per-award figures.",
            Self::RollingDeadline => {
                "with a rolling deadline left out; use availability [\"rolling\"] in place of the deadline."
            }
            Self::NoDeadline => {
                "with no apply-by date left out; use availability [\"undated\", \"upcoming\"] in place of the deadline."
            }
            Self::OnlineUnstated => {
                "not stated to be online or in person left out; drop online to see them."
            }
            Self::PostedUnstated => {
                "with no posting date left out; drop postedAfter, and sort by createdAt."
            }
        }
    }
}

#[derive(Default)]
pub struct Counts([usize; Unjudged::COUNT]);

impl Counts {
    /// Whether a record passes. One that a filter refuses outright is not counted as unjudged.
    pub fn tally(&mut self, verdicts: &[Verdict]) -> bool {
        if verdicts.contains(&Ok(false)) {
            return false;
        }
        let mut reasons = verdicts.iter().filter_map(|verdict| verdict.err());
        let mut previous = None;
        for reason in reasons.by_ref() {
            self.0[reason as usize] += usize::from(previous.replace(reason) != Some(reason));
        }
        previous.is_none()
    }

    pub fn gaps(self) -> impl Iterator<Item = Gap> {
        let counted = Unjudged::VARIANTS.iter().zip(self.0);
        counted.filter_map(|(&reason, count)| {
            Gap::of_records(reason.into(), count, reason.explanation())
        })
    }
}
