//! What can be asked. The doc comments are the descriptions that a model reads.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;

use super::moment::Moment;
use crate::error::{Failure, Problem};
use crate::standard::{Availability, FundingType, Status};

pub const DEFAULT_LIMIT: usize = 10;
pub const LARGEST_PAGE: usize = 25;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Query {
    /// Keywords, a name or a whole question. A "quoted phrase" is exact.
    #[schemars(length(max = 200))]
    pub q: Option<String>,
    pub funding_type: Vec<FundingType>,
    /// Worked out today. open, rolling and undated can be applied to now.
    pub availability: Vec<Availability>,
    /// As the publisher last stated it; prefer availability.
    pub status: Vec<Status>,
    /// Any of these, such as Arbitrum.
    #[schemars(length(max = 50), inner(length(min = 1, max = 100)))]
    pub ecosystem: Vec<String>,
    /// Any of these. Tags are sparse; keywords find more.
    #[schemars(length(max = 50), inner(length(min = 1, max = 100)))]
    pub category: Vec<String>,
    /// Slug or name of an operator or sponsor.
    #[schemars(length(max = 200))]
    pub organization: Option<String>,
    /// One award can reach this much.
    pub min_award: Option<f64>,
    /// One award can be this small.
    pub max_award: Option<f64>,
    /// The whole pool is at least this.
    pub min_budget: Option<f64>,
    /// Of the amounts; default USD, with dollar stablecoins. Alone, it filters.
    #[schemars(length(max = 16))]
    pub currency: Option<String>,
    /// Bounds applyBy, inclusive: 2027-03-01, an RFC 3339 instant, or days from now (30d).
    pub deadline_after: Option<String>,
    /// Like deadlineAfter.
    pub deadline_before: Option<String>,
    /// A date, or days ago (7d).
    pub posted_after: Option<String>,
    /// For hackathons and accelerators.
    pub online: Option<bool>,
    /// Default: best match, or with no keywords nearest applyBy, favouring what is still open.
    pub sort: Option<Sort>,
    /// Default: desc for relevance and award, asc for dates.
    pub order: Option<Order>,
    /// Adds counts by type, ecosystem, category and funder.
    pub facets: bool,
    #[schemars(range(min = 1, max = 1_000_000))]
    pub page: Option<usize>,
    /// Default 10.
    #[schemars(range(min = 1, max = LARGEST_PAGE))]
    pub limit: Option<usize>,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema, strum::Display, strum::VariantNames,
)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase")]
pub enum Sort {
    Relevance,
    Award,
    ApplyBy,
    NextDeadlineAt,
    OpensAt,
    PostedAt,
    UpdatedAt,
    CreatedAt,
}

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema, strum::Display, strum::VariantNames,
)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Order {
    Asc,
    Desc,
}

/// The query's dates as inclusive instants.
#[derive(Debug, Clone, Copy, Default)]
pub struct Dates {
    pub posted_after: Option<Timestamp>,
    pub deadline_after: Option<Timestamp>,
    pub deadline_before: Option<Timestamp>,
}

impl Query {
    pub fn page(&self) -> usize {
        self.page.unwrap_or(1)
    }

    pub fn limit(&self) -> usize {
        self.limit.unwrap_or(DEFAULT_LIMIT)
    }

    pub fn dates(&self, now: Timestamp) -> Result<Dates, Failure> {
        let mut problems = Vec::new();
        let mut read =
            |path,
             text: &Option<String>,
             parse: fn(&str, Timestamp) -> Result<Moment, &'static str>| {
                let moment = parse(text.as_deref()?, now);
                moment.map_err(|why| problems.push(Problem::at(path, why))).ok()
            };
        let dates = Dates {
            posted_after: read("/postedAfter", &self.posted_after, Moment::parse_past)
                .map(|at| at.first),
            deadline_after: read("/deadlineAfter", &self.deadline_after, Moment::parse)
                .map(|at| at.first),
            deadline_before: read("/deadlineBefore", &self.deadline_before, Moment::parse)
                .map(|at| at.last),
        };
        if problems.is_empty() { Ok(dates) } else { Err(Failure::invalid_arguments(problems)) }
    }
}
