//! Ids in the Hub's URLs, and the redirects that lead to a listing's own pages.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use schemars::JsonSchema;
use serde::Serialize;

use crate::config::Origin;
use crate::standard::Listing;

/// The Hub's router answers 414 for a longer path segment, though the Standard allows 128.
pub const LONGEST_ID: usize = 100;

/// What JavaScript's `encodeURIComponent` escapes.
const COMPONENT: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'_')
    .remove(b'.')
    .remove(b'!')
    .remove(b'~')
    .remove(b'*')
    .remove(b'\'')
    .remove(b'(')
    .remove(b')');

/// Says why the Hub would answer a request for `id` with something other than that record.
pub fn check_id(id: &str) -> Result<(), String> {
    if id.encode_utf16().count() > LONGEST_ID {
        Err(format!("is longer than the {LONGEST_ID} characters that the Hub can look up"))
    } else if id == "schema" || id.chars().all(|c| c == '.') || id.contains(char::is_control) {
        Err("is not a listing's id, which looks like namespace:name; take one from a search".into())
    } else {
        Ok(())
    }
}

pub fn segment(id: &str) -> Result<String, String> {
    check_id(id).map(|()| utf8_percent_encode(id, COMPONENT).to_string())
}

// A link that would answer 404 is left out.
#[derive(Debug, Default, Serialize, JsonSchema)]
pub struct Links {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub apply: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source: Option<String>,
}

impl Links {
    pub fn of(listing: &Listing, origin: &Origin) -> Self {
        let id = listing.id.unchecked();
        // An id that cleaning would change must not come back inside a URL.
        let harmless = listing.id.clean(LONGEST_ID).as_str() == id;
        let Some(id) = segment(id).ok().filter(|_| harmless) else { return Self::default() };
        Self {
            apply: listing.apply_link.as_ref().map(|_| Self::pattern(origin, &id, "apply")),
            source: listing.source_link.as_ref().map(|_| Self::pattern(origin, &id, "source")),
        }
    }

    pub fn record(origin: &Origin, id: &str) -> String {
        format!("{origin}/v1/opportunities/{}", utf8_percent_encode(id, COMPONENT))
    }

    pub fn organization(origin: &Origin, slug: &str) -> String {
        format!("{origin}/v1/opportunities?organization={}", utf8_percent_encode(slug, COMPONENT))
    }

    pub fn pattern(origin: &Origin, id: &str, page: &str) -> String {
        format!("{origin}/v1/r/{id}/{page}")
    }
}
