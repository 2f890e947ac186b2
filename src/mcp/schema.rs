//! Schemas that every client accepts: inlined, one type a property, no dialect and no formats.

use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value, json};

use crate::schema_check::strings;

pub type Object = Map<String, Value>;

pub fn input<T: JsonSchema>() -> Object {
    portable_input(generate::<T>(SchemaSettings::draft2020_12().for_deserialize()))
}

/// An optional argument is one that is not required; `null` is not advertised.
pub fn portable_input(inlined: Schema) -> Object {
    portable(inlined, |schema| {
        forbid_null(schema);
        schema.remove("default");
    })
}

/// A member that is always present may be `null`; any other is absent instead.
pub fn output<T: JsonSchema>() -> Object {
    portable(generate::<T>(SchemaSettings::draft2020_12().for_serialize()), |schema| {
        // A model learns nothing from these that the values do not show, and they cost tokens.
        schema.remove("description");
        schema.remove("minimum");
        let required: Vec<String> =
            strings(schema.get("required")).into_iter().map(Into::into).collect();
        let members = schema.get_mut("properties").and_then(Value::as_object_mut);
        for (name, member) in members.into_iter().flatten() {
            let Ok(single_typed) = <&mut Schema>::try_from(&mut *member) else { continue };
            if forbid_null(single_typed) && required.contains(name) {
                *member = json!({ "anyOf": [member, { "type": "null" }] });
            }
        }
    })
}

fn generate<T: JsonSchema>(mut settings: SchemaSettings) -> Schema {
    settings.inline_subschemas = true;
    settings.into_generator().into_root_schema_for::<T>()
}

fn portable(mut schema: Schema, adapt: fn(&mut Schema)) -> Object {
    let mut everywhere = RecursiveTransform(move |schema: &mut Schema| {
        schema.remove("title");
        schema.remove("format");
        if schema.get("additionalProperties") == Some(&Value::Bool(true)) {
            schema.remove("additionalProperties");
        }
        adapt(schema);
    });
    everywhere.transform(&mut schema);
    schema.remove("$schema");
    schema.remove("description");
    std::mem::take(schema.ensure_object())
}

/// Whether `null` was allowed before.
fn forbid_null(schema: &mut Schema) -> bool {
    if let Some(Value::Array(values)) = schema.get_mut("enum") {
        values.retain(|value| !value.is_null());
    }
    let Some(types) = schema.get_mut("type") else { return false };
    match strings(Some(types)).as_slice() {
        [only, "null"] => *types = json!(only),
        _ => return false,
    }
    true
}
