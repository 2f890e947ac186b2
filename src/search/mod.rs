//! Finding listings, and the rows that describe them.

mod catalog;
mod duplicates;
mod events;
mod facets;
mod filter;
mod gap;
mod hub_list;
mod language;
mod matches;
mod moment;
mod order;
pub mod organizations;
mod query;
mod ranking;
mod results;
mod row;
mod searcher;

pub use catalog::{Catalog, IndexError, Label, Number};
pub use events::{EventKind, events};
pub use gap::Gap;
pub use matches::Matches;
pub use moment::Moment;
pub use query::{DEFAULT_LIMIT, Dates, LARGEST_PAGE, Order, Query, Sort};
pub use results::{Results, Source, SourceKind};
pub use row::Row;
pub use searcher::{Searcher, Wait};
