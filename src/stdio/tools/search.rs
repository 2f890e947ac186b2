//! `search_opportunities`.

use std::sync::Arc;

use itertools::Itertools;
use jiff::Timestamp;

use crate::config::Origin;
use crate::error::Failure;
use crate::hub::Links;
use crate::mcp::NOTICE;
use crate::mcp::output::Answer;
use crate::mcp::results::{DETAIL_HINT, Searched};
use crate::search::{Query, Results, Row, Searcher, Wait};
use crate::stdio::gate::{Call, Tool};
use crate::text::{counted, fence};

pub struct SearchTool {
    pub searcher: Arc<Searcher>,
}

impl Tool for SearchTool {
    const NAME: &'static str = "search_opportunities";
    const TITLE: &'static str = "Search funding opportunities";
    const DESCRIPTION: &'static str = "Search Ethereum-ecosystem funding on the RFP Hub: grants, \
        hackathons, bounties, accelerators, VC funds and RFPs. Rows are short; fetch_opportunity \
        gives the rest. Read gaps for what was left out.";
    type Input = Query;
    type Output = Searched;

    fn check(&self, query: &Query, now: Timestamp) -> Result<(), Failure> {
        query.dates(now).map(drop)
    }

    async fn run(&self, query: Query, call: &mut Call) -> Result<Answer<Searched>, Failure> {
        let report = |seconds| call.progress.report(seconds, "Downloading the catalog");
        let results = self.searcher.search(&query, call.now, &Wait::for_a_call(&report)).await?;
        let text = render(&results, self.searcher.origin());
        Ok(Answer { text, structured: results.into() })
    }
}

/// Our own words come first, since some clients cut long output.
fn render(results: &Results, origin: &Origin) -> String {
    let Results { source, total, page, total_pages, items, gaps, facets, .. } = results;
    let mut lines = vec![NOTICE.to_owned()];
    lines.push(format!(
        "{}, page {page} of {total_pages}, from {source}.",
        counted(*total, "result")
    ));
    lines.extend(gaps.iter().map(|gap| format!("Gap {}: {}", gap.code, gap.message)));
    if !items.is_empty() {
        let [apply, source] = ["apply", "source"].map(|page| Links::pattern(origin, "<id>", page));
        lines.push(format!("Links: {apply} and {source}, unless a row lacks one. {DETAIL_HINT}"));
        lines
            .push("Rows: id | title | type | availability | operators | ecosystems | award".into());
    } else if *total == 0 {
        lines.push("Try other words or fewer filters.".into());
    } else {
        lines.push("That page is past the end.".into());
    }

    let named = gaps.iter().filter(|gap| !gap.values.is_empty());
    let named = named.map(|gap| format!("{}: {}", gap.code, gap.values.iter().join(", ")));
    let counts = facets
        .iter()
        .flat_map(|facets| facets.by_argument())
        .map(|(argument, counts)| format!("{argument}: {}", counts.iter().join(", ")));
    let foreign = named.chain(counts).chain(items.iter().map(render_row)).join("\n");
    lines.extend((!foreign.is_empty()).then(|| fence::enclose("results", &foreign)));
    lines.join("\n")
}

fn render_row(row: &Row) -> String {
    let more =
        |omitted: usize| if omitted > 0 { format!(" +{omitted} more") } else { String::new() };
    let operators = row.organizations.iter().map(|o| format!("{} ({})", o.name, o.slug)).join(", ");
    let mut cells = vec![
        row.id.to_string(),
        row.title.to_string(),
        row.funding_type.to_string(),
        render_timing(row),
        operators + &more(row.organizations_omitted.unwrap_or(0)),
        row.ecosystems.iter().join(", ") + &more(row.ecosystems_omitted),
        row.award_summary.iter().chain(&row.pool_summary).join("; "),
    ];
    cells.extend(row.apply_url.is_none().then(|| "no apply link".to_owned()));
    cells.extend(row.source_url.is_none().then(|| "no source link".to_owned()));
    // A publisher's own bar must not forge a column.
    let cell = |text: &String| if text.is_empty() { "-".into() } else { text.replace('|', "¦") };
    cells.iter().map(cell).join(" | ")
}

/// Repeats nothing: the stated status and the next date show only where they add something.
fn render_timing(row: &Row) -> String {
    let availability = row.availability.as_ref();
    let stated = Some(&row.status).filter(|status| status.as_str() != availability);
    let next = row.next_deadline.as_ref().filter(|_| row.next_deadline != row.apply_by);
    [
        Some(availability.to_owned()),
        stated.map(|status| format!("status {status}")),
        row.apply_by.as_ref().map(|at| format!("apply by {at}")),
        next.map(|at| format!("next date {at}")),
    ]
    .into_iter()
    .flatten()
    .join(", ")
}
