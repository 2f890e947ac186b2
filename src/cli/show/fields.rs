//! What `show` says of a record. Every record has the same fields, so that they line up.

use itertools::Itertools;
use jiff::Timestamp;
use serde_json::Value;

use crate::cli::figures;
use crate::hub::Record;
use crate::standard::{Award, Listing, Organization, member};
use crate::text::{Clean, Foreign, limits};

/// A reply's own cap is the only one: a cut could hide a condition, or break a link.
const WHOLE: usize = usize::MAX;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Heading,
    Fact,
    /// Too long to compare side by side.
    Long,
    Link,
}

pub struct Field {
    pub kind: Kind,
    pub label: &'static str,
    /// Cleaned. Empty when the record has nothing to say.
    pub lines: Vec<String>,
}

pub fn of(Record { document, listing }: &Record, now: Timestamp) -> Vec<Field> {
    use Kind::{Fact, Heading, Link, Long};
    let one = |text: &Foreign| vec![text.clean(WHOLE).to_string()];
    let prose = |name: &str| lines(&document[name]);
    let day = |name| member(document, name).map(figures::day).into_iter().collect();
    let or = |lines: Vec<String>, absent: &str| {
        if lines.is_empty() { vec![absent.into()] } else { lines }
    };
    let verified = match document["source"]["verifiedAgainstSource"].as_bool() {
        Some(true) => "yes, by the Hub",
        Some(false) => "no",
        None => "not checked",
    };
    let fields = [
        (Heading, "Title", one(&listing.title)),
        (Fact, "Id", one(&listing.id)),
        (Fact, "Type", one(&listing.funding_type)),
        (Fact, "Availability", vec![availability(listing, now)]),
        (Fact, "Apply by", apply_by(listing, now).into_iter().collect()),
        (Fact, "Dates", dates(document)),
        (Fact, "Award", or(figures::per_award(&listing.award).into_iter().collect(), "not stated")),
        (Fact, "Pool", pool(document, &listing.award)),
        (Fact, "Operated by", parties(&listing.operators)),
        (Fact, "Sponsored by", parties(&listing.sponsors)),
        (
            Fact,
            "Ecosystems",
            listed(listing.ecosystems.iter().map(|name| name.clean(limits::NAME))),
        ),
        (
            Long,
            "Categories",
            listed(listing.categories.iter().map(|name| name.clean(limits::NAME))),
        ),
        (Fact, "Summary", prose("summary")),
        (Fact, "Eligibility", or(prose("eligibility"), "not stated; ask the funder")),
        (Fact, "To apply", prose("prerequisites")),
        (Fact, "Details", details(&document["fundingDetails"])),
        (Fact, "Contacts", contacts(document)),
        (Long, "Description", prose("description")),
        (Long, "Milestones", prose("milestones")),
        (Long, "Agreement", prose("serviceAgreement")),
        (Long, "References", prose("additionalReferences")),
        (Fact, "Posted", day("postedAt")),
        (Fact, "Updated", day("updatedAt")),
        (Fact, "Verified", vec![verified.into()]),
        (Link, "Apply", or(listing.apply_link.iter().flat_map(one).collect(), "no link")),
        (Link, "Source", listing.source_link.iter().flat_map(one).collect()),
    ];
    fields.into_iter().map(|(kind, label, lines)| Field { kind, label, lines }).collect()
}

fn availability(listing: &Listing, now: Timestamp) -> String {
    let derived = listing.timing.availability(now.as_millisecond()).as_ref().replace('_', " ");
    let stated = listing.status.clean(limits::LABEL);
    if derived == stated.as_str() { derived } else { format!("{derived} (listed as {stated})") }
}

fn apply_by(listing: &Listing, now: Timestamp) -> Option<String> {
    let at = Timestamp::from_millisecond(listing.timing.apply_by(now.as_millisecond())?).ok()?;
    Some(format!("{} ({} left)", figures::minute(at), figures::time_left(at, now)))
}

fn pool(document: &Value, award: &Award) -> Vec<String> {
    let allocated = document["fundingInfo"]["allocated"].as_f64();
    let allocated =
        allocated.map(|amount| format!("{} already allocated", figures::amount(amount, award)));
    figures::pool(award).into_iter().chain(allocated).collect()
}

/// From the document, so that a date which we cannot read is still shown as written.
fn dates(document: &Value) -> Vec<String> {
    let day = |date: &Value| {
        let at = date.as_str().and_then(|text| text.parse().ok());
        at.map_or_else(|| inline(date), figures::day)
    };
    let opening =
        document.get("opensAt").filter(|at| !at.is_null()).map(|at| format!("{} opens", day(at)));
    let deadlines = document["deadlines"].as_array().into_iter().flatten().map(|deadline| {
        let when =
            if deadline["date"].is_null() { &deadline["deadlineType"] } else { &deadline["date"] };
        [day(when)].into_iter().chain(lines(&deadline["label"])).join(" ")
    });
    opening.into_iter().chain(deadlines).collect()
}

fn parties(organizations: &[Organization]) -> Vec<String> {
    listed(organizations.iter().map(|party| {
        format!("{} ({})", party.name.clean(limits::NAME), party.slug.clean(limits::NAME))
    }))
}

fn listed(mut names: impl Iterator<Item = impl std::fmt::Display>) -> Vec<String> {
    Some(names.join(", ")).into_iter().filter(|line| !line.is_empty()).collect()
}

fn contacts(document: &Value) -> Vec<String> {
    let parties = ["operatingOrganizations", "sponsoringOrganizations"];
    let parties = parties.iter().filter_map(|name| document[name].as_array()).flatten();
    parties.flat_map(|party| lines(&party["contacts"])).collect()
}

/// Whatever members the funding type has, known to this version or not.
fn details(details: &Value) -> Vec<String> {
    let members = details.as_object().into_iter().flatten();
    let stated = members.filter(|(name, value)| *name != "fundingType" && !value.is_null());
    let entry = |(name, value): (&String, &Value)| {
        let name = Clean::new(name, limits::LABEL);
        match value {
            Value::Array(items) if items.iter().any(Value::is_object) => {
                [format!("{name}:")].into_iter().chain(lines(value)).collect()
            }
            _ => vec![format!("{name}: {}", inline(value))],
        }
    };
    stated.flat_map(entry).collect()
}

/// Prose by its lines, and a list by its items.
fn lines(value: &Value) -> Vec<String> {
    match value {
        Value::Null => Vec::new(),
        Value::String(text) => {
            let cleaned = text.trim().lines().map(|line| Clean::new(line, WHOLE).to_string());
            cleaned.dedup_by(|left, right| left.is_empty() && right.is_empty()).collect()
        }
        Value::Array(items) => items.iter().map(|item| format!("- {}", inline(item))).collect(),
        other => vec![inline(other)],
    }
}

fn inline(value: &Value) -> String {
    let nested = |value: &Value| {
        if value.is_object() { format!("({})", inline(value)) } else { inline(value) }
    };
    match value {
        Value::String(text) => Clean::new(text, WHOLE).to_string(),
        Value::Bool(is_so) => if *is_so { "yes" } else { "no" }.into(),
        Value::Array(items) => items.iter().map(nested).join("; "),
        Value::Object(members) => (members.iter().filter(|(_, value)| !value.is_null()))
            .map(|(name, value)| format!("{} {}", Clean::new(name, limits::LABEL), nested(value)))
            .join(", "),
        other => other.to_string(),
    }
}
