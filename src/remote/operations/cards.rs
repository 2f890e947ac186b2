//! Search cards: what to pass to `fetch`, a page that a person can open, and short facts.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Value, json};

use crate::config::Origin;
use crate::hub::Links;
use crate::mcp::schema::Object;
use crate::remote::uri::Uri;
use crate::search::organizations::Funder;
use crate::search::{Catalog, IndexError, Label, Number, Row};
use crate::text::Clean;

#[derive(Serialize, JsonSchema)]
pub struct Card {
    // ChatGPT passes `id` to fetch, and other clients `uri`.
    pub id: String,
    pub uri: String,
    pub title: Clean,
    pub url: String,
    #[serde(flatten)]
    pub facts: Object,
}

impl Card {
    fn new(uri: &Uri, title: Clean, url: String, facts: Value) -> Self {
        let Value::Object(mut facts) = facts else { return Self::new(uri, title, url, json!({})) };
        facts
            .retain(|name, _| !matches!(name.as_str(), "id" | "title" | "namespace" | "sourceUrl"));
        Self { id: uri.to_string(), uri: uri.to_string(), title, url, facts }
    }

    pub fn of_row(row: &Row, origin: &Origin) -> Self {
        let url = Self::url_of(row, origin);
        Self::new(&Uri::Opportunity(row.id.to_string()), row.title.clone(), url, json!(row))
    }

    pub fn url_of(row: &Row, origin: &Origin) -> String {
        let own_page = || Links::record(origin, row.id.as_str());
        row.source_url.clone().or_else(|| row.apply_url.clone()).unwrap_or_else(own_page)
    }

    pub fn of_record(
        catalog: &Catalog,
        number: Number,
        origin: &Origin,
        now: Timestamp,
    ) -> Result<Self, IndexError> {
        Ok(Self::of_row(&Row::of(catalog.listing(number)?, origin, now), origin))
    }

    pub fn of_organization(
        catalog: &Catalog,
        label: &Label,
        origin: &Origin,
        now: Timestamp,
    ) -> Self {
        let funder = Funder::of(catalog, label, now);
        let (slug, title) = (funder.slug.as_str(), funder.name.clone());
        Self::new(
            &Uri::Organization(slug.into()),
            title,
            Links::organization(origin, slug),
            json!(funder),
        )
    }

    pub fn with(mut self, name: &str, fact: impl Serialize) -> Self {
        self.facts.insert(name.into(), json!(fact));
        self
    }
}

impl From<Card> for Value {
    fn from(Card { id, uri, title, url, facts }: Card) -> Self {
        let own = [("id", id), ("uri", uri), ("title", title.to_string()), ("url", url)];
        own.map(|(name, text)| (name.to_owned(), text.into()))
            .into_iter()
            .chain(facts)
            .collect::<Object>()
            .into()
    }
}
