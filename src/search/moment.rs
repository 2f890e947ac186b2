//! Dates as people and models type them.

use jiff::civil::{Date, DateTime};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, Timestamp};

const DAY_FORMATS: [&str; 9] = [
    "%Y-%m-%d",
    "%Y/%m/%d",
    "%Y.%m.%d",
    "%d %B %Y",
    "%d %b %Y",
    "%d-%b-%Y",
    "%B %d %Y",
    "%b %d %Y",
    "%Y年%m月%d日",
];
const DAY: SignedDuration = SignedDuration::from_hours(24);

/// A whole UTC day or a single instant. Both ends are inclusive.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Moment {
    pub first: Timestamp,
    pub last: Timestamp,
}

impl Moment {
    pub fn parse(text: &str, now: Timestamp) -> Result<Self, &'static str> {
        let text = text.trim().to_lowercase().replace(", ", " ");
        let moment = match text.parse::<Timestamp>() {
            Ok(at) => Some(Self { first: at, last: at }),
            Err(_) => {
                relative_day(&text, now).or_else(|| named_day(&text)).and_then(Self::whole_day)
            }
        };
        // Outside these years a date is a slip, such as a two-digit year.
        let is_plausible = |moment: &Self| (1970..=9998).contains(&utc_day(moment.first).year());
        moment.filter(is_plausible).ok_or_else(|| why_unreadable(&text))
    }

    /// For what can only have happened already: `7d`, like `-7d`, is a week ago.
    pub fn parse_past(text: &str, now: Timestamp) -> Result<Self, &'static str> {
        let ago = format!("-{}", text.trim().to_lowercase().trim_end_matches(" ago"));
        relative_day(&ago, now).map_or_else(|| Self::parse(text, now), |_| Self::parse(&ago, now))
    }

    fn whole_day(day: Date) -> Option<Self> {
        let first = day.to_zoned_datetime(TimeZone::UTC).ok()?.timestamp();
        Some(Self { first, last: first.checked_add(DAY - SignedDuration::from_millis(1)).ok()? })
    }
}

fn utc_day(at: Timestamp) -> Date {
    at.to_zoned_datetime(TimeZone::UTC).date()
}

fn named_day(text: &str) -> Option<Date> {
    DAY_FORMATS.iter().find_map(|format| Date::strptime(format, text).ok())
}

/// `today`, or days or weeks from it: `30d`, `2 weeks`, `-7d`.
fn relative_day(text: &str, now: Timestamp) -> Option<Date> {
    let days = match text {
        "today" => 0,
        "tomorrow" => 1,
        "yesterday" => -1,
        _ => {
            let (count, unit) = text.split_at(text.find(char::is_alphabetic)?);
            let days_each = match unit {
                "d" | "day" | "days" => 1,
                "w" | "week" | "weeks" => 7,
                _ => return None,
            };
            count.trim().parse::<i32>().ok()?.checked_mul(days_each)?
        }
    };
    now.checked_add(DAY.checked_mul(days)?).ok().map(utc_day)
}

fn why_unreadable(text: &str) -> &'static str {
    let parts: Vec<&str> = text.split(['/', '.', '-']).collect();
    let is_short_number = |part: &&str| part.len() <= 2 && part.parse::<u8>().is_ok();
    if parts.len() == 3 && parts.iter().take(2).all(is_short_number) {
        "is ambiguous, since day and month come in either order; write it as YYYY-MM-DD"
    } else if text.contains(':') && text.parse::<DateTime>().is_ok() {
        "has a time but no time zone; add Z or an offset, or give only the date"
    } else {
        "is not a date; use YYYY-MM-DD, an instant such as 2027-03-01T12:00:00Z, or days from now such as 30d"
    }
}
