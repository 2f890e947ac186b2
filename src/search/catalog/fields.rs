//! Which texts of a record are searched, and how much each says about what it funds.

use serde_json::Value;

use crate::search::language::intent::Kind;
use crate::standard::at;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Title,
    /// A name or label, whose adjacent words are also indexed joined: `rocketpool`.
    Name,
    Prose,
}

pub struct Passage<'a> {
    pub text: &'a str,
    pub role: Role,
    pub weight: f32,
}

/// BM25's `b`: how far a long field's words count for less.
const LENGTH_PENALTY: f32 = 0.5;

/// Members, their role, their weight, and their usual total length in bytes. The lengths are fixed
/// rather than averaged, so that a record can be indexed before the next has arrived.
#[rustfmt::skip]
const FIELDS: [(&[&str], Role, f32, usize); 13] = [
    (&["/title"], Role::Title, 5.0, 32),
    (&["/operatingOrganizations/*/name"], Role::Name, 3.0, 24),
    (&["/operatingOrganizations/*/slug", "/sponsoringOrganizations/*/slug", "/id"], Role::Name, 0.3, 48),
    (&["/sponsoringOrganizations/*/name"], Role::Name, 1.5, 32),
    (&["/categories/*"], Role::Name, 3.0, 48),
    (&["/ecosystems/*"], Role::Name, 2.5, 16),
    (&["/fundingDetails/location"], Role::Name, 3.0, 48),
    (&["/fundingDetails/tracks/*", "/fundingDetails/skills/*", "/fundingDetails/fundingMechanisms/*",
       "/fundingDetails/stages/*", "/fundingDetails/stage", "/fundingDetails/platform", "/fundingDetails/difficulty"],
     Role::Name, 1.5, 64),
    (&["/summary"], Role::Prose, 2.0, 240),
    (&["/fundingDetails/scope", "/fundingDetails/thesis"], Role::Prose, 1.0, 400),
    (&["/eligibility"], Role::Prose, 1.0, 400),
    (&["/operatingOrganizations/*/description"], Role::Prose, 0.4, 240),
    (&["/prerequisites", "/additionalReferences", "/serviceAgreement", "/sponsoringOrganizations/*/description",
       "/milestones/*/title", "/milestones/*/criteria", "/deadlines/*/label", "/fundingDetails/requirements/*",
       "/fundingDetails/prizes/*/track", "/fundingDetails/portfolio/*", "/fundingDetails/programModel",
       "/fundingDetails/equity", "/fundingDetails/severityScheme", "/fundingDetails/rewardTiers/*/label"],
     Role::Prose, 0.4, 800),
];

pub fn passages(record: &Value) -> Vec<Passage<'_>> {
    let mut passages = Vec::new();
    let mut add = |texts: Vec<_>, role, weight: f32, usual_length: usize| {
        let length: usize = texts.iter().map(|text: &&str| text.len()).sum();
        let relative_length = length as f32 / usual_length as f32;
        let weight = weight / (1.0 + LENGTH_PENALTY * (relative_length - 1.0));
        passages.extend(texts.into_iter().map(|text| Passage { text, role, weight }));
    };
    for (patterns, role, weight, usual_length) in FIELDS {
        let places = patterns.iter().flat_map(|pattern| at(record, pattern));
        add(places.filter_map(|(_, value)| value.as_str()).collect(), role, weight, usual_length);
    }
    // A description opens with what is funded. Later come process, history and a curator's notes,
    // which give themselves away by citing the record's own members in backticks.
    let description = record["description"].as_str().unwrap_or_default();
    let (lead, rest) = description.split_once("\n\n").unwrap_or((description, ""));
    let (notes, body) = rest.split("\n\n").partition(|paragraph| paragraph.contains('`'));
    add(vec![lead], Role::Prose, 1.2, 500);
    add(body, Role::Prose, 0.6, 1200);
    add(notes, Role::Prose, 0.1, 400);
    add(Kind::of(record).names().to_vec(), Role::Name, 4.0, 24);
    let attendance = record["fundingDetails"]["online"]
        .as_bool()
        .map(|online| if online { "online" } else { "in person" });
    add(attendance.into_iter().collect(), Role::Name, 4.0, 8);
    passages
}
