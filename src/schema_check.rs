//! Checks a value against a JSON Schema, and says for each problem what would be accepted.

use itertools::Itertools;
use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::{ValidationError, Validator};
use serde_json::Value;

use crate::error::{Code, Failure, Problem};
use crate::text::spelling::nearest;

/// More than anyone reads, and few enough that a huge input is refused quickly.
const MOST_PROBLEMS: usize = 1000;

/// A `format` by name, and the test of it.
pub type Format = (&'static str, fn(&str) -> bool);

pub struct SchemaCheck {
    /// Without `$ref`, so that an error's schema path leads to the rule that was broken.
    schema: Value,
    validator: Validator,
}

impl SchemaCheck {
    pub fn compile(schema: Value, formats: &[Format]) -> Result<Self, Failure> {
        let options = jsonschema::draft202012::options().should_validate_formats(true);
        let validator = formats
            .iter()
            .fold(options, |options, &(name, test)| options.with_format(name, test))
            .build(&schema)
            .map_err(|error| {
                Code::ExecFailed
                    .because(format!("A built-in schema is broken: {error}. Report this."))
            })?;
        Ok(Self { schema, validator })
    }

    pub fn schema(&self) -> &Value {
        &self.schema
    }

    /// No message repeats a value, which may be huge or secret.
    pub fn problems(&self, value: &Value) -> Vec<Problem> {
        let errors = self.validator.iter_errors(value);
        errors.flat_map(|error| self.explain(&error)).unique().take(MOST_PROBLEMS).collect()
    }

    fn explain(&self, error: &ValidationError<'_>) -> Vec<Problem> {
        let path = error.instance_path();
        let mut schemas = self.schemas_around(error);
        let rule = schemas.next().unwrap_or(&Value::Null);
        // A rule across members explains itself in a `$comment` beside its condition.
        let reason = schemas.find_map(|schema| schema.get("if").and(schema["$comment"].as_str()));
        let problem = |path: &str, message: String| match reason {
            Some(reason) => Problem::at(path, format!("{message}: {reason}")),
            None => Problem::at(path, message),
        };
        match error.kind() {
            Kind::AdditionalProperties { unexpected } => unexpected
                .iter()
                .take(MOST_PROBLEMS)
                .enumerate()
                .map(|(index, name)| {
                    Problem::at(path.join(name).as_str(), unknown_member(name, rule, index == 0))
                })
                .collect(),
            Kind::Required { property: Value::String(name) } => {
                let member = rule.get("properties").and_then(|members| members.get(name));
                let expected = member.and_then(expectation).map(|what| format!(" ({what})"));
                let message = format!("is required{}", expected.unwrap_or_default());
                vec![problem(path.join(name).as_str(), message)]
            }
            _ => vec![problem(path.as_str(), broken_constraint(error, rule))],
        }
    }

    /// The schema object that holds the failing keyword, then each one around that.
    fn schemas_around<'a>(
        &'a self,
        error: &'a ValidationError<'_>,
    ) -> impl Iterator<Item = &'a Value> {
        let keyword = error.schema_path().as_str();
        keyword.rmatch_indices('/').filter_map(|(end, _)| self.schema.pointer(&keyword[..end]))
    }
}

fn broken_constraint(error: &ValidationError<'_>, rule: &Value) -> String {
    match error.kind() {
        Kind::Enum { .. } => {
            let typed = error.instance().as_str().unwrap_or_default();
            let allowed = strings(rule.get("enum"));
            format!("must be one of {}{}", allowed.join(", "), suggestion(typed, &allowed))
        }
        Kind::Type { .. } => format!("must be {}", expectation(rule).unwrap_or_default()),
        Kind::MaxLength { limit } => format!("must be at most {limit} characters long"),
        Kind::MinLength { limit: 1 } | Kind::MinItems { limit: 1 } => "must not be empty".into(),
        Kind::MinLength { limit } => format!("must be at least {limit} characters long"),
        Kind::MaxItems { limit } => format!("must have at most {limit} entries"),
        Kind::Minimum { limit } => format!("must be at least {limit}"),
        Kind::Maximum { limit } => format!("must be at most {limit}"),
        Kind::Pattern { .. } | Kind::Format { .. } if rule["$comment"].is_string() => {
            format!("must be {}", rule["$comment"].as_str().unwrap_or_default())
        }
        Kind::Pattern { pattern } => format!("must match {pattern}"),
        Kind::Constant { expected_value } => format!("must be {expected_value}"),
        Kind::UniqueItems => "must not repeat an entry".into(),
        Kind::FalseSchema => "is not allowed here".into(),
        Kind::Not { .. } => "must not be null".into(),
        _ => error.masked().to_string(),
    }
}

/// Only an object's first unknown member lists the allowed ones, to leave room for other problems.
fn unknown_member(name: &str, rule: &Value, is_first: bool) -> String {
    let members = rule.get("properties").and_then(Value::as_object);
    let allowed: Vec<&str> = members.into_iter().flatten().map(|(name, _)| name.as_str()).collect();
    let listed =
        if is_first { format!("; allowed: {}", allowed.join(", ")) } else { String::new() };
    format!("is not allowed here{}{listed}", suggestion(name, &allowed))
}

fn suggestion(typed: &str, allowed: &[&str]) -> String {
    let likeliest = nearest(typed, allowed.iter().copied());
    likeliest.first().map(|word| format!(" (did you mean {word}?)")).unwrap_or_default()
}

/// What a schema accepts, in a few words.
fn expectation(schema: &Value) -> Option<String> {
    if let Some(allowed) = schema.get("enum") {
        return Some(format!("one of {}", strings(Some(allowed)).join(", ")));
    }
    let types = strings(Some(schema.get("type")?));
    let named = types.iter().map(|name| match *name {
        "null" => "null".to_owned(),
        "array" | "integer" | "object" => format!("an {name}"),
        _ => format!("a {name}"),
    });
    Some(named.collect::<Vec<_>>().join(" or "))
}

/// The strings of a keyword that holds one or several.
pub fn strings(keyword: Option<&Value>) -> Vec<&str> {
    match keyword {
        Some(Value::Array(items)) => items.iter().filter_map(Value::as_str).collect(),
        single => single.and_then(Value::as_str).into_iter().collect(),
    }
}
