//! `fetch_opportunity`.

use std::sync::Arc;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::Failure;
use crate::hub::{self, Hub, Links, Record};
use crate::mcp::NOTICE;
use crate::mcp::output::Answer;
use crate::mcp::schema::Object;
use crate::stdio::gate::{Call, Tool};
use crate::text::fence;
use crate::text::redaction::redactor;
use jiff::Timestamp;

pub struct FetchTool {
    pub hub: Arc<Hub>,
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

    async fn run(&self, input: Input, _: &mut Call) -> Result<Answer<Output>, Failure> {
        let Record { mut document, listing } = self.hub.record(&input.id).await?;
        // Before it is escaped, so that the text parses to the same value as the structured form.
        redactor().json(&mut document);
        let links = Links::of(&listing, self.hub.origin());
        let text = format!(
            "{NOTICE}\nApply: {}\nSource: {}\n{}",
            links.apply.as_deref().unwrap_or("no link"),
            links.source.as_deref().unwrap_or("no link"),
            fence::enclose("opportunity", &fence::escaped_json(&document)),
        );
        Ok(Answer { text, structured: Output { notice: NOTICE, opportunity: document, links } })
    }
}
