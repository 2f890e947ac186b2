//! A search row: short bounded names and derived facts, and none of the publisher's prose.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use crate::config::Origin;
use crate::hub::Links;
use crate::standard::{Availability, Award, Listing, Millis, Organization};
use crate::text::{Clean, limits};

const MOST_VALUES: usize = 8;

#[derive(Debug, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Row {
    pub id: Clean,
    pub namespace: Clean,
    pub title: Clean,
    pub funding_type: Clean,
    pub status: Clean,
    pub availability: Availability,
    pub apply_by: Option<Clean>,
    pub organizations: Vec<Operator>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub organizations_omitted: Option<usize>,
    pub ecosystems: Vec<Clean>,
    pub ecosystems_omitted: usize,
    pub award_summary: Option<String>,
    // Only beside a per-award figure: by itself, the pool is the summary.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pool_summary: Option<String>,
    pub next_deadline: Option<Clean>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub apply_url: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub source_url: Option<String>,
    // The figures behind the summaries, for a door that lays them out itself.
    #[serde(skip)]
    pub award: Award,
}

#[derive(Debug, Serialize, JsonSchema)]
pub struct Operator {
    pub name: Clean,
    pub slug: Clean,
}

impl Row {
    pub fn of(listing: &Listing, origin: &Origin, now: Timestamp) -> Self {
        let namespace = listing.id.unchecked().split_once(':').map_or("", |(before, _)| before);
        let links = Links::of(listing, origin);
        let ecosystems = listing.ecosystems.iter().take(MOST_VALUES);
        let omitted = |count: usize| count.saturating_sub(MOST_VALUES);
        let now = now.as_millisecond();
        let written = |at: Option<Millis>| Some(listing.as_written(at?)?.clean(limits::LABEL));
        Self {
            id: listing.id.clean(limits::ID),
            namespace: Clean::new(namespace, limits::ID),
            title: listing.title.clean(limits::TITLE),
            funding_type: listing.funding_type.clean(limits::LABEL),
            status: listing.status.clean(limits::LABEL),
            organizations: listing.operators.iter().take(MOST_VALUES).map(Operator::of).collect(),
            organizations_omitted: Some(omitted(listing.operators.len())).filter(|&n| n > 0),
            ecosystems: ecosystems.map(|name| name.clean(limits::LABEL)).collect(),
            ecosystems_omitted: omitted(listing.ecosystems.len()),
            award_summary: listing.award.summary(),
            pool_summary: listing.award.per_award().and(listing.award.pool()),
            availability: listing.timing.availability(now),
            apply_by: written(listing.timing.apply_by(now)),
            next_deadline: written(listing.timing.next_date(now)),
            apply_url: links.apply,
            source_url: links.source,
            award: listing.award.clone(),
        }
    }

    pub fn apply_by_instant(&self) -> Option<Timestamp> {
        self.apply_by.as_ref()?.as_str().parse().ok()
    }
}

impl Operator {
    fn of(organization: &Organization) -> Self {
        Self {
            name: organization.name.clean(limits::NAME),
            slug: organization.slug.clean(limits::NAME),
        }
    }
}
