//! Reads of the key's own account: the only reads that carry the key.

use std::sync::Arc;

use reqwest::header::AUTHORIZATION;
use reqwest::{Method, RequestBuilder};
use serde::Deserialize;
use serde_json::Value;

use super::{Hub, answer};
use crate::config::Origin;
use crate::error::{Code, Failure};
use crate::http::{self, HttpError};
use crate::schema_check::strings;
use crate::text::{ApiKey, Clean, Foreign, limits};

pub(super) const PAGE_SIZE: usize = 100;
const MOST_PAGES: usize = 1000;

pub struct Account {
    pub(super) hub: Arc<Hub>,
    pub(super) key: ApiKey,
}

#[derive(Debug, Clone)]
pub struct Profile {
    pub is_api_key: bool,
    pub in_verified_organization: bool,
    pub(super) account_id: Value,
    scopes: Vec<String>,
}

impl Profile {
    pub fn has_scope(&self, scope: &str) -> bool {
        self.scopes.iter().any(|held| held == scope)
    }

    pub fn scope_names(&self) -> Clean {
        Clean::new(&self.scopes.join(", "), limits::LINE)
    }
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Submission {
    pub id: Foreign,
    pub title: Foreign,
    pub review_status: Foreign,
    pub is_listed: Option<bool>,
    pub created_at: Option<Foreign>,
    pub last_decision: Option<Decision>,
    pub merged_into: Option<Survivor>,
}

#[derive(Deserialize)]
pub struct Survivor {
    pub id: Foreign,
}

#[derive(Deserialize)]
pub struct Decision {
    pub reason: Option<Foreign>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SubmissionPage {
    items: Vec<Submission>,
    total_pages: usize,
}

impl Account {
    pub fn new(hub: Arc<Hub>, key: ApiKey) -> Self {
        Self { hub, key }
    }

    pub fn anonymous(&self) -> &Hub {
        &self.hub
    }

    pub fn origin(&self) -> &Origin {
        self.hub.origin()
    }

    pub fn fingerprint(&self) -> String {
        self.key.fingerprint()
    }

    pub(super) fn get(&self, path: &str) -> Result<RequestBuilder, HttpError> {
        let request = self.hub.http.request(Method::GET, self.origin().at(path))?;
        Ok(request.header(AUTHORIZATION, self.key.bearer()))
    }

    /// `policy_denied` is the Hub's verdict on the key. Anything else is `exec_failed`.
    pub async fn profile(&self) -> Result<Profile, Failure> {
        let reply = http::exchange(self.get("/v1/me")?).await?;
        let status = reply.status.as_u16();
        let me = answer::json(&reply).map_err(|failure| match (failure.code, status) {
            (Code::PolicyDenied, 401 | 403) => failure.restated(
                Code::PolicyDenied,
                "The Hub does not accept RFPHUB_API_KEY: it is unknown there, revoked or expired. \
                 Set a valid key for this RFPHUB_API_BASE, and restart the client.",
            ),
            (Code::ExecFailed, _) => failure,
            _ => failure.restated(
                Code::ExecFailed,
                format!(
                    "The Hub answered HTTP {status} when asked about the key. Try again later."
                ),
            ),
        })?;
        if status != 200 {
            return Err(answer::unexpected("an account"));
        }
        let mut memberships = me["memberships"].as_array().into_iter().flatten();
        let scopes = strings(me.get("scopes").filter(|scopes| scopes.is_array()));
        Ok(Profile {
            is_api_key: me["credentialKind"] == "api_key",
            in_verified_organization: memberships.any(|membership| membership["verified"] == true),
            account_id: me["accountId"].clone(),
            scopes: scopes.into_iter().map(String::from).collect(),
        })
    }

    /// Every page, the latest update first.
    pub async fn submissions(&self) -> Result<Vec<Submission>, Failure> {
        let mut all = Vec::new();
        for page in 1..=MOST_PAGES {
            let request =
                self.get("/v1/me/opportunities")?.query(&[("page", page), ("limit", PAGE_SIZE)]);
            let body: Value = answer::json(&http::exchange(request).await?)?;
            let Ok(SubmissionPage { items, total_pages }) = serde_json::from_value(body) else {
                break;
            };
            let is_last = page >= total_pages || items.is_empty();
            all.extend(items);
            if is_last {
                return Ok(all);
            }
        }
        Err(answer::unexpected("a list of submissions"))
    }
}
