//! Searching by way of the Hub's list endpoint.

use jiff::Timestamp;

use super::{Gap, Query, Results, Row};
use crate::error::Failure;
use crate::hub::{Hub, ListQuery};

pub fn check(query: &Query, now: Timestamp) -> Result<(), Failure> {
    request(query, now).map(drop)
}

fn request(query: &Query, now: Timestamp) -> Result<ListQuery, Failure> {
    let dates = query.dates(now)?;
    ListQuery::default()
        .text("q", query.q.as_ref())
        .any_of("fundingType", &query.funding_type)
        .any_of("status", &query.status)
        .any_of("ecosystem", &query.ecosystem)
        .any_of("category", &query.category)
        .text("organization", query.organization.as_ref())
        .text("minAward", query.min_award)
        .text("maxAward", query.max_award)
        .instant("deadlineAfter", dates.deadline_after)
        .instant("deadlineBefore", dates.deadline_before)
        .text("sort", query.sort)
        .text("order", query.order)
        .text("page", query.page)
        .text("limit", Some(query.limit()))
        .checked()
}

pub async fn search(hub: &Hub, query: &Query, now: Timestamp) -> Result<Results, Failure> {
    let page = hub.list(request(query, now)?).await?;
    let listings = page.listings.iter().take(query.limit());
    Ok(Results {
        total: page.total,
        page: query.page(),
        limit: query.limit(),
        total_pages: page.total_pages,
        items: listings.map(|listing| Row::of(listing, hub.origin(), now)).collect(),
        gaps: Gap::unreadable(page.unreadable).into_iter().collect(),
    })
}
