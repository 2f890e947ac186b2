//! Amounts and dates as a person reads them.

use jiff::Timestamp;

use crate::standard::Award;
use crate::text::counted;

/// Such as `5k–20k USD`.
pub fn per_award(award: &Award) -> Option<String> {
    let range = match (award.amounts.min.map(short), award.amounts.max.map(short)) {
        (Some(min), Some(max)) if min == max => max,
        (Some(min), Some(max)) => format!("{min}–{max}"),
        (None, Some(max)) => format!("up to {max}"),
        (min, None) => format!("from {}", min?),
    };
    Some(format!("{range} {}", award.unit()))
}

pub fn pool(award: &Award) -> Option<String> {
    Some(format!("{} {}", short(award.amounts.pool?), award.unit()))
}

/// Shortened only where that rounds nothing.
fn short(amount: f64) -> String {
    let (unit, suffix) = [(1e6, "M"), (1e3, "k")]
        .into_iter()
        .find(|(unit, _)| amount >= *unit && amount % (unit / 10.0) == 0.0)
        .unwrap_or((1.0, ""));
    format!("{}{suffix}", Award::figure(amount / unit))
}

/// Whole days, so that it never promises more time than there is.
pub fn days_left(until: Timestamp, now: Timestamp) -> usize {
    (until.duration_since(now).as_hours() / 24).try_into().unwrap_or(0)
}

pub fn time_left(until: Timestamp, now: Timestamp) -> String {
    match days_left(until, now) {
        0 => "<1 day".into(),
        days => counted(days, "day"),
    }
}

pub fn day(at: Timestamp) -> String {
    at.strftime("%Y-%m-%d").to_string()
}

pub fn minute(at: Timestamp) -> String {
    at.strftime("%Y-%m-%d %H:%M UTC").to_string()
}
