//! Finding listings, and the rows that describe them.

mod catalog;
mod duplicates;
mod facets;
mod filter;
mod gap;
mod hub_list;
mod language;
mod matches;
mod moment;
mod order;
mod organizations;
mod query;
mod ranking;
mod results;
mod row;
mod searcher;

pub use gap::Gap;
pub use query::Query;
pub use results::{Results, Source, SourceKind};
pub use row::Row;
pub use searcher::{Searcher, Waiting};
