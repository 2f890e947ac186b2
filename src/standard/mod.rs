//! The opportunity document of the RFP Hub Standard, and the facts derived from it.

mod award;
mod listing;
mod vocabulary;

pub use award::Award;
pub use listing::{Listing, Organization};
pub use vocabulary::{FundingType, Status};
