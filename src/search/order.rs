//! The order of results. Every tie is broken by id, so pages never overlap.

use std::cmp::Ordering;

use super::catalog::Facts;
use super::filter::Filter;
use super::query::{Order, Query, Sort};
use super::ranking::{Naming, Relevance};
use crate::standard::{Availability, Millis};

/// How much of its relevance a listing keeps, by default, once it cannot be applied to.
const OVER: f64 = 0.6;
/// Asked for by name, it loses only to an open listing of the same name.
const OVER_BUT_NAMED: f64 = 0.99;

/// A result's place: by group, then by value, then by id.
#[derive(Clone, Copy)]
pub struct Place {
    group: u8,
    value: f64,
    id_rank: u32,
    pub number: u32,
}

impl Place {
    pub fn compare(&self, other: &Self) -> Ordering {
        self.group
            .cmp(&other.group)
            .then(self.value.total_cmp(&other.value))
            .then(self.id_rank.cmp(&other.id_rank))
    }

    pub fn lacks_value(&self) -> bool {
        self.group > 0
    }
}

pub struct Sorter<'a> {
    query: &'a Query,
    relevance: Option<&'a Relevance>,
    now: Millis,
    /// If so, a closed listing that shares only part of its name is not the one that was meant.
    names_something_current: bool,
}

impl<'a> Sorter<'a> {
    pub fn new(
        all: &[Facts],
        query: &'a Query,
        relevance: Option<&'a Relevance>,
        now: Millis,
    ) -> Self {
        let mut named = relevance.iter().flat_map(|relevance| relevance.naming.iter().zip(all));
        let names_something_current = named.any(|(naming, facts)| {
            *naming != Naming::No && !facts.timing.availability(now).is_over()
        });
        Self { query, relevance, now, names_something_current }
    }

    pub fn place(&self, number: usize, facts: &Facts, filter: &Filter<'_>) -> Place {
        let date = |at: Option<Millis>| self.directed(at.map(|at| at as f64), Order::Asc);
        let (group, value) = match (self.query.sort, self.relevance) {
            (None | Some(Sort::Relevance), None) => self.by_urgency(facts),
            (None, Some(relevance)) => {
                let kept = match relevance.naming[number] {
                    _ if !facts.timing.availability(self.now).is_over() => 1.0,
                    Naming::Fully => OVER_BUT_NAMED,
                    Naming::Partly if !self.names_something_current => OVER_BUT_NAMED,
                    _ => OVER,
                };
                (0, -f64::from(relevance.scores[number]) * kept)
            }
            (Some(Sort::Relevance), Some(relevance)) => {
                self.directed(Some(relevance.scores[number].into()), Order::Desc)
            }
            (Some(Sort::Award), _) => self.directed(filter.comparable_award(facts), Order::Desc),
            (Some(Sort::ApplyBy), _) => date(facts.timing.apply_by(self.now)),
            (Some(Sort::NextDeadlineAt), _) => date(facts.timing.next_date(self.now)),
            (Some(Sort::OpensAt), _) => date(facts.timing.opens_at),
            (Some(Sort::PostedAt), _) => date(facts.posted_at),
            (Some(Sort::UpdatedAt), _) => date(facts.updated_at),
            (Some(Sort::CreatedAt), _) => date(facts.created_at),
        };
        Place { group, value, id_rank: facts.id_rank, number: number as u32 }
    }

    /// A missing value comes last in either direction.
    fn directed(&self, value: Option<f64>, usual: Order) -> (u8, f64) {
        match (value, self.query.order.unwrap_or(usual)) {
            (None, _) => (1, 0.0),
            (Some(value), Order::Asc) => (0, value),
            (Some(value), Order::Desc) => (0, -value),
        }
    }

    fn by_urgency(&self, facts: &Facts) -> (u8, f64) {
        let group = match facts.timing.availability(self.now) {
            Availability::Open => 0,
            Availability::Rolling | Availability::Undated => 1,
            Availability::Upcoming => 2,
            Availability::DeadlinePassed | Availability::Closed => 3,
        };
        let apply_by = facts.timing.apply_by(self.now).filter(|_| group == 0);
        (group, self.directed(apply_by.map(|at| at as f64), Order::Asc).1)
    }
}
