//! What a result leaves out or could not judge.

use schemars::JsonSchema;
use serde::Serialize;

use crate::text::{Clean, counted, limits};

const UNREADABLE: &str = "unreadable_records";
const MOST_VALUES: usize = 10;
const MOST_SUGGESTIONS: usize = 5;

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

    pub fn naming(mut self, values: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let mut values = values.into_iter();
        self.values = values
            .by_ref()
            .take(MOST_VALUES)
            .map(|value| Clean::new(value.as_ref(), limits::NAME))
            .collect();
        let more = values.count();
        self.count = (more > 0).then_some(MOST_VALUES + more);
        self
    }

    pub fn unknown_value(
        argument: &str,
        nearest: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        let gap = Self::new("unknown_value", "").naming(nearest.into_iter().take(MOST_SUGGESTIONS));
        let advice = if gap.values.is_empty() {
            "facets lists the values in use"
        } else {
            "these are the nearest that do"
        };
        Self { message: format!("A value of {argument} exists in no record; {advice}."), ..gap }
    }

    /// Whether every search of the same source has it.
    pub fn is_about_the_source(&self) -> bool {
        self.code == UNREADABLE
    }

    pub fn unreadable(count: usize) -> Option<Self> {
        Self::of_records(UNREADABLE, count, "from the Hub could not be read: skipped.")
    }
}
