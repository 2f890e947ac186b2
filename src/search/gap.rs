//! What a result leaves out or could not judge.

use schemars::JsonSchema;
use serde::Serialize;

use crate::text::{Clean, counted};

#[derive(Debug, Clone, Serialize, JsonSchema)]
pub struct Gap {
    pub code: &'static str,
    // Our own voice: anything foreign goes in `values`.
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub count: Option<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<Clean>,
}

impl Gap {
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self { code, message: message.into(), count: None, values: Vec::new() }
    }

    /// `None` when no record is concerned. `message` continues "3 records ".
    pub fn of_records(code: &'static str, count: usize, message: &str) -> Option<Self> {
        let message = format!("{} {message}", counted(count, "record"));
        (count > 0).then(|| Self { count: Some(count), ..Self::new(code, message) })
    }

    pub fn unreadable(count: usize) -> Option<Self> {
        Self::of_records("unreadable_records", count, "from the Hub could not be read: skipped.")
    }
}
