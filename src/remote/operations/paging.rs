//! One page of any search: the same catalog and instant as the page before, and a cursor onward.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use super::Services;
use super::cards::Card;
use super::tools::Search;
use crate::accounts::Operation;
use crate::error::{Code, Failure};
use crate::mcp::NOTICE;
use crate::mcp::schema::Object;
use crate::remote::cursor::Cursor;
use crate::search::{Catalog, DEFAULT_LIMIT, Gap, IndexError, Source, Wait};

#[derive(Serialize, JsonSchema)]
pub struct Page {
    notice: &'static str,
    #[schemars(with = "String")]
    operation: Operation,
    gaps: Vec<Gap>,
    #[schemars(with = "Object")]
    data: Value,
    results: Vec<Card>,
    meta: Meta,
}

/// Moves the cards' facts, which serializing would copy.
impl From<Page> for Value {
    fn from(mut page: Page) -> Self {
        let cards = std::mem::take(&mut page.results);
        let mut value = json!(page);
        value["results"] = cards.into_iter().map(Value::from).collect();
        value
    }
}

#[derive(Serialize, JsonSchema)]
pub struct Meta {
    #[schemars(with = "String")]
    pub internal_operation: Operation,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<Source>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cursor: Option<String>,
}

/// What an operation found within one span.
pub struct Found {
    pub total: usize,
    pub cards: Vec<Card>,
    pub gaps: Vec<Gap>,
    /// An object, with whatever the operation says besides `total`.
    pub data: Value,
}

pub struct Span {
    operation: Operation,
    pub cursor: Cursor,
    pub limit: usize,
}

impl Span {
    pub fn of(search: &Search, now: Timestamp) -> Result<Self, Failure> {
        let start = Cursor::start(&search.conditions(), now);
        let cursor = search.cursor.as_deref().map_or(Ok(start), |text| start.resume(text))?;
        Ok(Self {
            operation: search.operation,
            cursor,
            limit: search.limit.unwrap_or(DEFAULT_LIMIT),
        })
    }

    pub fn now(&self) -> Timestamp {
        self.cursor.instant
    }

    pub fn offset(&self) -> usize {
        self.cursor.offset as usize
    }

    pub fn of_all<'a, T>(&self, all: &'a [T]) -> impl Iterator<Item = &'a T> {
        all.iter().skip(self.offset()).take(self.limit)
    }

    pub fn page(&self, found: Found, source: Source, version: Option<u32>) -> Page {
        let Found { total, cards, gaps, mut data } = found;
        data["total"] = json!(total);
        let next =
            u32::try_from(self.offset() + self.limit).ok().filter(|&next| (next as usize) < total);
        let cursor = next.map(|offset| self.cursor.onward(offset, version).encode());
        let meta = Meta { internal_operation: self.operation, source: Some(source), cursor };
        Page { notice: NOTICE, operation: self.operation, gaps, data, results: cards, meta }
    }
}

impl Services {
    pub(super) async fn page(
        &self,
        span: &Span,
        find: impl Fn(&Catalog) -> Result<Found, IndexError>,
    ) -> Result<Page, Failure> {
        let read = |catalog: &Catalog, source| {
            let version = Some(catalog.summary.version);
            let is_same = span.offset() == 0 || version == span.cursor.version;
            is_same.then(|| Ok(span.page(find(catalog)?, source, version))).transpose()
        };
        let waiting = Wait::for_a_call(&drop);
        if let Some(page) = self.searcher.with_catalog(Timestamp::now(), &waiting, read).await? {
            return Ok(page);
        }
        // The replica that made the cursor may have a newer catalog than ours.
        self.searcher.revalidate(&waiting).await?;
        self.searcher.with_catalog(Timestamp::now(), &waiting, read).await?.ok_or_else(|| {
            Code::CursorExpired.because(
                "The Hub's data has changed since the first page. Search again without cursor.",
            )
        })
    }
}
