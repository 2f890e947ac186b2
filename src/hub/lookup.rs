//! Quick questions whose answer may be missing: `None` is "the Hub did not say in time".

use std::time::Duration;

use jiff::Timestamp;
use reqwest::{Method, RequestBuilder, StatusCode};
use serde_json::Value;

use super::account::PAGE_SIZE;
use super::{Account, Hub, Profile, links};
use crate::http;

const PATIENCE: Duration = Duration::from_secs(3);

pub enum Presence {
    Found { since: Option<Timestamp> },
    Absent,
    Merged,
}

impl Hub {
    pub async fn presence(&self, id: &str) -> Option<Presence> {
        let url = self.origin().at(&format!("/v1/opportunities/{}", links::segment(id).ok()?));
        presence(self.http.request(Method::GET, url).ok()?, id).await
    }
}

impl Account {
    pub async fn presence(&self, id: &str) -> Option<Presence> {
        let path = format!("/v1/me/opportunities/{}", links::segment(id).ok()?);
        presence(self.get(&path).ok()?, id).await
    }

    /// The list also holds colleagues' entries, which only later Hubs tell apart.
    pub async fn pending_count(&self, profile: &Profile) -> Option<usize> {
        let request = self.get("/v1/me/opportunities").ok()?.query(&[("reviewStatus", "pending")]);
        let (status, page) = ask(request.query(&[("limit", PAGE_SIZE)])).await?;
        let is_own = |item: &&Value| {
            item.get("submittedByAccountId").is_none_or(|id| *id == profile.account_id)
        };
        Some(
            page["items"].as_array().filter(|_| status.is_success())?.iter().filter(is_own).count(),
        )
    }
}

async fn presence(request: RequestBuilder, id: &str) -> Option<Presence> {
    let (status, body) = ask(request).await?;
    match (status, body["error"].as_str()) {
        (StatusCode::OK, _) if body["id"] == id => {
            let since = body["createdAt"].as_str().or(body["source"]["submittedAt"].as_str());
            Some(Presence::Found { since: since.and_then(|at| at.parse().ok()) })
        }
        (StatusCode::NOT_FOUND, Some("not_found")) => Some(Presence::Absent),
        (StatusCode::NOT_FOUND, Some("opportunity_merged")) => Some(Presence::Merged),
        _ => None,
    }
}

async fn ask(request: RequestBuilder) -> Option<(StatusCode, Value)> {
    // With `DNT`, the Hub does not count the lookup as a view of the listing.
    let reply = http::exchange(request.header("dnt", "1").timeout(PATIENCE)).await.ok()?;
    Some((reply.status, serde_json::from_slice(&reply.body).ok()?))
}
