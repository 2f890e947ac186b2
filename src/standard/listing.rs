//! A tolerant view of a published record: what is missing or of another type reads as absent.

use jiff::Timestamp;
use serde_json::Value;

use super::Award;
use crate::text::Foreign;

#[derive(Debug, Clone)]
pub struct Organization {
    pub name: Foreign,
    pub slug: Foreign,
}

#[derive(Debug, Clone)]
pub struct Deadline {
    pub at: Timestamp,
    pub as_written: Foreign,
}

#[derive(Debug, Clone)]
pub struct Listing {
    pub id: Foreign,
    pub title: Foreign,
    pub funding_type: Foreign,
    pub status: Foreign,
    pub operators: Vec<Organization>,
    pub ecosystems: Vec<Foreign>,
    pub award: Award,
    pub fixed_deadlines: Vec<Deadline>,
    pub has_apply_link: bool,
    pub has_source_link: bool,
}

impl Listing {
    /// `None` when the value lacks what makes it a record at all.
    pub fn read(record: &Value) -> Option<Self> {
        let operators = record.get("operatingOrganizations")?.as_array()?;
        Some(Self {
            id: text(record, "id")?,
            title: text(record, "title")?,
            funding_type: text(record, "fundingType")?,
            status: text(record, "status")?,
            operators: operators.iter().filter_map(organization).collect(),
            ecosystems: items(record, "ecosystems")
                .filter_map(Value::as_str)
                .map(Into::into)
                .collect(),
            award: Award::read(record),
            fixed_deadlines: items(record, "deadlines").filter_map(fixed_deadline).collect(),
            has_apply_link: is_web_link(record, "applicationUrl"),
            has_source_link: is_web_link(record, "website"),
        })
    }

    /// The earliest fixed date after `now`, whatever it is a date for.
    pub fn next_deadline(&self, now: Timestamp) -> Option<&Deadline> {
        self.fixed_deadlines.iter().filter(|deadline| deadline.at > now).min_by_key(|d| d.at)
    }
}

pub(super) fn text(object: &Value, name: &str) -> Option<Foreign> {
    object.get(name)?.as_str().map(Foreign::from)
}

fn items<'a>(object: &'a Value, name: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    object.get(name).and_then(Value::as_array).into_iter().flatten()
}

fn organization(entry: &Value) -> Option<Organization> {
    let (name, slug) = (text(entry, "name"), text(entry, "slug"));
    Some(Organization { name: name.or_else(|| slug.clone())?, slug: slug.unwrap_or_default() })
}

fn fixed_deadline(entry: &Value) -> Option<Deadline> {
    let as_written = text(entry, "date").filter(|_| entry["deadlineType"] == "fixed")?;
    Some(Deadline { at: as_written.unchecked().parse().ok()?, as_written })
}

/// The Hub redirects only to http and https links, and answers 404 for the rest.
fn is_web_link(record: &Value, name: &str) -> bool {
    let link = record.get(name).and_then(Value::as_str).and_then(|link| url::Url::parse(link).ok());
    link.is_some_and(|link| matches!(link.scheme(), "http" | "https"))
}
