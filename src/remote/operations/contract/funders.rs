//! The predicates and sort keys that are about organizations themselves, not their listings.

use std::ops::RangeInclusive;

use super::Clause;
use super::plan::Applied;
use crate::search::organizations::{self, Ranked};
use crate::search::{Gap, Label, Order};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Count {
    Listings,
    OpenListings,
}

impl Count {
    fn named(metric: &str) -> Option<Self> {
        match metric {
            "listings" => Some(Self::Listings),
            "open_listings" => Some(Self::OpenListings),
            _ => None,
        }
    }

    fn of(self, funder: &Ranked<'_>) -> usize {
        match self {
            Self::Listings => funder.matching,
            Self::OpenListings => funder.matching_open,
        }
    }
}

#[derive(Clone, Copy)]
enum Key {
    Name,
    Count(Count),
}

#[derive(Default)]
pub struct FunderTerms {
    /// For each, a funder must be one of those named, or if `false` none of them.
    pub names: Vec<(Vec<String>, bool)>,
    counts: Vec<(Count, RangeInclusive<f64>)>,
    order: Vec<(Key, Order)>,
    is_by_relevance: bool,
}

impl FunderTerms {
    pub fn count(&mut self, metric: &str, clause: &Clause) -> Applied {
        let value = clause.value()?.as_f64().ok_or("value must be a number")?;
        let Some((count, range)) = Count::named(metric).zip(clause.operator()?.counts(value))
        else {
            return Ok(false);
        };
        let mut earlier = self.counts.iter().filter(|(other, _)| *other == count);
        if earlier.any(|(_, other)| other.start() > range.end() || range.start() > other.end()) {
            return Err("contradicts an earlier count".into());
        }
        self.counts.push((count, range));
        Ok(true)
    }

    /// Relevance is the whole order or no part of it, since it breaks its own ties.
    pub fn sort(&mut self, key: (&str, Option<&str>), direction: Option<Order>) -> bool {
        let key = match key {
            _ if self.is_by_relevance => None,
            ("relevance", None) => {
                self.is_by_relevance = self.order.is_empty() && direction != Some(Order::Asc);
                return self.is_by_relevance;
            }
            ("name", None) => Some((Key::Name, Order::Asc)),
            ("count", Some(metric)) => Count::named(metric).map(|of| (Key::Count(of), Order::Desc)),
            _ => None,
        };
        self.order.extend(key.map(|(key, usual)| (key, direction.unwrap_or(usual))));
        key.is_some()
    }

    /// For the names to leave out, since the others are also looked up among the listings.
    pub fn unknown_names(&self, known: &[Label]) -> impl Iterator<Item = Gap> {
        let unwanted =
            self.names.iter().filter(|(_, is_wanted)| !is_wanted).flat_map(|(names, _)| names);
        unwanted
            .filter(|name| organizations::called(name, known).is_empty())
            .map(|name| organizations::unknown(name, known))
    }

    pub fn arrange(&self, ranked: &mut Vec<Ranked<'_>>, known: &[Label]) {
        for (names, is_wanted) in &self.names {
            let named: Vec<_> =
                names.iter().flat_map(|name| organizations::called(name, known)).collect();
            ranked.retain(|funder| {
                named.iter().any(|label| label.key == funder.label.key) == *is_wanted
            });
        }
        for (count, range) in &self.counts {
            ranked.retain(|funder| range.contains(&(count.of(funder) as f64)));
        }
        for &(key, order) in self.order.iter().rev() {
            let name = |funder: &Ranked<'_>| funder.label.name().to_lowercase();
            ranked.sort_by(|left, right| {
                let ascending = match key {
                    Key::Name => name(left).cmp(&name(right)),
                    Key::Count(count) => count.of(left).cmp(&count.of(right)),
                };
                if order == Order::Asc { ascending } else { ascending.reverse() }
            });
        }
    }
}
