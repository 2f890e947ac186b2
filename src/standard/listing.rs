//! A tolerant view of a published record: what is missing or of another type reads as absent.

use jiff::Timestamp;
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::timing::purposes;
use super::{Award, Millis, Purpose, Timing};
use crate::text::Foreign;

#[derive(Debug, Clone)]
pub struct Organization {
    pub name: Foreign,
    pub slug: Foreign,
    pub website: Option<Foreign>,
}

#[derive(Debug, Clone)]
pub struct Deadline {
    /// Empty when there is none.
    pub label: Foreign,
    /// `None` when it is rolling.
    pub date: Option<WrittenDate>,
}

#[derive(Debug, Clone)]
pub struct WrittenDate {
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
    pub sponsors: Vec<Organization>,
    pub ecosystems: Vec<Foreign>,
    pub categories: Vec<Foreign>,
    pub award: Award,
    pub deadlines: Vec<Deadline>,
    pub timing: Timing,
    pub apply_link: Option<Foreign>,
    pub source_link: Option<Foreign>,
}

impl Listing {
    /// `None` when the value lacks what makes it a record at all.
    pub fn read(record: &Value) -> Option<Self> {
        record.get("operatingOrganizations")?.as_array()?;
        let organizations = |name| items(record, name).filter_map(organization).collect();
        let labels =
            |name| items(record, name).filter_map(Value::as_str).map(Foreign::from).collect();
        let deadlines: Vec<Deadline> = items(record, "deadlines").filter_map(deadline).collect();
        Some(Self {
            id: text(record, "id")?,
            title: text(record, "title")?,
            funding_type: text(record, "fundingType")?,
            status: text(record, "status")?,
            operators: organizations("operatingOrganizations"),
            sponsors: organizations("sponsoringOrganizations"),
            ecosystems: labels("ecosystems"),
            categories: labels("categories"),
            award: Award::read(record),
            timing: Timing::new(member(record, "status"), member(record, "opensAt"), &deadlines),
            deadlines,
            apply_link: web_link(record, "applicationUrl"),
            source_link: web_link(record, "website"),
        })
    }

    pub fn deadline_at(&self, at: Millis, purpose: Option<Purpose>) -> Option<&Deadline> {
        let is_at = |deadline: &Deadline| {
            deadline.date.as_ref().is_some_and(|date| date.at.as_millisecond() == at)
        };
        let mut all = self.deadlines.iter().zip(purposes(&self.deadlines));
        all.find(|(deadline, its)| is_at(deadline) && Some(*its) == purpose)
            .map(|(deadline, _)| deadline)
    }

    /// The publisher's spelling of one of this listing's dates.
    pub fn as_written(&self, at: Millis) -> Option<&Foreign> {
        let mut dates = self.deadlines.iter().filter_map(|deadline| deadline.date.as_ref());
        dates.find(|date| date.at.as_millisecond() == at).map(|date| &date.as_written)
    }
}

/// A member as `T`, if it is one.
pub fn member<T: DeserializeOwned>(object: &Value, name: &str) -> Option<T> {
    T::deserialize(object.get(name)?).ok()
}

pub(super) fn text(object: &Value, name: &str) -> Option<Foreign> {
    member(object, name)
}

fn items<'a>(object: &'a Value, name: &str) -> impl Iterator<Item = &'a Value> + use<'a> {
    object.get(name).and_then(Value::as_array).into_iter().flatten()
}

fn organization(entry: &Value) -> Option<Organization> {
    let (name, slug) = (text(entry, "name"), text(entry, "slug"));
    Some(Organization {
        name: name.or_else(|| slug.clone())?,
        slug: slug.unwrap_or_default(),
        website: text(entry, "website"),
    })
}

fn deadline(entry: &Value) -> Option<Deadline> {
    let date = match entry["deadlineType"].as_str()? {
        "fixed" => {
            Some(WrittenDate { at: member(entry, "date")?, as_written: text(entry, "date")? })
        }
        "rolling" => None,
        _ => return None,
    };
    Some(Deadline { label: text(entry, "label").unwrap_or_default(), date })
}

/// The Hub redirects only to http and https links, and answers 404 for the rest.
fn web_link(record: &Value, name: &str) -> Option<Foreign> {
    let is_web = |url: url::Url| matches!(url.scheme(), "http" | "https");
    text(record, name).filter(|link| url::Url::parse(link.unchecked()).is_ok_and(is_web))
}
