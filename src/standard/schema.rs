//! The Standard's JSON Schema, assembled from the types and the rules.

use std::sync::LazyLock;

use schemars::generate::SchemaSettings;
use schemars::transform::{RecursiveTransform, Transform};
use schemars::{Schema, SchemaGenerator};
use serde_json::{Value, json};

use super::document::Opportunity;
use super::formats::FORMATS;
use super::rules;
use crate::error::{Failure, Problem};
use crate::schema_check::SchemaCheck;

fn generator() -> SchemaGenerator {
    SchemaSettings::draft2020_12()
        .with(|settings| settings.inline_subschemas = true)
        .into_generator()
}

/// The members alone, without what depends on the funding type.
pub fn shape() -> Schema {
    generator().into_root_schema_for::<Opportunity>()
}

pub fn schema() -> Schema {
    let mut schema = shape();
    let rules = [rules::details_repeat_the_type(), rules::details_by_type(&mut generator())];
    schema.insert("allOf".into(), rules.concat().into());
    schema.insert("title".into(), json!("RFP Hub Standard opportunity"));
    RecursiveTransform(drop_rust_artifacts).transform(&mut schema);
    schema
}

/// A `default` only marks a member as optional, and formats such as `uint64` mean nothing outside.
fn drop_rust_artifacts(schema: &mut Schema) {
    schema.remove("default");
    if schema.get("format").is_some_and(|used| FORMATS.iter().all(|(name, _)| used != name)) {
        schema.remove("format");
    }
}

/// Every way in which `document` departs from the Standard.
pub fn problems(document: &Value) -> Result<Vec<Problem>, Failure> {
    static CHECK: LazyLock<Result<SchemaCheck, Failure>> =
        LazyLock::new(|| SchemaCheck::compile(schema().into(), FORMATS));
    Ok(CHECK.as_ref().map_err(Clone::clone)?.problems(document))
}
