//! Amounts and dates as a person reads them.

use jiff::Timestamp;
use thousands::Separable;

use crate::standard::Award;
use crate::text::counted;

/// Such as `5k–20k USD`.
pub fn per_award(award: &Award) -> Option<String> {
    let range = match (award.amounts.min, award.amounts.max) {
        (Some(fixed), max) if max == Some(fixed) => short(fixed),
        (min, max) => Award::range(min, max, short)?,
    };
    Some(format!("{range} {}", award.unit()))
}

pub fn pool(award: &Award) -> Option<String> {
    Some(amount(award.amounts.pool?, award))
}

/// In the currency of `award`.
pub fn amount(figure: f64, award: &Award) -> String {
    format!("{} {}", short(figure), award.unit())
}

/// Shortened only where that rounds nothing.
fn short(amount: f64) -> String {
    let (unit, suffix) = if amount >= 1e6 { (1e6, "M") } else { (1e3, "k") };
    if amount >= unit && amount % (unit / 100.0) == 0.0 {
        format!("{}{suffix}", Award::figure(amount / unit))
    } else {
        Award::figure(amount).separate_with_commas()
    }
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
