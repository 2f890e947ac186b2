//! What `fetch` returns, whatever was fetched.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::Value;

use super::paging::Meta;
use crate::accounts::Operation;
use crate::mcp::NOTICE;
use crate::mcp::schema::Object;
use crate::remote::uri::Uri;
use crate::search::{Gap, Source};
use crate::text::{Clean, instant};

#[derive(Serialize, JsonSchema)]
pub struct Resource {
    notice: &'static str,
    id: String,
    #[serde(rename = "type")]
    #[schemars(with = "String")]
    kind: Operation,
    title: Clean,
    // Empty when there is no page to cite.
    pub url: String,
    pub gaps: Vec<Gap>,
    pub text: String,
    #[schemars(with = "Object")]
    data: Value,
    pub evidence: Vec<Evidence>,
    pub links: Vec<Link>,
    meta: Meta,
}

impl Resource {
    pub fn new(uri: &Uri, title: Clean, data: Value, source: Option<Source>) -> Self {
        Self {
            notice: NOTICE,
            id: uri.to_string(),
            kind: uri.operation(),
            title,
            url: String::new(),
            gaps: Vec::new(),
            text: String::new(),
            data,
            evidence: Vec::new(),
            links: Vec::new(),
            meta: Meta { internal_operation: uri.operation(), source, cursor: None },
        }
    }
}

// Where some of the facts came from, and when.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Evidence {
    facts: &'static str,
    source: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    url: Option<String>,
    observed_at: Option<String>,
}

impl Evidence {
    pub fn new(
        facts: &'static str,
        source: &'static str,
        url: Option<String>,
        at: Option<Timestamp>,
    ) -> Self {
        Self { facts, source, url, observed_at: at.map(instant) }
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Link {
    rel: &'static str,
    uri: String,
    title: Clean,
}

impl Link {
    pub fn new(rel: &'static str, uri: &Uri, title: Clean) -> Self {
        Self { rel, uri: uri.to_string(), title }
    }
}
