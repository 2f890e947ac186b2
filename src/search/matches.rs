//! A query against a catalog: rank, filter, order, and cut out a page.

use jiff::Timestamp;

use super::catalog::{Catalog, IndexError, Number};
use super::facets::Facets;
use super::filter::Filter;
use super::order::{Place, Sorter};
use super::query::{Dates, Query, Sort};
use super::{Gap, ranking};

pub struct Matches {
    places: Vec<Place>,
    /// By record number. Empty without `q`.
    scores: Vec<f32>,
    pub gaps: Vec<Gap>,
}

impl Matches {
    pub fn of(
        catalog: &Catalog,
        query: &Query,
        dates: Dates,
        now: Timestamp,
    ) -> Result<Self, IndexError> {
        Self::among(catalog, query, dates, now, |_| true)
    }

    /// Only among the records whose numbers `is_candidate` picks.
    pub fn among(
        catalog: &Catalog,
        query: &Query,
        dates: Dates,
        now: Timestamp,
        is_candidate: impl Fn(usize) -> bool,
    ) -> Result<Self, IndexError> {
        let now = now.as_millisecond();
        let relevance = query.q.as_deref().map(|text| ranking::rank(catalog, text)).transpose()?;
        let mut filter = Filter::new(catalog, query, dates, now)?;
        let sorter = Sorter::new(&catalog.facts, query, relevance.as_ref(), now);
        let mut places = Vec::new();
        for (number, facts) in catalog.facts.iter().enumerate() {
            if relevance.as_ref().is_none_or(|relevance| relevance.scores[number] > 0.0)
                && is_candidate(number)
                && filter.admits(number, facts)
            {
                places.push(sorter.place(number, facts, &filter));
            }
        }

        let numbers = places.iter().map(|place| place.number as usize);
        let shortfall = relevance.as_ref().map(|relevance| relevance.shortfall(catalog, numbers));
        let (mut gaps, scores, weak) = relevance
            .map(|relevance| (relevance.gaps, relevance.scores, relevance.weak))
            .unwrap_or_default();
        gaps.extend(shortfall.into_iter().flatten().chain(filter.take_gaps()));
        if places.is_empty() {
            let passing = weak
                .iter()
                .filter(|&&number| {
                    is_candidate(number) && filter.admits(number, &catalog.facts[number])
                })
                .count();
            gaps.extend(Gap::of_records(
                "weak_matches",
                passing,
                "within the filters matched the query too weakly to count; use fewer words.",
            ));
        }
        if query.sort == Some(Sort::Award) {
            let unranked = places.iter().filter(|place| place.lacks_value()).count();
            let message =
                "with no per-award figure in the currency compared placed last; see currency.";
            gaps.extend(Gap::of_records("award_unranked", unranked, message));
        }
        if query.q.is_some() && query.sort.is_none() && query.order.is_some() {
            gaps.push(Gap::new(
                "order_ignored",
                "With a query, the best match comes first; order needs a sort.",
            ));
        }
        gaps.extend(Gap::unreadable(catalog.summary.unreadable));
        Ok(Self { places, scores, gaps })
    }

    pub fn total(&self) -> usize {
        self.places.len()
    }

    /// Sorts only as far as the page reaches.
    pub fn page(&mut self, skipped: usize, limit: usize) -> Vec<Number> {
        let end = skipped.saturating_add(limit).min(self.places.len());
        if end < self.places.len() {
            self.places.select_nth_unstable_by(end, Place::compare);
        }
        self.places[..end].sort_unstable_by(Place::compare);
        self.places[..end].iter().skip(skipped).map(|place| place.number).collect()
    }

    pub fn numbers(&self) -> Vec<Number> {
        self.places.iter().map(|place| place.number).collect()
    }

    /// By record number: a match's relevance, which is 0 without `q`.
    pub fn scores(&self, catalog: &Catalog) -> Vec<Option<f32>> {
        let mut scores = vec![None; catalog.facts.len()];
        for number in self.places.iter().map(|place| place.number as usize) {
            scores[number] = Some(self.scores.get(number).copied().unwrap_or(0.0));
        }
        scores
    }

    pub fn facets(&mut self, catalog: &Catalog) -> Result<Facets, IndexError> {
        let facets = Facets::of(catalog, &self.numbers())?;
        if facets.omitted > 0 {
            let message =
                "Facets show only the commonest values; narrow the search to see the rest.";
            self.gaps.push(Gap { count: Some(facets.omitted), ..Gap::new("facets_cut", message) });
        }
        Ok(facets)
    }
}
