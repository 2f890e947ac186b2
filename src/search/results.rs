//! What a search returns, whatever its source.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use super::facets::Facets;
use super::{Gap, Row};
use crate::text::counted;

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Results {
    pub source: Source,
    pub total: usize,
    pub page: usize,
    pub limit: usize,
    pub total_pages: usize,
    pub gaps: Vec<Gap>,
    pub items: Vec<Row>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub facets: Option<Facets>,
}

#[derive(Debug, Clone, Copy, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Source {
    pub kind: SourceKind,
    /// Absent for a snapshot that does not say when it was made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub age_seconds: Option<u64>,
    #[serde(skip)]
    pub as_of: Option<Timestamp>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum SourceKind {
    Catalog,
    Hub,
    Snapshot,
}

impl Source {
    pub fn new(kind: SourceKind, as_of: Option<Timestamp>, now: Timestamp) -> Self {
        Self {
            kind,
            as_of,
            age_seconds: as_of.map(|at| now.duration_since(at).as_secs().try_into().unwrap_or(0)),
        }
    }
}

impl std::fmt::Display for Source {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let age = match self.age_seconds.map(|seconds| seconds as usize) {
            None => "of unknown age".to_owned(),
            Some(seconds @ ..3600) => format!("{seconds} s old"),
            Some(seconds @ ..172_800) => format!("{} old", counted(seconds / 3600, "hour")),
            Some(seconds) => format!("{} old", counted(seconds / 86_400, "day")),
        };
        match self.kind {
            SourceKind::Catalog => write!(formatter, "the catalog, {age}"),
            SourceKind::Hub => write!(formatter, "the Hub, just now"),
            SourceKind::Snapshot => write!(formatter, "a snapshot, {age}"),
        }
    }
}
