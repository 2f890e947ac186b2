//! The Standard's rules across members, as schema fragments. Each `$comment` is the explanation
//! that an error gives.

use schemars::SchemaGenerator;
use serde_json::{Map, Value, json};
use strum::VariantArray;

use super::FundingType;
use super::document::details;

pub fn fixed_deadline_has_date() -> Value {
    rule("a fixed deadline has a date", is("deadlineType", "fixed"), members(&["date"], &[]))
}

pub fn security_bounty_has_tiers() -> Value {
    let why = "a security bounty pays by rewardTiers, not by one reward";
    rule(why, is("bountyKind", "security"), members(&["rewardTiers"], &["reward"]))
}

pub fn task_bounty_pays_one_way() -> Value {
    let one_way = json!({
        "if": has("rewardTiers"),
        "then": members(&[], &["reward"]),
        "else": members(&["reward"], &[]),
    });
    rule("a task bounty has either reward or rewardTiers", is("bountyKind", "task"), one_way)
}

pub fn tier_says_what_it_pays_for() -> Value {
    let unnamed = json!({ "not": { "anyOf": (["assetType", "label"].map(has)) } });
    rule("a tier has a severity, an assetType or a label", unnamed, has("severity"))
}

pub fn payout_fits_its_model() -> Vec<Value> {
    const FIGURES: [&str; 7] = ["amount", "min", "max", "percent", "basis", "floor", "cap"];
    let fits = |model: &str, needed: &[&str], optional: &[&str], takes: &str| {
        let others: Vec<&str> = FIGURES
            .into_iter()
            .filter(|name| !needed.contains(name) && !optional.contains(name))
            .collect();
        rule(
            &format!("the {model} model takes {takes}"),
            is("model", model),
            members(needed, &others),
        )
    };
    vec![
        fits("fixed", &["amount"], &[], "amount alone"),
        fits("range", &["min", "max"], &[], "min and max"),
        fits("up_to", &["max"], &[], "max alone"),
        fits(
            "percentage",
            &["percent", "basis"],
            &["floor", "cap"],
            "percent and basis, and may have floor and cap",
        ),
        fits("discretionary", &[], &[], "no figure"),
    ]
}

pub fn details_repeat_the_type() -> Vec<Value> {
    let repeats = |kind: &FundingType| {
        let both_chosen =
            json!({ "allOf": [is("fundingType", kind.as_ref()), details_have_a_type()] });
        let same = in_details(is("fundingType", kind.as_ref()));
        rule("fundingDetails repeats the document's fundingType", both_chosen, same)
    };
    FundingType::VARIANTS.iter().map(repeats).collect()
}

/// Holds the details to the one shape that they name, or else to the one that the document names.
/// A `oneOf` would report the failures of all six.
pub fn details_by_type(generator: &mut SchemaGenerator) -> Vec<Value> {
    let shape = |kind: &FundingType| {
        let named = is("fundingType", kind.as_ref());
        let chosen = json!({ "if": details_have_a_type(), "then": in_details(named.clone()), "else": named });
        let shape = details::schema_of(*kind, generator);
        json!({ "if": chosen, "then": { "properties": { "fundingDetails": shape } } })
    };
    FundingType::VARIANTS.iter().map(shape).collect()
}

fn details_have_a_type() -> Value {
    let any_type = json!({ "enum": FundingType::VARIANTS });
    in_details(
        json!({ "type": "object", "required": ["fundingType"], "properties": { "fundingType": any_type } }),
    )
}

fn in_details(schema: Value) -> Value {
    json!({ "required": ["fundingDetails"], "properties": { "fundingDetails": schema } })
}

fn rule(explanation: &str, condition: Value, consequence: Value) -> Value {
    json!({ "$comment": explanation, "if": condition, "then": consequence })
}

fn is(name: &str, value: &str) -> Value {
    json!({ "type": "object", "required": [name], "properties": { name: { "const": value } } })
}

fn has(name: &str) -> Value {
    json!({ "required": [name] })
}

/// `needed` members are there and not null; `forbidden` ones are not there at all.
fn members(needed: &[&str], forbidden: &[&str]) -> Value {
    let not_null =
        needed.iter().map(|name| (name.to_string(), json!({ "not": { "type": "null" } })));
    let absent = forbidden.iter().map(|name| (name.to_string(), json!(false)));
    json!({ "required": needed, "properties": not_null.chain(absent).collect::<Map<_, _>>() })
}
