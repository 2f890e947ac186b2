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
    fn from(answer: Answer<T>) -> Self {
        let mut result = Self::success(vec![ContentBlock::text(answer.text)]);
        result.structured_content = Some(json!(answer.structured));
        result
    }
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
        let meta = json!({ "io.modelcontextprotocol/serverInfo": identity() });
        result.entry("_meta").or_insert(meta);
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
