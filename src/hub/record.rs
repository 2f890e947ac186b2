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

impl Hub {
    pub async fn record(&self, id: &str) -> Result<Record, Failure> {
        let segment = links::segment(id).map_err(|why| Failure::invalid_argument("/id", why))?;
        let document = self.read(self.origin().at(&format!("/v1/opportunities/{segment}"))).await?;
        match Listing::read(&document) {
            Some(listing) if listing.id.unchecked() == id => Ok(Record { document, listing }),
            _ => Err(answer::unexpected("the record that was asked for")),
        }
    }
}
