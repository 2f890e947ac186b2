//! Checks a value against a JSON Schema, and says for each problem what would be accepted.

use jsonschema::error::ValidationErrorKind as Kind;
use jsonschema::{ValidationError, Validator};
use serde_json::Value;

use crate::error::{Code, Failure, Problem};
use crate::text::spelling::nearest;

/// More than anyone reads, and few enough that a huge input is refused quickly.
const MOST_PROBLEMS: usize = 1000;

pub struct SchemaCheck {
    /// Without `$ref`, so that an error's schema path leads to the rule that was broken.
    schema: Value,
    validator: Validator,
}

impl SchemaCheck {
    pub fn compile(schema: Value) -> Result<Self, Failure> {
        let validator = jsonschema::draft202012::options()
            .should_validate_formats(true)
            .build(&schema)
            .map_err(|error| {
                Code::ExecFailed
                    .because(format!("A built-in schema is broken: {error}. Report this."))
            })?;
        Ok(Self { schema, validator })
    }

    /// No message repeats a value, which may be huge or secret.
    pub fn problems(&self, value: &Value) -> Vec<Problem> {
        let errors = self.validator.iter_errors(value);
        errors.flat_map(|error| self.explain(&error)).take(MOST_PROBLEMS).collect()
    }

    fn explain(&self, error: &ValidationError<'_>) -> Vec<Problem> {
        let path = error.instance_path();
        let rule = self.rule_broken_by(error);
        match error.kind() {
            Kind::AdditionalProperties { unexpected } => unexpected
                .iter()
                .take(MOST_PROBLEMS)
                .map(|name| Problem::at(path.join(name).as_str(), unknown_member(name, rule)))
                .collect(),
            Kind::Required { property: Value::String(name) } => {
                let member = rule.get("properties").and_then(|members| members.get(name));
                let expected = member.and_then(expectation).map(|what| format!(" ({what})"));
                let message = format!("is required{}", expected.unwrap_or_default());
                vec![Problem::at(path.join(name).as_str(), message)]
            }
            _ => vec![Problem::at(path.as_str(), broken_constraint(error, rule))],
        }
    }

    /// The schema object that holds the failing keyword.
    fn rule_broken_by(&self, error: &ValidationError<'_>) -> &Value {
        let keyword = error.schema_path().as_str();
        let parent = keyword.rsplit_once('/').map_or("", |(parent, _)| parent);
        self.schema.pointer(parent).unwrap_or(&Value::Null)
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
        Kind::Pattern { pattern } => format!("must match {pattern}"),
        _ => error.masked().to_string(),
    }
}

fn unknown_member(name: &str, rule: &Value) -> String {
    let members = rule.get("properties").and_then(Value::as_object);
    let allowed: Vec<&str> = members.into_iter().flatten().map(|(name, _)| name.as_str()).collect();
    format!("is not allowed here{}; allowed: {}", suggestion(name, &allowed), allowed.join(", "))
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
