//! What leaves an MCP server: tool results, and the last pass over every frame.

use rmcp::model::{CallToolResult, ContentBlock};
use serde::Serialize;
use serde_json::{Value, json};

use super::identity;
use crate::error::Failure;
use crate::text::Clean;
use crate::text::redaction::redactor;

const LONGEST_PROTOCOL_ERROR: usize = 300;

/// A tool's result in its two forms. Each stands alone, since many clients show only one.
pub struct Answer<T> {
    pub text: String,
    pub structured: T,
}

impl<T: Serialize> From<Answer<T>> for CallToolResult {
    fn from(Answer { text, structured }: Answer<T>) -> Self {
        success(text, json!(structured))
    }
}

impl Answer<Value> {
    /// For a frame that skips [`finish_frame`]. Older revisions ignore the member.
    pub fn with_server_info(self) -> CallToolResult {
        let mut result = success(self.text, self.structured);
        result.meta = serde_json::from_value(server_info()).ok();
        result
    }
}

fn success(text: String, structured: Value) -> CallToolResult {
    let mut result = CallToolResult::success(vec![ContentBlock::text(text)]);
    result.structured_content = Some(structured);
    result
}

fn server_info() -> Value {
    json!({ "io.modelcontextprotocol/serverInfo": identity() })
}

/// Text alone: a validating client would hold a structured error to the success schema.
impl From<Failure> for CallToolResult {
    fn from(failure: Failure) -> Self {
        Self::error(vec![ContentBlock::text(failure.to_string())])
    }
}

/// Makes a JSON-RPC frame fit to send, whoever built it.
pub fn finish_frame(frame: &mut Value) {
    // The protocol library's own errors repeat their input, at any length.
    if let Some(error) = frame.get_mut("error") {
        bound_strings(error);
    }
    // Only the stateless revision has `resultType`, and there each result names its server.
    if let Some(Value::Object(result)) = frame.get_mut("result")
        && result.contains_key("resultType")
    {
        result.entry("_meta").or_insert_with(server_info);
    }
    redactor().json(frame);
}

fn bound_strings(value: &mut Value) {
    match value {
        Value::String(text) => *text = Clean::new(text, LONGEST_PROTOCOL_ERROR).to_string(),
        Value::Array(items) => items.iter_mut().for_each(bound_strings),
        Value::Object(members) => members.values_mut().for_each(bound_strings),
        _ => {}
    }
}
