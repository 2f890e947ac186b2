//! `GET /v1/opportunities/{id}`.

use serde_json::Value;

use super::{Hub, answer, links};
use crate::error::Failure;
use crate::standard::Listing;

pub struct Record {
    /// The Hub's JSON, unchanged.
    pub document: Value,
    pub listing: Listing,
}

impl Record {
    pub fn read(document: Value) -> Option<Self> {
        Some(Self { listing: Listing::read(&document)?, document })
    }
}

impl Hub {
    pub async fn record(&self, id: &str) -> Result<Record, Failure> {
        let segment = links::segment(id).map_err(|why| Failure::invalid_argument("/id", why))?;
        let document = self.read(self.origin().at(&format!("/v1/opportunities/{segment}"))).await?;
        let record = Record::read(document).filter(|record| record.listing.id.unchecked() == id);
        record.ok_or_else(|| answer::unexpected("the record that was asked for"))
    }
}
