//! Quick questions whose answer may be missing: `None` is "the Hub did not say in time".

use std::time::Duration;

use jiff::Timestamp;
use reqwest::{Method, RequestBuilder, StatusCode};
use serde_json::Value;

use super::{Account, Hub, links};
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

    pub async fn pending_count(&self) -> Option<usize> {
        let request = self.get("/v1/me/opportunities").ok()?;
        let (status, page) =
            ask(request.query(&[("reviewStatus", "pending"), ("limit", "1")])).await?;
        page["total"].as_u64().filter(|_| status.is_success())?.try_into().ok()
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
