//! Rows as a table for a terminal, or as plain lines for a pipe.

use itertools::Itertools;
use jiff::Timestamp;

use super::notes;
use crate::cli::figures;
use crate::cli::screen::{Cell, FAINT, GOOD, NOTABLE, PLAIN, STRONG, Screen};
use crate::search::{Results, Row};

const HEADINGS: [&str; 5] = ["TITLE", "TYPE", "APPLY BY (UTC)", "AWARD", "ID"];
const URGENT_DAYS: usize = 7;

pub fn for_screen(results: &Results, screen: &Screen, now: Timestamp) -> String {
    let mut text = String::new();
    if !results.items.is_empty() {
        text = table(&results.items, screen, now) + "\n";
    }
    text += &screen.paragraph(FAINT, "", &notes::extent(results));
    text.extend(notes::gaps(results).map(|gap| screen.paragraph(NOTABLE, "! ", &gap)));
    text.extend(notes::facets(results).map(|counts| screen.paragraph(PLAIN, "# ", &counts)));
    text
}

/// An id is for copying, so where its column would wrap it gets a line to itself.
fn table(rows: &[Row], screen: &Screen, now: Timestamp) -> String {
    let headings = HEADINGS.map(|heading| (STRONG, heading.to_owned())).into();
    let mut cells: Vec<Vec<Cell>> =
        [headings].into_iter().chain(rows.iter().map(|row| cells(row, now))).collect();
    if screen.holds(&cells) {
        return screen.grid(&cells).concat();
    }
    cells.iter_mut().for_each(|row| drop(row.pop()));
    let ids = rows.iter().map(|row| screen.paragraph(FAINT, "  ", row.id.as_str()));
    let mut lines = screen.grid(&cells).into_iter();
    lines.next().into_iter().chain(lines.interleave(ids)).collect()
}

fn cells(row: &Row, now: Timestamp) -> Vec<Cell> {
    let availability = row.availability.as_ref().replace('_', " ");
    let timing = match row.apply_by_instant() {
        Some(at) => (
            if figures::days_left(at, now) < URGENT_DAYS { NOTABLE } else { GOOD },
            format!(
                "{} ({}){}",
                figures::day(at),
                figures::time_left(at, now),
                if availability == "open" { String::new() } else { format!("\n{availability}") },
            ),
        ),
        None => (if row.availability.is_open() { GOOD } else { FAINT }, availability),
    };
    let pool = || Some(format!("{} pool", figures::pool(&row.award)?));
    vec![
        (PLAIN, row.title.to_string()),
        (PLAIN, row.funding_type.to_string()),
        timing,
        (PLAIN, figures::per_award(&row.award).or_else(pool).unwrap_or("-".into())),
        (FAINT, row.id.to_string()),
    ]
}

/// Cleaned text holds no tab or line break, so none can forge a field.
pub fn for_pipe(rows: &[Row]) -> String {
    let line = |row: &Row| {
        let fields = [
            row.id.as_str(),
            row.title.as_str(),
            row.funding_type.as_str(),
            row.availability.as_ref(),
            row.apply_by.as_ref().map_or("", |at| at.as_str()),
            row.award_summary.as_deref().unwrap_or_default(),
        ];
        fields.join("\t") + "\n"
    };
    rows.iter().map(line).collect()
}
