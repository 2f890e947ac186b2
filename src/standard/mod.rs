//! The opportunity document of the RFP Hub Standard, and the facts derived from it.

mod award;
mod document;
mod formats;
mod listing;
mod rules;
mod schema;
mod vocabulary;

pub use award::Award;
pub use listing::{Listing, Organization};
pub use schema::{problems, schema, shape};
pub use vocabulary::{FundingType, Status};
