//! `POST /v1/opportunities`, and what can be known of its outcome.

use reqwest::header::{AUTHORIZATION, CONTENT_TYPE};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Account, answer};
use crate::approval::Claim;
use crate::error::Failure;
use crate::http::{self, HttpError, Reply};
use crate::text::{Clean, Foreign};

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Receipt {
    pub opportunity: Stored,
    pub created: bool,
    pub is_listed: bool,
    pub review_status: ReviewStatus,
    pub duplicate_check: DuplicateCheck,
    pub warnings: Vec<Foreign>,
    pub duplicates: Vec<Duplicate>,
    /// The Hub already had this very document, and wrote nothing.
    #[serde(skip)]
    pub is_repeat: bool,
}

#[derive(Deserialize)]
pub struct Stored {
    pub id: Foreign,
}

#[derive(Deserialize)]
pub struct Duplicate {
    pub id: Foreign,
    pub title: Foreign,
    pub similarity: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum ReviewStatus {
    Pending,
    Approved,
    Rejected,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum DuplicateCheck {
    Ok,
    Unavailable,
    Disabled,
}

pub enum SendError {
    /// No byte of the request left.
    NotConnected(Failure),
    /// A coded 4xx: the Hub read the request and decided against it.
    Refused(Failure),
    /// Anything else. The Hub commits its row before it does more, so even a 5xx may follow a write.
    Uncertain { cause: String, quoted: Vec<Clean> },
}

impl Account {
    pub async fn submit(&self, claim: Claim) -> Result<Receipt, SendError> {
        let post = async {
            let request = self.hub.http.post_once(self.origin().at("/v1/opportunities"))?;
            let request = request
                .header(AUTHORIZATION, self.key.bearer())
                .header(CONTENT_TYPE, "application/json");
            http::exchange(request.body(claim.into_bytes())).await
        };
        match post.await {
            Ok(reply) => outcome(&reply),
            Err(error @ HttpError::NotConnected(_)) => Err(SendError::NotConnected(error.into())),
            Err(error) => Err(SendError::Uncertain {
                cause: format!("the Hub {error}"),
                quoted: error.cause().into_iter().collect(),
            }),
        }
    }
}

fn outcome(reply: &Reply) -> Result<Receipt, SendError> {
    let status = reply.status;
    let body: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
    if status.is_client_error() && body["error"].as_str().is_some_and(is_code) {
        return Err(SendError::Refused(answer::refusal(reply, &body)));
    }
    if status.is_success()
        && body.is_object()
        && let Ok(receipt) = Receipt::deserialize(&body)
    {
        return Ok(Receipt { is_repeat: status.as_u16() == 200, ..receipt });
    }
    let what = if status.is_redirection() {
        "a redirect, which was not followed"
    } else {
        "no submission result"
    };
    Err(SendError::Uncertain {
        cause: format!("the Hub answered HTTP {} with {what}", status.as_u16()),
        quoted: answer::location(reply).into_iter().chain(answer::explanation(&body)).collect(),
    })
}

/// The Hub's own codes are snake_case. A phrase may come from a proxy that gave up waiting.
fn is_code(error: &str) -> bool {
    !error.is_empty() && error.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}
