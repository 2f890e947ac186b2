//! The opportunity document of the RFP Hub Standard, and the facts derived from it.

mod award;
mod document;
mod formats;
mod listing;
mod places;
mod rules;
mod schema;
mod timing;
mod vocabulary;

pub use award::{Amounts, Award, DEFAULT_CURRENCY, UNSTATED_CURRENCY, counts_as, currency_code};
pub use listing::{Listing, Organization, member};
pub use places::{at, matching};
pub use schema::{problems, schema, shape};
pub use timing::{Availability, Millis, Purpose, Timing};
pub use vocabulary::{FundingType, Status};
