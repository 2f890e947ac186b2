//! `search_opportunities`.

use std::sync::Arc;

use itertools::Itertools;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;

use crate::config::Origin;
use crate::error::Failure;
use crate::hub::{Hub, Links};
use crate::mcp::NOTICE;
use crate::mcp::output::Answer;
use crate::search::{self, Query, Results, Row};
use crate::stdio::gate::{Call, Tool};
use crate::text::{counted, fence};

const DETAIL_HINT: &str = "For description and eligibility, call fetch_opportunity with an id.";

pub struct SearchTool {
    pub hub: Arc<Hub>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Output {
    notice: &'static str,
    detail_hint: &'static str,
    #[serde(flatten)]
    results: Results,
}

impl Tool for SearchTool {
    const NAME: &'static str = "search_opportunities";
    const TITLE: &'static str = "Search funding opportunities";
    const DESCRIPTION: &'static str = "Search Ethereum-ecosystem funding on the RFP Hub: grants, \
        hackathons, bounties, accelerators, VC funds and RFPs. Rows are short; fetch_opportunity \
        gives the rest. Read gaps for what was left out.";
    type Input = Query;
    type Output = Output;

    fn check(&self, query: &Query, now: Timestamp) -> Result<(), Failure> {
        search::check(query, now)
    }

    async fn run(&self, query: Query, call: &mut Call) -> Result<Answer<Output>, Failure> {
        let results = search::search(&self.hub, &query, call.now).await?;
        let text = render(&results, self.hub.origin());
        Ok(Answer {
            text,
            structured: Output { notice: NOTICE, detail_hint: DETAIL_HINT, results },
        })
    }
}

/// Our own words come first, since some clients cut long output.
fn render(results: &Results, origin: &Origin) -> String {
    let Results { total, page, total_pages, items, gaps, .. } = results;
    let mut lines = vec![NOTICE.to_owned()];
    lines.push(format!("{}, page {page} of {total_pages}.", counted(*total, "result")));
    lines.extend(gaps.iter().map(|gap| format!("Gap ({}): {}", gap.code, gap.message)));
    if items.is_empty() {
        lines.push(
            if *total == 0 {
                "Try other words or fewer filters."
            } else {
                "That page is past the end."
            }
            .into(),
        );
    } else {
        let [apply, source] = ["apply", "source"].map(|page| Links::pattern(origin, "<id>", page));
        lines.push(format!("Links: {apply} and {source}, unless a row lacks one. {DETAIL_HINT}"));
        lines.push(
            "Rows: id | title | type | status | operators | ecosystems | award | next deadline"
                .into(),
        );
        lines.push(fence::enclose("rows", &items.iter().map(render_row).join("\n")));
    }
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
        row.status.to_string(),
        operators + &more(row.organizations_omitted.unwrap_or(0)),
        row.ecosystems.iter().join(", ") + &more(row.ecosystems_omitted),
        row.award_summary.clone().unwrap_or_default(),
        row.next_deadline.iter().join(""),
    ];
    cells.extend(row.apply_url.is_none().then(|| "no apply link".to_owned()));
    cells.extend(row.source_url.is_none().then(|| "no source link".to_owned()));
    // A publisher's own bar must not forge a column.
    let cell = |text: &String| if text.is_empty() { "-".into() } else { text.replace('|', "¦") };
    cells.iter().map(cell).join(" | ")
}
