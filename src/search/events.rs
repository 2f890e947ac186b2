//! The dated events of listings: openings, deadlines and the days of a hackathon.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::catalog::{Catalog, Number};
use super::{Gap, Matches};
use crate::standard::{Availability, Millis, Purpose};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    Opening,
    Deadline,
    Event,
    Other,
}

impl EventKind {
    pub fn purpose(self) -> Option<Purpose> {
        match self {
            Self::Opening => None,
            Self::Deadline => Some(Purpose::Apply),
            Self::Event => Some(Purpose::Event),
            Self::Other => Some(Purpose::Other),
        }
    }
}

pub struct Event {
    pub at: Millis,
    pub kind: EventKind,
    pub record: Number,
}

/// The events of `matches` within an inclusive window, the earliest first.
pub fn events(
    catalog: &Catalog,
    matches: &Matches,
    from: Timestamp,
    to: Timestamp,
    kinds: &[EventKind],
    now: Timestamp,
) -> (Vec<Event>, Option<Gap>) {
    let window = from.as_millisecond()..=to.as_millisecond();
    let (mut events, mut undated) = (Vec::new(), 0);
    for record in matches.numbers() {
        let timing = &catalog.facts[record as usize].timing;
        let availability = timing.availability(now.as_millisecond());
        let is_void = |&(at, purpose): &(Millis, Purpose)| {
            availability == Availability::Closed
                && purpose == Purpose::Apply
                && at > now.as_millisecond()
        };
        let dates =
            timing.dates().filter(|date| !is_void(date)).map(|(at, purpose)| match purpose {
                Purpose::Apply => (at, EventKind::Deadline),
                Purpose::Event => (at, EventKind::Event),
                Purpose::Other => (at, EventKind::Other),
            });
        let all = timing.opens_at.map(|at| (at, EventKind::Opening)).into_iter().chain(dates);
        let wanted = all
            .filter(|(at, kind)| window.contains(at) && (kinds.is_empty() || kinds.contains(kind)));
        events.extend(wanted.map(|(at, kind)| Event { at, kind, record }));
        undated +=
            usize::from(matches!(availability, Availability::Rolling | Availability::Undated));
    }
    events
        .sort_by_key(|event| (event.at, catalog.facts[event.record as usize].id_rank, event.kind));
    events.dedup_by_key(|event| (event.at, event.record, event.kind));
    let message = "can be applied to but have no deadline to list; search opportunities with availability rolling and undated.";
    (events, Gap::of_records("no_deadline", undated, message))
}
