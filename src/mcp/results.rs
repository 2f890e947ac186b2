//! The structured results of searching and fetching, which the terminal prints as JSON too.

use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::NOTICE;
use super::schema::Object;
use crate::config::Origin;
use crate::hub::{Links, Record};
use crate::search::{Results, Source, SourceKind};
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
pub struct Fetched {
    notice: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    #[schemars(with = "Object")]
    pub opportunity: Value,
    pub links: Links,
}

impl Fetched {
    pub fn new(Record { mut document, listing }: Record, source: Source, origin: &Origin) -> Self {
        // Before it is escaped, so that its text parses to the same value as its structured form.
        redactor().json(&mut document);
        Self {
            notice: NOTICE,
            source: Some(source).filter(|source| source.kind == SourceKind::Snapshot),
            opportunity: document,
            links: Links::of(&listing, origin),
        }
    }
}
