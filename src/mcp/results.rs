//! The structured results of searching and fetching, which the terminal prints as JSON too.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::NOTICE;
use super::schema::Object;
use crate::config::Origin;
use crate::hub::{Links, Record};
use crate::search::{Results, Row, Source, SourceKind};
use crate::standard::Availability;
use crate::text::Clean;
use crate::text::redaction::redactor;

pub const DETAIL_HINT: &str = "For description and eligibility, call fetch_opportunity with an id.";

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Searched {
    notice: &'static str,
    detail_hint: &'static str,
    #[serde(flatten)]
    results: Results,
}

impl From<Results> for Searched {
    fn from(results: Results) -> Self {
        Self { notice: NOTICE, detail_hint: DETAIL_HINT, results }
    }
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Fetched {
    notice: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    // The record's own status can be long out of date.
    pub availability: Availability,
    pub apply_by: Option<Clean>,
    #[schemars(with = "Object")]
    pub opportunity: Value,
    pub links: Links,
}

impl Fetched {
    pub fn new(
        Record { mut document, listing }: Record,
        source: Source,
        origin: &Origin,
        now: Timestamp,
    ) -> Self {
        let Row { availability, apply_by, apply_url, source_url, .. } =
            Row::of(&listing, origin, now);
        // Before it is escaped, so that its text parses to the same value as its structured form.
        redactor().json(&mut document);
        Self {
            notice: NOTICE,
            source: Some(source).filter(|source| source.kind == SourceKind::Snapshot),
            availability,
            apply_by,
            opportunity: document,
            links: Links { apply: apply_url, source: source_url },
        }
    }
}
