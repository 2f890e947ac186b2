//! `fetch_opportunity`.

use std::sync::Arc;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::error::Failure;
use crate::hub;
use crate::mcp::NOTICE;
use crate::mcp::output::Answer;
use crate::mcp::results::Fetched;
use crate::search::Searcher;
use crate::stdio::gate::{Call, Tool};
use crate::text::fence;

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

impl Tool for FetchTool {
    const NAME: &'static str = "fetch_opportunity";
    const TITLE: &'static str = "Fetch a funding opportunity";
    const DESCRIPTION: &'static str = "Get one listing's whole, current record by id: description, \
        eligibility, deadlines, awards and contacts. Read it before recommending the listing.";
    type Input = Input;
    type Output = Fetched;

    fn check(&self, input: &Input, _: Timestamp) -> Result<(), Failure> {
        hub::check_id(&input.id).map_err(|why| Failure::invalid_argument("/id", why))
    }

    async fn run(&self, input: Input, call: &mut Call) -> Result<Answer<Fetched>, Failure> {
        let (record, source) = self.searcher.record(&input.id, call.now).await?;
        let fetched = Fetched::new(record, source, self.searcher.origin(), call.now);
        let text = format!(
            "{NOTICE}{}\nAvailability today: {}{}\nApply: {}\nSource: {}\n{}",
            fetched.source.map(|source| format!("\nFrom {source}.")).unwrap_or_default(),
            fetched.availability.as_ref(),
            fetched.apply_by.as_ref().map(|at| format!(", apply by {at}")).unwrap_or_default(),
            fetched.links.apply.as_deref().unwrap_or("no link"),
            fetched.links.source.as_deref().unwrap_or("no link"),
            fence::enclose("opportunity", &fence::escaped_json(&fetched.opportunity)),
        );
        Ok(Answer { text, structured: fetched })
    }
}
