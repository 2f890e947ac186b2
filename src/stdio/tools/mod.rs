//! A file for each tool: its arguments, its result and its text form.

mod fetch;
mod search;
mod submit;

pub use fetch::FetchTool;
pub use search::SearchTool;
pub use submit::SubmitTool;
