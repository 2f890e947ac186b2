//! Finding listings, and the rows that describe them.

mod gap;
mod hub_list;
mod moment;
mod query;
mod row;

use schemars::JsonSchema;
use serde::Serialize;

pub use gap::Gap;
pub use hub_list::{check, search};
pub use query::Query;
pub use row::Row;

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Results {
    pub total: usize,
    pub page: usize,
    pub limit: usize,
    pub total_pages: usize,
    pub items: Vec<Row>,
    pub gaps: Vec<Gap>,
}
