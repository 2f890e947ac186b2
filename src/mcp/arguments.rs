//! Reads a tool's arguments as the client meant them, then holds them to the published schema.

use std::sync::OnceLock;

use serde::de::DeserializeOwned;
use serde_json::Value;

use super::schema::Object;
use crate::error::Failure;
use crate::schema_check::{SchemaCheck, strings};
use crate::text::json;
use crate::text::spelling::{squash, trimmed};

/// Compiles its schema at first use, since listing tools does not need it.
pub struct Decoder {
    schema: fn() -> Object,
    compiled: OnceLock<Result<SchemaCheck, Failure>>,
}

impl Decoder {
    pub const fn new(schema: fn() -> Object) -> Self {
        Self { schema, compiled: OnceLock::new() }
    }

    pub fn decode<T: DeserializeOwned>(&self, arguments: Object) -> Result<T, Failure> {
        let compiled =
            self.compiled.get_or_init(|| SchemaCheck::compile((self.schema)().into(), &[]));
        let check = compiled.as_ref().map_err(Clone::clone)?;
        let arguments = Value::Object(as_meant_members(arguments, check.schema()));
        let problems = check.problems(&arguments);
        if !problems.is_empty() {
            return Err(Failure::invalid_arguments(problems));
        }
        serde_json::from_value(arguments)
            .map_err(|_| Failure::invalid_argument("", "holds a value that is out of range"))
    }
}

/// Unknown members stay, to be refused.
fn as_meant_members(members: Object, schema: &Value) -> Object {
    let required = strings(schema.get("required"));
    members
        .into_iter()
        .filter_map(|(name, value)| match schema["properties"].get(&name) {
            None => Some((name, value)),
            Some(declared) => {
                let value = as_meant(value, declared);
                (!is_unset(&value) || required.contains(&name.as_str())).then_some((name, value))
            }
        })
        .collect()
}

pub fn is_unset(value: &Value) -> bool {
    value.is_null() || value.as_str().is_some_and(|text| trimmed(text).is_empty())
}

fn as_meant(value: Value, schema: &Value) -> Value {
    let declared = schema["type"].as_str().unwrap_or_default();
    let value = match value {
        Value::String(text) if declared == "string" => return spelled_as_declared(&text, schema),
        Value::String(text) if !trimmed(&text).is_empty() => decode_string(text, schema),
        other => other,
    };
    match (declared, value) {
        ("array", Value::Array(items)) => {
            let set = items.into_iter().filter(|item| !is_unset(item));
            set.map(|item| as_meant(item, &schema["items"])).collect()
        }
        // An open object, such as a submitted document, is data and stays exactly as it came.
        ("object", Value::Object(members)) if schema["additionalProperties"] == false => {
            Value::Object(as_meant_members(members, schema))
        }
        ("integer", Value::Number(number)) => match number.as_f64() {
            Some(float) if number.is_f64() && float.fract() == 0.0 => Value::from(float as i64),
            _ => Value::Number(number),
        },
        (_, other) => other,
    }
}

/// Decodes once: a string inside the string stays a string, and is refused as one.
fn decode_string(text: String, schema: &Value) -> Value {
    let decoded = json::parse(text.as_bytes()).ok();
    let is_list = schema["type"] == "array";
    match decoded {
        Some(value) if !is_list || matches!(value, Value::Array(_) | Value::Null) => value,
        _ if !is_list || text.trim_start().starts_with(['[', '{', '"']) => Value::String(text),
        // No value of an enumeration has a comma, so there it can only separate.
        _ if schema["items"].get("enum").is_some() => text.split(',').collect(),
        _ => Value::from(vec![text]),
    }
}

fn spelled_as_declared(text: &str, schema: &Value) -> Value {
    let allowed = strings(schema.get("enum"));
    let typed = if allowed.is_empty() || text.contains('"') { String::new() } else { squash(text) };
    allowed.into_iter().find(|value| squash(value) == typed).unwrap_or(trimmed(text)).into()
}
