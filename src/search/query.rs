//! What can be asked. The doc comments are the descriptions that a model reads.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;

use super::moment::Moment;
use crate::error::{Failure, Problem};
use crate::standard::{FundingType, Status};

const DEFAULT_LIMIT: usize = 10;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct Query {
    /// One literal substring of the title, summary or description.
    #[schemars(length(max = 200))]
    pub q: Option<String>,
    pub funding_type: Vec<FundingType>,
    pub status: Vec<Status>,
    /// Any of these, such as Arbitrum.
    #[schemars(length(max = 50), inner(length(min = 1, max = 100)))]
    pub ecosystem: Vec<String>,
    /// Any of these, such as DeFi.
    #[schemars(length(max = 50), inner(length(min = 1, max = 100)))]
    pub category: Vec<String>,
    /// Slug of an operator or sponsor.
    #[schemars(length(max = 200))]
    pub organization: Option<String>,
    /// Compares bare numbers in any currency, and a pool stands in for an award.
    pub min_award: Option<f64>,
    pub max_award: Option<f64>,
    /// Inclusive: 2027-03-01, an RFC 3339 instant, or days from now (30d).
    pub deadline_after: Option<String>,
    /// Inclusive, like deadlineAfter.
    pub deadline_before: Option<String>,
    pub sort: Option<Sort>,
    pub order: Option<Order>,
    #[schemars(range(min = 1, max = 1_000_000))]
    pub page: Option<usize>,
    /// Default 10.
    #[schemars(range(min = 1, max = 25))]
    pub limit: Option<usize>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "camelCase")]
#[strum(serialize_all = "camelCase")]
#[expect(clippy::enum_variant_names, reason = "these are the names of the Hub's fields")]
pub enum Sort {
    NextDeadlineAt,
    OpensAt,
    PostedAt,
    UpdatedAt,
    CreatedAt,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub enum Order {
    Asc,
    Desc,
}

/// The query's dates as inclusive instants.
#[derive(Debug, Clone, Copy)]
pub struct Dates {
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
        let mut read = |path, text: &Option<String>| {
            let moment = Moment::parse(text.as_deref()?, now);
            moment.map_err(|why| problems.push(Problem::at(path, why))).ok()
        };
        let dates = Dates {
            deadline_after: read("/deadlineAfter", &self.deadline_after).map(|at| at.first),
            deadline_before: read("/deadlineBefore", &self.deadline_before).map(|at| at.last),
        };
        if problems.is_empty() { Ok(dates) } else { Err(Failure::invalid_arguments(problems)) }
    }
}
