//! What the Hub accepts but a publisher probably did not mean. Warnings name places, not values.

use itertools::Itertools;
use jiff::Timestamp;
use serde_json::Value;

use crate::standard::{at, matching};

const TIER: &str = "/fundingDetails/rewardTiers/*";
const MOST_NEW_ORGANIZATIONS: usize = 10;

const CONVENTIONS: [(&str, &str, &[&str]); 4] = [
    (
        "unregistered_deadline_label",
        "/deadlines/*/label",
        &[
            "application",
            "community feedback",
            "event end",
            "event start",
            "registration",
            "submission",
        ],
    ),
    (
        "unregistered_program_model",
        "/fundingDetails/programModel",
        &["grant", "incentives", "infra", "program"],
    ),
    (
        "unregistered_severity",
        "/fundingDetails/rewardTiers/*/severity",
        &["critical", "high", "medium", "low", "informational"],
    ),
    (
        "unregistered_asset_type",
        "/fundingDetails/rewardTiers/*/assetType",
        &["smart_contract", "blockchain_dlt", "websites_and_applications"],
    ),
];

const AMOUNTS: [(&str, &[&str]); 6] = [
    ("/fundingInfo", &["budget", "allocated", "minAward", "maxAward"]),
    ("/fundingDetails", &["reward", "funding"]),
    ("/fundingDetails/rewardTiers/*/payout", &["amount", "min", "max", "floor", "cap"]),
    ("/fundingDetails/prizes/*", &["amount"]),
    ("/fundingDetails/checkSize", &["min", "max"]),
    ("/milestones/*", &["amount"]),
];

/// Each as `code: message`.
pub fn warnings(document: &Value, now: Timestamp) -> Vec<String> {
    let payout = format!("{TIER}/payout");
    let unconventional = CONVENTIONS.map(|(code, pattern, known)| {
        let paths =
            paths(document, pattern, |value| value.as_str().is_some_and(|v| !known.contains(&v)));
        warning(code, paths, &format!("the conventional values are {}", known.join(", ")))
    });
    let others = [
        warning("amount_without_currency", undenominated(document), "set fundingInfo.currency"),
        warning(
            "payout_bounds_inverted",
            inverted(document, &payout, "min", "max"),
            "min is above max",
        ),
        warning(
            "payout_bounds_inverted",
            inverted(document, &payout, "floor", "cap"),
            "floor is above cap",
        ),
        warning(
            "award_bounds_inverted",
            inverted(document, "/fundingInfo", "minAward", "maxAward"),
            "minAward is above maxAward",
        ),
        warning(
            "deadline_passed",
            past_deadlines(document, now),
            "the date is past, but the status is open",
        ),
        warning(
            "hub_may_refuse",
            fragile_places(document),
            "the Hub can fail on a label of several kilobytes, or a member named __proto__ or prototype",
        ),
        many_organizations(document),
    ];
    unconventional.into_iter().chain(others).flatten().collect()
}

fn warning(code: &str, paths: Vec<String>, advice: &str) -> Option<String> {
    const MOST_NAMED: usize = 3;

    let named = paths.iter().take(MOST_NAMED).join(", ");
    match paths.len() {
        0 => None,
        1..=MOST_NAMED => Some(format!("{code}: {named}: {advice}")),
        count => Some(format!("{code}: {named} and {} more: {advice}", count - MOST_NAMED)),
    }
}

fn paths(document: &Value, pattern: &str, test: impl Fn(&Value) -> bool) -> Vec<String> {
    at(document, pattern)
        .into_iter()
        .filter(|(_, value)| test(value))
        .map(|(path, _)| path)
        .collect()
}

fn undenominated(document: &Value) -> Vec<String> {
    if document["fundingInfo"]["currency"].as_str().is_some_and(|code| !code.is_empty()) {
        return Vec::new();
    }
    AMOUNTS
        .iter()
        .flat_map(|(holder, names)| names.iter().map(move |name| format!("{holder}/{name}")))
        .flat_map(|pattern| paths(document, &pattern, Value::is_number))
        .collect()
}

fn inverted(document: &Value, pattern: &str, low: &str, high: &str) -> Vec<String> {
    paths(document, pattern, |range| {
        range[low].as_f64().zip(range[high].as_f64()).is_some_and(|(l, h)| l > h)
    })
}

/// The day on which an event or a round began says nothing about being late.
fn past_deadlines(document: &Value, now: Timestamp) -> Vec<String> {
    let is_past = |deadline: &Value| {
        let date = deadline["date"].as_str().and_then(|date| date.parse::<Timestamp>().ok());
        let is_start = deadline["label"].as_str().is_some_and(|label| label.ends_with("start"));
        deadline["deadlineType"] == "fixed" && !is_start && date.is_some_and(|at| at <= now)
    };
    paths(document, "/deadlines/*", |deadline| document["status"] == "open" && is_past(deadline))
}

/// Limits of the Hub's parser and database, which its API does not promise either way.
fn fragile_places(document: &Value) -> Vec<String> {
    const LONGEST_INDEXED_BYTES: usize = 2000;
    const INDEXED: [&str; 4] = [
        "/ecosystems/*",
        "/categories/*",
        "/operatingOrganizations/*/slug",
        "/sponsoringOrganizations/*/slug",
    ];

    let is_long =
        |value: &Value| value.as_str().is_some_and(|text| text.len() > LONGEST_INDEXED_BYTES);
    let poisons =
        !matching(&document["@context"], &|name| name == "__proto__" || name == "prototype")
            .is_empty();
    let long = INDEXED.iter().flat_map(|pattern| paths(document, pattern, is_long));
    long.chain(poisons.then(|| "/@context".to_owned())).collect()
}

/// Only the Hub knows which slugs are new to it, so this cannot be a refusal.
fn many_organizations(document: &Value) -> Option<String> {
    let slugs = ["/operatingOrganizations/*/slug", "/sponsoringOrganizations/*/slug"];
    let count = slugs
        .iter()
        .flat_map(|p| at(document, p))
        .filter_map(|(_, slug)| slug.as_str())
        .unique()
        .count();
    (count > MOST_NEW_ORGANIZATIONS).then(|| {
        format!(
            "many_organizations: {count} are named, and the Hub may refuse a listing that names \
             more than {MOST_NEW_ORGANIZATIONS} it does not know"
        )
    })
}
