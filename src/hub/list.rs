//! `GET /v1/opportunities`, without any value that the Hub would silently drop or split.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::Value;

use super::{Hub, answer};
use crate::error::{Code, Failure, Problem};
use crate::standard::Listing;
use crate::text::instant;

/// The Hub answers 431 at about 16 KB, headers included.
const LONGEST_QUERY: usize = 15_000;

/// Query parameters, named as the tool's arguments are.
#[derive(Default)]
pub struct ListQuery {
    pairs: Vec<(&'static str, String)>,
    problems: Vec<Problem>,
}

impl ListQuery {
    pub fn text(mut self, name: &'static str, value: Option<impl ToString>) -> Self {
        if let Some(value) = value.map(|value| value.to_string()) {
            if value.contains('\0') {
                self.problems
                    .push(Problem::at(&format!("/{name}"), "must not hold a NUL character"));
            }
            self.pairs.push((name, value));
        }
        self
    }

    pub fn any_of(mut self, name: &'static str, values: &[impl AsRef<str>]) -> Self {
        let values: Vec<&str> = values.iter().map(AsRef::as_ref).collect();
        for (index, _) in values.iter().enumerate().filter(|(_, value)| value.contains(',')) {
            let why = "holds a comma, at which the Hub would split it; give each value by itself";
            self.problems.push(Problem::at(&format!("/{name}/{index}"), why));
        }
        self.text(name, (!values.is_empty()).then(|| values.join(",")))
    }

    /// Always in UTC: the Hub accepts other spellings and then ignores some of them.
    pub fn instant(self, name: &'static str, at: Option<Timestamp>) -> Self {
        self.text(name, at.map(instant))
    }

    pub fn checked(self) -> Result<Self, Failure> {
        if !self.problems.is_empty() {
            Err(Failure::invalid_arguments(self.problems))
        } else if self.encoded().len() > LONGEST_QUERY {
            Err(Code::InvalidInput
                .because("The filters are too long for one request to the Hub. Use fewer values."))
        } else {
            Ok(self)
        }
    }

    fn encoded(&self) -> String {
        url::form_urlencoded::Serializer::new(String::new()).extend_pairs(&self.pairs).finish()
    }
}

pub struct Page {
    pub listings: Vec<Listing>,
    pub unreadable: usize,
    pub total: usize,
    pub total_pages: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Envelope {
    items: Vec<Value>,
    page: usize,
    limit: usize,
    total: usize,
    total_pages: usize,
}

impl Hub {
    pub async fn list(&self, query: ListQuery) -> Result<Page, Failure> {
        let mut url = self.origin().at("/v1/opportunities");
        url.set_query(Some(&query.encoded()));
        read_page(self.read(url).await?).ok_or_else(|| answer::unexpected("a page of records"))
    }
}

fn read_page(body: Value) -> Option<Page> {
    let Envelope { items, page, limit, total, total_pages } =
        body.is_object().then(|| serde_json::from_value(body).ok()).flatten()?;
    let listings: Vec<Listing> = items.iter().filter_map(Listing::read).collect();
    let unreadable = items.len() - listings.len();
    let is_whole =
        page.min(limit).min(total_pages) >= 1 && (unreadable == 0 || !listings.is_empty());
    is_whole.then_some(Page { listings, unreadable, total, total_pages })
}
