//! A file for each tool: its arguments, its result and its text form.

mod fetch;
mod search;

pub use fetch::FetchTool;
pub use search::SearchTool;
