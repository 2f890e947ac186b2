//! Apply-by dates as iCalendar events, which a second import updates.

use ics::properties::{Description, DtStart, Sequence, Summary, Transp, URL};
use ics::{Event, ICalendar, escape_text};
use itertools::Itertools;
use jiff::Timestamp;

use crate::search::{Gap, Row};
use crate::text::sha256_hex;

const LONGEST_LINE: usize = 75;

pub fn of(rows: &[Row], now: Timestamp) -> String {
    let mut calendar = ICalendar::new("2.0", "-//The RFP Hub//rfphub-mcp//EN");
    rows.iter().filter_map(|row| event(row, now)).for_each(|event| calendar.add_event(event));
    calendar.to_string().replace("\r\n ", "").lines().map(folded).collect()
}

/// The library's own folding forgets to count the space, and so makes lines of 76 bytes.
fn folded(mut line: &str) -> String {
    let mut parts = Vec::new();
    while !line.is_empty() {
        let (part, rest) = line.split_at(line.floor_char_boundary(LONGEST_LINE - 1));
        parts.push(part);
        line = rest;
    }
    parts.join("\r\n ") + "\r\n"
}

pub fn left_out(rows: &[Row]) -> Option<Gap> {
    let undated = rows.iter().filter(|row| row.apply_by.is_none()).count();
    Gap::of_records("no_deadline", undated, "with no apply-by date ahead left out of the calendar.")
}

fn event(row: &Row, now: Timestamp) -> Option<Event<'_>> {
    // Of the id alone, so that it outlasts a new date or title.
    let uid = format!("{}@rfphub-mcp", &sha256_hex(row.id.as_str())[..32]);
    let mut event = Event::new(uid, utc(now));
    event.push(DtStart::new(utc(row.apply_by_instant()?)));
    // Calendars take a change only with a higher number, and we keep no count of our own.
    event.push(Sequence::new((now.as_second() / 60).to_string()));
    event.push(Summary::new(escape_text(format!("Apply by: {}", row.title))));
    event.push(Description::new(escape_text(description(row))));
    event.push(Transp::transparent());
    if let Some(link) = row.apply_url.as_ref().or(row.source_url.as_ref()) {
        event.push(URL::new(link));
    }
    Some(event)
}

fn description(row: &Row) -> String {
    let operators = row.organizations.iter().map(|operator| &operator.name).join(", ");
    let lines = [
        Some(format!("{} by {operators}", row.funding_type)),
        row.award_summary.clone(),
        row.pool_summary.clone(),
        row.apply_url.clone(),
        Some(format!("id: {}", row.id)),
    ];
    // Some calendars render a description as HTML.
    lines.into_iter().flatten().join("\n").replace('<', "‹").replace('>', "›")
}

fn utc(at: Timestamp) -> String {
    at.strftime("%Y%m%dT%H%M%SZ").to_string()
}
