//! What is said beside the rows, in any format.

use itertools::Itertools;

use crate::cli::flag_names;
use crate::search::{Results, SourceKind};
use crate::text::counted;

pub fn extent(results: &Results) -> String {
    let Results { source, total, page, total_pages, items, .. } = results;
    let matches = counted(*total, "result");
    let more = if source.kind == SourceKind::Hub {
        "--page turns the page."
    } else {
        "--all shows every one."
    };
    match items.len() {
        _ if *total == 0 => format!("No results, from {source}. Try other words or fewer filters."),
        0 => format!("{matches}, from {source}. The last page is {total_pages}."),
        shown if shown == *total => format!("{matches}, from {source}."),
        shown => {
            format!("{shown} of {matches} (page {page} of {total_pages}), from {source}. {more}")
        }
    }
}

/// A pipe that got every row of current data is told nothing more.
pub fn extent_if_notable(results: &Results) -> Option<String> {
    let is_whole = results.total > 0 && results.items.len() == results.total;
    (!is_whole || results.source.kind == SourceKind::Snapshot).then(|| extent(results))
}

pub fn gaps(results: &Results) -> impl Iterator<Item = String> {
    results.gaps.iter().map(|gap| {
        let message = flag_names::in_message(&gap.message);
        if gap.values.is_empty() {
            message
        } else {
            format!("{}: {}", message.trim_end_matches('.'), gap.values.iter().join(", "))
        }
    })
}

pub fn facets(results: &Results) -> impl Iterator<Item = String> {
    let all = results.facets.iter().flat_map(|facets| facets.by_argument());
    all.filter(|(_, counts)| !counts.is_empty()).map(|(argument, counts)| {
        format!("{}: {}", flag_names::flag(argument), counts.iter().join(", "))
    })
}
