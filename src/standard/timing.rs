//! Whether a listing can still be applied to. Worked out at each call, since a stated status ages.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::Status;
use super::listing::Deadline;

/// Milliseconds since the epoch: a catalog holds thousands, and compares them all at each call.
pub type Millis = i64;

#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    Serialize,
    Deserialize,
    JsonSchema,
    strum::AsRefStr,
    strum::VariantNames,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Availability {
    Open,
    Rolling,
    Undated,
    Upcoming,
    DeadlinePassed,
    Closed,
}

impl Availability {
    pub fn is_open(self) -> bool {
        matches!(self, Self::Open | Self::Rolling | Self::Undated)
    }

    pub fn can_have_apply_by(self) -> bool {
        matches!(self, Self::Open | Self::Rolling | Self::Upcoming)
    }

    /// Whether a listing with this stated status could be found to have this availability.
    pub fn can_go_with(self, status: Status) -> bool {
        match status {
            Status::Closed | Status::Archived => self == Self::Closed,
            Status::Upcoming => matches!(self, Self::Upcoming | Self::DeadlinePassed),
            Status::Open => self != Self::Closed,
        }
    }

    pub fn is_over(self) -> bool {
        matches!(self, Self::DeadlinePassed | Self::Closed)
    }
}

/// What a fixed date is a date for.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Purpose {
    Apply,
    Event,
    Other,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Timing {
    /// `None` for a status that this version does not know.
    pub status: Option<Status>,
    pub opens_at: Option<Millis>,
    is_rolling: bool,
    /// Every fixed date, the earliest first.
    dates: SmallVec<[(Millis, Purpose); 3]>,
}

impl Timing {
    pub fn new(
        status: Option<Status>,
        opens_at: Option<Timestamp>,
        deadlines: &[Deadline],
    ) -> Self {
        let purposes = || deadlines.iter().zip(purposes(deadlines));
        let dated = purposes().filter_map(|(deadline, purpose)| {
            Some((deadline.date.as_ref()?.at.as_millisecond(), purpose))
        });
        let mut dates: SmallVec<_> = dated.collect();
        dates.sort_unstable();
        Self {
            status,
            opens_at: opens_at.map(Timestamp::as_millisecond),
            is_rolling: purposes()
                .any(|(deadline, purpose)| deadline.date.is_none() && purpose == Purpose::Apply),
            dates,
        }
    }

    pub fn dates(&self) -> impl Iterator<Item = (Millis, Purpose)> {
        self.dates.iter().copied()
    }

    fn is_closed(&self) -> bool {
        matches!(self.status, Some(Status::Closed | Status::Archived))
    }

    pub fn apply_by(&self, now: Millis) -> Option<Millis> {
        let next = self.dates.iter().find(|&&(at, purpose)| purpose == Purpose::Apply && at > now);
        next.filter(|_| !self.is_closed()).map(|&(at, _)| at)
    }

    /// The earliest fixed date to come, whatever it is a date for.
    pub fn next_date(&self, now: Millis) -> Option<Millis> {
        self.dates.iter().map(|&(at, _)| at).find(|&at| at > now)
    }

    pub fn availability(&self, now: Millis) -> Availability {
        let has_time = self.apply_by(now).is_some();
        if self.is_closed() {
            Availability::Closed
        } else if !has_time
            && !self.is_rolling
            && self.dates.iter().any(|&(_, purpose)| purpose == Purpose::Apply)
        {
            Availability::DeadlinePassed
        } else if self.status == Some(Status::Upcoming) || self.opens_at.is_some_and(|at| at > now)
        {
            Availability::Upcoming
        } else if has_time {
            Availability::Open
        } else if self.is_rolling {
            Availability::Rolling
        } else {
            Availability::Undated
        }
    }
}

pub(super) fn purposes(deadlines: &[Deadline]) -> impl Iterator<Item = Purpose> {
    let closest = deadlines.iter().filter_map(precedence).min();
    deadlines.iter().map(move |deadline| {
        if closest.is_some() && precedence(deadline) == closest {
            Purpose::Apply
        } else if deadline.label.unchecked().trim().to_lowercase().starts_with("event") {
            Purpose::Event
        } else {
            Purpose::Other
        }
    })
}

/// Of a record's deadlines, only those of the lowest precedence are dates to apply by.
fn precedence(deadline: &Deadline) -> Option<u8> {
    match deadline.label.unchecked().trim().to_lowercase().as_str() {
        "application" | "registration" => Some(0),
        "submission" => Some(1),
        "" => Some(2),
        // An event cannot roll, so under any other name this can only be the intake.
        other if deadline.date.is_none() && !other.starts_with("event") => Some(3),
        _ => None,
    }
}
