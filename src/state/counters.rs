//! The content of `policy-counters.json`, and the arithmetic of budgets. No I/O, and no clock.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

const LARGEST_SAFE_INTEGER: u64 = (1 << 53) - 1;

/// What a call spends.
#[derive(
    Debug,
    Clone,
    Copy,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    strum::Display,
    strum::VariantArray,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Kind {
    Read,
    Preview,
    Commit,
    /// Any call of the write tool, valid or not.
    Attempt,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display)]
#[strum(serialize_all = "lowercase")]
pub enum Period {
    Minute,
    Day,
}

impl Kind {
    pub fn cap(self, period: Period) -> u64 {
        let (minute, day) = match self {
            Self::Read => (60, 5000),
            Self::Preview => (10, 200),
            Self::Commit => (2, 5),
            Self::Attempt => (20, 400),
        };
        if period == Period::Minute { minute } else { day }
    }
}

impl Period {
    fn seconds(self) -> u64 {
        if self == Self::Minute { 60 } else { 86_400 }
    }

    fn window_at(self, now: Timestamp) -> u64 {
        u64::try_from(now.as_second()).unwrap_or(0) / self.seconds()
    }

    fn end_of(self, window: u64) -> Timestamp {
        let second = i64::try_from((window + 1).saturating_mul(self.seconds())).ok();
        second.and_then(|second| Timestamp::from_second(second).ok()).unwrap_or(Timestamp::MAX)
    }
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Counter {
    window: u64,
    count: u64,
}

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Counters {
    minute: BTreeMap<Kind, Counter>,
    day: BTreeMap<Kind, Counter>,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Exhausted {
    pub period: Period,
    pub until: Timestamp,
    /// Whether the window is one that the clock has not reached.
    pub is_ahead: bool,
}

/// One unit that was spent, and the windows that it was counted in.
pub struct Reservation {
    kind: Kind,
    minute: u64,
    day: u64,
}

impl Counters {
    /// `None` for anything but the exact format: what cannot be counted cannot be enforced.
    pub fn parse(content: &[u8]) -> Option<Self> {
        // Serde would also read a struct from an array, which this format never holds.
        let counters: Self =
            serde_json::from_slice(content).ok().filter(|_| !content.contains(&b'['))?;
        let mut all = counters.minute.values().chain(counters.day.values());
        all.all(|counter| counter.window.max(counter.count) <= LARGEST_SAFE_INTEGER)
            .then_some(counters)
    }

    pub fn spend(&mut self, kind: Kind, now: Timestamp) -> Result<Reservation, Exhausted> {
        let next = |period| {
            let Counter { window, count } = self.current(kind, period, now);
            if count < kind.cap(period) {
                Ok(Counter { window, count: count + 1 })
            } else {
                Err(Exhausted {
                    period,
                    until: period.end_of(window),
                    is_ahead: window > period.window_at(now),
                })
            }
        };
        let (day, minute) = (next(Period::Day)?, next(Period::Minute)?);
        self.day.insert(kind, day);
        self.minute.insert(kind, minute);
        Ok(Reservation { kind, minute: minute.window, day: day.window })
    }

    pub fn left(&self, kind: Kind, period: Period, now: Timestamp) -> u64 {
        kind.cap(period).saturating_sub(self.current(kind, period, now).count)
    }

    /// Only within the windows that were charged: a later one owes nothing.
    pub fn refund(&mut self, Reservation { kind, minute, day }: Reservation) {
        for (counters, window) in [(&mut self.minute, minute), (&mut self.day, day)] {
            if let Some(counter) =
                counters.get_mut(&kind).filter(|counter| counter.window == window)
            {
                counter.count = counter.count.saturating_sub(1);
            }
        }
    }

    /// A stored window ahead of the clock keeps its count, so setting the clock back gains nothing.
    fn current(&self, kind: Kind, period: Period, now: Timestamp) -> Counter {
        let window = period.window_at(now);
        let stored = if period == Period::Minute { &self.minute } else { &self.day };
        let live = stored.get(&kind).filter(|counter| counter.window >= window);
        live.copied().unwrap_or(Counter { window, count: 0 })
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_wandering_clock_never_passes_more_than_the_minutes_it_has_reached(
            seconds in prop::collection::vec(0..120_i64, 0..40),
        ) {
            let mut counters = Counters::default();
            let at = |second| Timestamp::from_second(86_400 + second).unwrap();
            let passed = seconds.iter().filter(|&&s| counters.spend(Kind::Commit, at(s)).is_ok()).count();
            prop_assert!(passed <= 4);
            prop_assert!(passed >= seconds.len().min(2));
        }
    }
}
