//! The fallback: searching by way of the Hub's list endpoint, as 0.1 did.

use jiff::Timestamp;

use super::query::{LARGEST_PAGE, Sort};
use super::{Gap, Query, Results, Row, Source, SourceKind};
use crate::error::{Code, Failure};
use crate::hub::{Hub, ListQuery};

/// `why` is what kept the catalog away.
pub async fn search(
    hub: &Hub,
    query: &Query,
    now: Timestamp,
    why: &Failure,
) -> Result<Results, Failure> {
    let unsupported = catalog_only_arguments(query);
    if !unsupported.is_empty() {
        return Err(why.clone().restated(
            Code::ExecFailed,
            format!(
                "Only the catalog knows {}: drop that, or try again later. {}",
                unsupported.join(", "),
                unavailable(why)
            ),
        ));
    }
    let page = hub.list(request(query, now)?).await?;
    let differences = "This is the Hub's own list: the query is one literal substring, unranked; closed records are \
        mixed in; award filters ignore currency and take a pool for an award; deadline filters use any next date \
        and drop rolling records; organization must be a slug; category may need its exact letter case.";
    let degraded = Gap::new("catalog_unavailable", format!("{} {differences}", unavailable(why)));
    let listings = page.listings.iter().take(query.limit());
    Ok(Results {
        source: Source::new(SourceKind::Hub, Some(now), now),
        total: page.total,
        page: query.page(),
        limit: query.limit(),
        total_pages: page.total_pages,
        gaps: [degraded].into_iter().chain(Gap::unreadable(page.unreadable)).collect(),
        items: listings.map(|listing| Row::of(listing, hub.origin(), now)).collect(),
        facets: None,
    })
}

fn unavailable(why: &Failure) -> String {
    format!("The catalog is unavailable. {}", why.message)
}

fn catalog_only_arguments(query: &Query) -> Vec<&'static str> {
    [
        ("availability", !query.availability.is_empty()),
        ("currency", query.currency.is_some()),
        ("minBudget", query.min_budget.is_some()),
        ("online", query.online.is_some()),
        ("postedAfter", query.posted_after.is_some()),
        ("facets", query.facets),
        ("limit above 25", query.limit() > LARGEST_PAGE),
        ("sort \"relevance\"", query.sort == Some(Sort::Relevance)),
        ("sort \"applyBy\"", query.sort == Some(Sort::ApplyBy)),
        ("sort \"award\"", query.sort == Some(Sort::Award)),
    ]
    .into_iter()
    .filter_map(|(name, is_given)| is_given.then_some(name))
    .collect()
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
