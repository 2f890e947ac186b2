//! Rows as CSV in which no cell is a formula.

use std::io;

use itertools::Itertools;

use crate::search::Row;
use crate::standard::Award;

/// Without it, Excel reads UTF-8 as the local code page.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";
const FORMULA_STARTS: [char; 8] = ['=', '+', '-', '@', '＝', '＋', '－', '＠'];

type Column = (&'static str, fn(&Row) -> Option<String>);

const COLUMNS: [Column; 14] = [
    ("id", |row| Some(row.id.to_string())),
    ("title", |row| Some(row.title.to_string())),
    ("fundingType", |row| Some(row.funding_type.to_string())),
    ("status", |row| Some(row.status.to_string())),
    ("availability", |row| Some(row.availability.as_ref().into())),
    ("applyBy", |row| Some(row.apply_by.as_ref()?.to_string())),
    ("minAward", |row| row.award.amounts.min.map(Award::figure)),
    ("maxAward", |row| row.award.amounts.max.map(Award::figure)),
    ("budget", |row| row.award.amounts.pool.map(Award::figure)),
    ("currency", |row| row.award.currency.as_ref().map(|_| row.award.unit())),
    ("organizations", |row| {
        let names = row.organizations.iter().map(|operator| &operator.name);
        Some(listed(names, row.organizations_omitted.unwrap_or(0)))
    }),
    ("ecosystems", |row| Some(listed(row.ecosystems.iter(), row.ecosystems_omitted))),
    ("applyUrl", |row| row.apply_url.clone()),
    ("sourceUrl", |row| row.source_url.clone()),
];

pub fn of(rows: &[Row]) -> io::Result<String> {
    let mut writer = csv::WriterBuilder::new()
        .terminator(csv::Terminator::CRLF)
        .from_writer(Vec::from(BYTE_ORDER_MARK));
    writer.write_record(COLUMNS.map(|(name, _)| name))?;
    for row in rows {
        writer.write_record(COLUMNS.map(|(_, read)| as_text(&read(row).unwrap_or_default())))?;
    }
    let bytes = writer.into_inner().map_err(csv::IntoInnerError::into_error)?;
    String::from_utf8(bytes).map_err(io::Error::other)
}

fn listed(names: impl Iterator<Item = impl ToString>, omitted: usize) -> String {
    let more = (omitted > 0).then(|| format!("and {omitted} more"));
    names.map(|name| name.to_string()).chain(more).join(", ")
}

/// Where the list separator is a semicolon, a spreadsheet starts a cell after each one too.
fn as_text(cell: &str) -> String {
    let guard = |part: &str| {
        let is_formula = part.trim_start_matches([' ', '"']).starts_with(FORMULA_STARTS);
        format!("{}{part}", if is_formula { "'" } else { "" })
    };
    cell.split(';').map(guard).join(";")
}
