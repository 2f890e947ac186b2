//! What filters and sorts need of each record, small enough to hold for all of them.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::search::language::intent::Kind;
use crate::search::language::{is_filler, words};
use crate::standard::{Amounts, FundingType, Listing, Millis, Timing, currency_code, member};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Summary {
    pub unreadable: usize,
    pub generated_at: Option<Timestamp>,
    /// A hash of the records: equal wherever the same export was indexed.
    pub version: u32,
    pub currencies: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Facts {
    pub funding_type: Option<FundingType>,
    pub kind: Kind,
    pub timing: Timing,
    pub amounts: Amounts,
    /// An index into [`Summary::currencies`].
    pub currency: Option<u32>,
    pub online: Option<bool>,
    pub posted_at: Option<Millis>,
    pub updated_at: Option<Millis>,
    pub created_at: Option<Millis>,
    /// The record's place among the ids in order, which breaks every tie.
    pub id_rank: u32,
    pub title_words: u8,
}

impl Facts {
    pub(super) fn of(
        record: &Value,
        listing: &Listing,
        currency_number: impl FnOnce(String) -> u32,
    ) -> Self {
        let instant = |name| member(record, name).map(Timestamp::as_millisecond);
        let title_words =
            words(listing.title.unchecked()).iter().filter(|word| !is_filler(word)).count();
        Self {
            funding_type: member(record, "fundingType"),
            kind: Kind::of(record),
            timing: listing.timing.clone(),
            amounts: listing.award.amounts,
            currency: listing
                .award
                .currency
                .as_ref()
                .map(|code| currency_number(currency_code(code.unchecked()))),
            online: record["fundingDetails"]["online"].as_bool(),
            posted_at: instant("postedAt"),
            updated_at: instant("updatedAt"),
            created_at: instant("createdAt"),
            id_rank: 0,
            title_words: title_words.try_into().unwrap_or(u8::MAX),
        }
    }
}
