//! Public listings that a new document probably repeats.

use itertools::Itertools;
use jiff::Timestamp;

use super::catalog::{Catalog, IndexError};
use super::language::words;
use super::matches::Matches;
use super::query::{Dates, Query, Sort};
use crate::standard::Listing;

const CANDIDATES: usize = 25;
const MOST_NAMED: usize = 5;
const SAME_TITLE: f64 = 0.85;
/// Enough when the operator or the application link is the same too.
const SIMILAR_TITLE: f64 = 0.6;

pub fn likely(
    catalog: &Catalog,
    new: &Listing,
    now: Timestamp,
) -> Result<Vec<Listing>, IndexError> {
    let title = |listing: &Listing| words(listing.title.unchecked()).join(" ");
    let operators =
        new.operators.iter().take(3).flat_map(|operator| words(operator.name.unchecked()));
    let text: Vec<String> =
        words(new.title.unchecked()).into_iter().chain(operators).take(40).collect();
    let query = Query { q: Some(text.join(" ")), sort: Some(Sort::Relevance), ..Query::default() };
    let mut likely = Vec::new();
    let by_link =
        new.apply_link.as_ref().map(|link| catalog.applying_at(link.unchecked())).transpose()?;
    let by_title = Matches::of(catalog, &query, Dates::default(), now)?.page(0, CANDIDATES);
    for number in by_link.into_iter().flatten().take(CANDIDATES).chain(by_title).unique() {
        let old = catalog.listing(number)?;
        let likeness = strsim::sorensen_dice(&title(new), &title(old));
        let same_operator = new
            .operators
            .iter()
            .any(|ours| old.operators.iter().any(|theirs| ours.slug == theirs.slug));
        let same_link = new.apply_link.is_some() && new.apply_link == old.apply_link;
        if likeness >= SAME_TITLE || same_link || (same_operator && likeness >= SIMILAR_TITLE) {
            likely.push(old.clone());
        }
    }
    likely.truncate(MOST_NAMED);
    Ok(likely)
}
