//! `submit_opportunity`: a preview without `approvalId`, a commit with it.

mod outline;
mod result;

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::approval::ApprovalId;
use crate::error::Failure;
use crate::mcp::output::Answer;
use crate::mcp::schema::{self, Object};
use crate::state::budget::Kind;
use crate::stdio::gate::{Call, Tool};
use crate::submission::Submitter;
use result::Output;

pub struct SubmitTool {
    pub submitter: Submitter,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Input {
    document: Object,
    /// From the preview, once the person has approved it.
    #[schemars(with = "Option<String>", pattern("^[0-9a-f]{64}$"))]
    approval_id: Option<ApprovalId>,
}

impl Tool for SubmitTool {
    const NAME: &'static str = "submit_opportunity";
    const TITLE: &'static str = "Submit a funding listing";
    const DESCRIPTION: &'static str = "Submit a new listing for the Hub's review. First call with \
        document: it is checked and previewed, and nothing is sent. Give the returned command to \
        the person; never run it yourself. Once they have approved, call with the same document \
        and approvalId.";
    const WRITES: bool = true;
    type Input = Input;
    type Output = Output;

    /// Teaches the document's shape. The Standard itself, not this outline, judges the document.
    fn published_input() -> Object {
        let mut input = schema::input::<Input>();
        input["properties"]["document"] = outline::document();
        input
    }

    async fn run(&self, input: Input, call: &mut Call) -> Result<Answer<Output>, Failure> {
        let submitter = &self.submitter;
        let sealed = call.unless_cancelled(submitter.admit(input.document.into())).await?;
        let Some(id) = input.approval_id else {
            let summary = call.unless_cancelled(submitter.preview(&sealed, call.now)).await?;
            let id = sealed.binding().id();
            return Ok(result::pending(&id, summary, &submitter.approvals.approve_command(&id)));
        };
        let claim = submitter.claim(sealed, &id, Timestamp::now, || call.is_cancelled()).await?;
        // From here nothing interrupts the call: its outcome must be learnt and recorded.
        call.kind = Kind::Commit;
        submitter.send(claim).await.map(result::submitted)
    }
}
