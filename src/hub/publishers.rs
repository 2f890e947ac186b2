//! `GET /v1/publishers`: the organizations that the Hub has verified.

use std::collections::BTreeMap;

use jiff::Timestamp;

use super::{Hub, answer};
use crate::error::Failure;
use crate::standard::member;

/// By slug, when each was verified.
pub type Verified = BTreeMap<String, Option<Timestamp>>;

impl Hub {
    pub async fn verified_publishers(&self) -> Result<Verified, Failure> {
        let body = self.read(self.origin().at("/v1/publishers")).await?;
        let items =
            body["items"].as_array().ok_or_else(|| answer::unexpected("a list of publishers"))?;
        Ok(items
            .iter()
            .filter_map(|item| {
                Some((item["slug"].as_str()?.to_lowercase(), member(item, "verifiedAt")))
            })
            .collect())
    }
}
