//! Counts of what the matches are filed under, to show what a filter could take.

use std::cmp::Reverse;

use schemars::JsonSchema;
use serde::Serialize;
use strum::VariantArray;

use super::catalog::{Catalog, IndexError, Label, Number};
use crate::standard::FundingType;
use crate::text::{Clean, limits};

const MOST_VALUES: usize = 12;

// Each is named after the argument that takes its values.
#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Facets {
    pub funding_type: Vec<Count>,
    pub ecosystem: Vec<Count>,
    pub category: Vec<Count>,
    pub organization: Vec<Count>,
    #[serde(skip)]
    pub omitted: usize,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Count {
    pub value: Clean,
    pub count: usize,
}

impl Facets {
    pub fn by_argument(&self) -> [(&'static str, &[Count]); 4] {
        [
            ("fundingType", &self.funding_type),
            ("ecosystem", &self.ecosystem),
            ("category", &self.category),
            ("organization", &self.organization),
        ]
    }

    pub fn of(catalog: &Catalog, matches: &[Number]) -> Result<Self, IndexError> {
        let mut is_match = vec![false; catalog.facts.len()];
        matches.iter().for_each(|&number| is_match[number as usize] = true);
        let among = |label: &Label| {
            label.records.iter().filter(|&&number| is_match[number as usize]).count()
        };
        let of_type = |wanted| {
            matches
                .iter()
                .filter(|&&n| catalog.facts[n as usize].funding_type == Some(wanted))
                .count()
        };
        let labels = catalog.labels()?;
        let mut omitted = 0;
        let mut commonest = |mut counts: Vec<(&str, usize)>, limit| {
            counts.retain(|&(_, count)| count > 0);
            counts.sort_by_key(|&(_, count)| Reverse(count));
            omitted += counts.len().saturating_sub(MOST_VALUES);
            counts
                .iter()
                .take(MOST_VALUES)
                .map(|&(value, count)| Count { value: Clean::new(value, limit), count })
                .collect()
        };
        Ok(Self {
            funding_type: commonest(
                FundingType::VARIANTS.iter().map(|kind| (kind.as_ref(), of_type(*kind))).collect(),
                limits::LABEL,
            ),
            ecosystem: commonest(
                labels.ecosystems.iter().map(|label| (label.name(), among(label))).collect(),
                limits::LABEL,
            ),
            category: commonest(
                labels.categories.iter().map(|label| (label.name(), among(label))).collect(),
                limits::LABEL,
            ),
            organization: commonest(
                labels.organizations.iter().map(|label| (&*label.key, among(label))).collect(),
                limits::NAME,
            ),
            omitted,
        })
    }
}

impl std::fmt::Display for Count {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(formatter, "{} ({})", self.value, self.count)
    }
}
