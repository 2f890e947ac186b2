//! The part of the Standard that is worth its tokens in `tools/list`. Errors teach the rest.

use itertools::Itertools;
use serde_json::{Value, json};

use crate::mcp::schema::{self, Object};
use crate::standard;

const TAUGHT: [&str; 17] = [
    "specVersion",
    "id",
    "fundingType",
    "title",
    "description",
    "summary",
    "status",
    "operatingOrganizations",
    "source",
    "ecosystems",
    "categories",
    "eligibility",
    "applicationUrl",
    "website",
    "fundingInfo",
    "deadlines",
    "fundingDetails",
];
const KEYWORDS: [&str; 7] =
    ["type", "description", "enum", "properties", "items", "required", "pattern"];
const DETAILS: &str = "Repeats fundingType. A bounty needs bountyKind: task with reward (a number), or \
    security with rewardTiers: [{severity, payout: {model: \"up_to\", max}}]. A hackathon may have \
    location, online and prizes: [{track, amount}].";

pub fn document() -> Value {
    let mut outline = Value::Object(schema::portable_input(standard::shape()));
    simplify(&mut outline);
    let untaught = keep_members(&mut outline, &TAUGHT);
    let others = untaught.iter().filter(|name| !name.starts_with(['$', '@'])).join(", ");
    outline["description"] =
        json!(format!("An RFP Hub Standard listing, with https links. Also allowed: {others}."));
    let members = &mut outline["properties"];
    keep_members(&mut members["operatingOrganizations"]["items"], &["name", "slug"]);
    keep_members(&mut members["source"], &["publisher"]);
    members["fundingDetails"]["description"] = json!(DETAILS);
    outline
}

/// Returns the names of the members that it removed.
fn keep_members(object: &mut Value, kept: &[&str]) -> Vec<String> {
    let Some(members) = object["properties"].as_object_mut() else { return Vec::new() };
    let (stay, go): (Object, Object) =
        std::mem::take(members).into_iter().partition(|(name, _)| kept.contains(&name.as_str()));
    *members = stay;
    go.into_iter().map(|(name, _)| name).collect()
}

/// Also leaves each object open, since it no longer lists every member.
fn simplify(schema: &mut Value) {
    let Some(keywords) = schema.as_object_mut() else { return };
    keywords.retain(|keyword, _| KEYWORDS.contains(&keyword.as_str()));
    keywords.get_mut("items").into_iter().for_each(simplify);
    let members = keywords.get_mut("properties").and_then(Value::as_object_mut);
    members.into_iter().flat_map(Object::values_mut).for_each(simplify);
}
