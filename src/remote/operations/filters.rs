//! Each operation's own filter keys, and the conditions that contradict one another.

use std::sync::LazyLock;

use itertools::Itertools;
use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::accounts::Operation;
use crate::error::Failure;
use crate::mcp::arguments::Decoder;
use crate::mcp::schema::{self, Object};
use crate::search::organizations::Identifier;
use crate::search::{Dates, EventKind, Moment, Query};

const FUNDER_KEYS: [&str; 4] = ["fundingType", "ecosystem", "category", "availability"];
const EVENT_KEYS: [&str; 5] = ["fundingType", "ecosystem", "category", "organization", "online"];

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Resolve {
    identifier_type: Identifier,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Window {
    /// Inclusive, like deadlineAfter. Default: now.
    from: Option<String>,
    /// Inclusive. Default: no end.
    to: Option<String>,
    pub kind: Vec<EventKind>,
}

fn query_keys(keep: impl Fn(&str) -> bool) -> Object {
    let mut schema = schema::input::<Query>();
    schema["properties"]
        .as_object_mut()
        .into_iter()
        .for_each(|members| members.retain(|name, _| keep(name)));
    schema
}

fn opportunity_keys() -> Object {
    query_keys(|name| !matches!(name, "q" | "page" | "limit"))
}

fn funder_keys() -> Object {
    query_keys(|name| FUNDER_KEYS.contains(&name))
}

fn event_keys() -> Object {
    let mut schema = query_keys(|name| EVENT_KEYS.contains(&name));
    schema["properties"]
        .as_object_mut()
        .into_iter()
        .for_each(|all| all.extend(members(schema::input::<Window>())));
    schema
}

fn members(mut schema: Object) -> Object {
    schema["properties"].as_object_mut().map(std::mem::take).unwrap_or_default()
}

/// One flat object for all operations, since clients refuse a union. Code tells them apart.
pub fn published() -> Value {
    let own = [
        (Operation::OpportunitySearch, opportunity_keys()),
        (Operation::OrganizationSearch, funder_keys()),
        (Operation::OrganizationResolve, schema::input::<Resolve>()),
        (Operation::EventSearch, event_keys()),
    ]
    .map(|(operation, schema)| (operation, members(schema)));
    let description = own
        .iter()
        .map(|(operation, keys)| format!("{operation}: {}.", keys.keys().join(", ")))
        .join(" ");
    let all: Object = own.into_iter().flat_map(|(_, keys)| keys).collect();
    json!({ "type": "object", "description": format!("Only the operation's own keys. {description}"), "properties": all })
}

pub fn is_published(key: &str) -> bool {
    static PUBLISHED: LazyLock<Value> = LazyLock::new(published);
    PUBLISHED["properties"].get(key).is_some()
}

fn decode<T: serde::de::DeserializeOwned>(
    decoder: &Decoder,
    filters: &Object,
) -> Result<T, Failure> {
    decoder.decode(filters.clone()).map_err(|failure| failure.under("/filters"))
}

pub fn for_opportunities(filters: &Object) -> Result<Query, Failure> {
    static KEYS: Decoder = Decoder::new(opportunity_keys);
    decode(&KEYS, filters)
}

pub fn for_funders(filters: &Object) -> Result<Query, Failure> {
    static KEYS: Decoder = Decoder::new(funder_keys);
    decode(&KEYS, filters)
}

pub fn identifier(filters: &Object) -> Result<Identifier, Failure> {
    static KEYS: Decoder = Decoder::new(schema::input::<Resolve>);
    decode(&KEYS, filters).map(|Resolve { identifier_type }| identifier_type)
}

pub fn for_events(filters: &Object) -> Result<(Query, Window), Failure> {
    static KEYS: Decoder = Decoder::new(event_keys);
    let (listing, window): (Object, Object) = decode::<Object>(&KEYS, filters)?
        .into_iter()
        .partition(|(name, _)| EVENT_KEYS.contains(&name.as_str()));
    Ok((
        for_opportunities(&listing)?,
        Window::deserialize(Value::Object(window)).unwrap_or_default(),
    ))
}

impl Window {
    pub fn bounds(&self, now: Timestamp) -> Result<(Timestamp, Timestamp), Failure> {
        let read = |path, text: &Option<String>| {
            text.as_deref()
                .map(|text| Moment::parse(text, now))
                .transpose()
                .map_err(|why| Failure::invalid_argument(path, why))
        };
        let from = read("/filters/from", &self.from)?.map_or(now, |moment| moment.first);
        let to = read("/filters/to", &self.to)?.map_or(Timestamp::MAX, |moment| moment.last);
        if from > to {
            return Err(Failure::invalid_argument(
                "/filters/to",
                "is before from, which is now unless given",
            ));
        }
        Ok((from, to))
    }
}

/// The query's dates, once it is known that some record could satisfy it. `path` is where it stood.
pub fn coherent(query: &Query, now: Timestamp, path: &str) -> Result<Dates, Failure> {
    let dates = query.dates(now).map_err(|failure| failure.under(path))?;
    let mut pairs = query.status.iter().cartesian_product(&query.availability).peekable();
    let why = if query.min_award.zip(query.max_award).is_some_and(|(least, most)| least > most) {
        "the lowest award is above the highest"
    } else if dates
        .deadline_after
        .zip(dates.deadline_before)
        .is_some_and(|(after, before)| after > before)
    {
        "the earliest deadline is after the latest"
    } else if dates.deadline_after.or(dates.deadline_before).is_some()
        && !query.availability.is_empty()
        && query.availability.iter().all(|availability| !availability.can_have_apply_by())
    {
        "no listing of that availability has a date to apply by"
    } else if pairs.peek().is_some()
        && pairs.all(|(&status, availability)| !availability.can_go_with(status))
    {
        "no listing has that status and that availability"
    } else {
        return Ok(dates);
    };
    Err(Failure::invalid_argument(path, format!("the conditions contradict one another: {why}")))
}
