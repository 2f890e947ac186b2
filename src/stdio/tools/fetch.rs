//! `fetch_opportunity`.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::Failure;
use crate::hub::{self, Links, Record};
use crate::mcp::NOTICE;
use crate::mcp::output::Answer;
use crate::mcp::schema::Object;
use crate::search::{Searcher, Source, SourceKind};
use crate::stdio::gate::{Call, Tool};
use crate::text::fence;
use crate::text::redaction::redactor;
use jiff::Timestamp;

pub struct FetchTool {
    pub searcher: Arc<Searcher>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Input {
    /// Exactly as a search row gives it.
    #[schemars(length(min = 3, max = 200))]
    id: String,
}

#[derive(Serialize, JsonSchema)]
pub struct Output {
    notice: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    source: Option<Source>,
    #[schemars(with = "Object")]
    opportunity: Value,
    links: Links,
}

impl Tool for FetchTool {
    const NAME: &'static str = "fetch_opportunity";
    const TITLE: &'static str = "Fetch a funding opportunity";
    const DESCRIPTION: &'static str = "Get one listing's whole, current record by id: description, \
        eligibility, deadlines, awards and contacts. Read it before recommending the listing.";
    type Input = Input;
    type Output = Output;

    fn check(&self, input: &Input, _: Timestamp) -> Result<(), Failure> {
        hub::check_id(&input.id).map_err(|why| Failure::invalid_argument("/id", why))
    }

    async fn run(&self, input: Input, call: &mut Call) -> Result<Answer<Output>, Failure> {
        let (Record { mut document, listing }, source) =
            self.searcher.record(&input.id, call.now).await?;
        let source = Some(source).filter(|source| source.kind == SourceKind::Snapshot);
        // Before it is escaped, so that the text parses to the same value as the structured form.
        redactor().json(&mut document);
        let links = Links::of(&listing, self.searcher.origin());
        let text = format!(
            "{NOTICE}{}\nApply: {}\nSource: {}\n{}",
            source.map(|source| format!("\nFrom {source}.")).unwrap_or_default(),
            links.apply.as_deref().unwrap_or("no link"),
            links.source.as_deref().unwrap_or("no link"),
            fence::enclose("opportunity", &fence::escaped_json(&document)),
        );
        Ok(Answer {
            text,
            structured: Output { notice: NOTICE, source, opportunity: document, links },
        })
    }
}
