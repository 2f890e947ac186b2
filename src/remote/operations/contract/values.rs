//! The operators and values of predicates. An `Err` says what a malformed one should have been.

use std::ops::RangeInclusive;

use serde::Deserialize;
use serde_json::Value;

use super::Clause;

pub type Malformed = String;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Operator {
    Eq,
    Neq,
    In,
    NotIn,
    Gt,
    Gte,
    Lt,
    Lte,
    #[serde(alias = "contains")]
    Matches,
}

impl Operator {
    /// The inclusive range that it picks out around a value that spans `first..=last`, where `step`
    /// moves to the next value up or down. `None` if it is no comparison.
    pub fn range<T: Copy>(
        self,
        first: T,
        last: T,
        step: impl Fn(T, bool) -> T,
    ) -> Option<(Option<T>, Option<T>)> {
        match self {
            Self::Eq => Some((Some(first), Some(last))),
            Self::Gte => Some((Some(first), None)),
            Self::Gt => Some((Some(step(last, true)), None)),
            Self::Lte => Some((None, Some(last))),
            Self::Lt => Some((None, Some(step(first, false)))),
            _ => None,
        }
    }

    pub fn numbers(self, value: f64) -> Option<(Option<f64>, Option<f64>)> {
        self.range(value, value, |value, up| if up { value.next_up() } else { value.next_down() })
    }

    pub fn counts(self, value: f64) -> Option<RangeInclusive<f64>> {
        self.numbers(value).map(|(least, most)| least.unwrap_or(0.0)..=most.unwrap_or(f64::MAX))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Money {
    amount: f64,
    pub currency: Option<String>,
    unit: Option<Unit>,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Unit {
    Absolute = 0,
    Thousand = 3,
    Million = 6,
    Billion = 9,
}

impl Money {
    pub fn read(value: &Value) -> Result<Self, Malformed> {
        let bare = value.as_f64().map(|amount| Self { amount, currency: None, unit: None });
        bare.or_else(|| Self::deserialize(value).ok().filter(|_| value.is_object()))
            .ok_or("value must be {amount, currency, unit}, with unit absolute, thousand, million or billion".into())
    }

    pub fn absolute(&self) -> f64 {
        // Through its decimal spelling, since 1.1 * 1e3 is not 1100.
        format!("{}e{}", self.amount, self.unit.unwrap_or(Unit::Absolute) as u8)
            .parse()
            .unwrap_or(self.amount)
    }
}

impl Clause {
    pub fn operator(&self) -> Result<Operator, Malformed> {
        let stated = self.rest.get("operator").ok_or("operator is required")?;
        Operator::deserialize(stated).map_err(|_| {
            "operator must be one of eq, neq, in, not_in, gt, gte, lt, lte, matches".into()
        })
    }

    pub fn value(&self) -> Result<&Value, Malformed> {
        self.rest.get("value").filter(|value| !value.is_null()).ok_or("value is required".into())
    }

    pub fn text(&self) -> Result<&str, Malformed> {
        self.value()?
            .as_str()
            .filter(|text| !text.trim().is_empty())
            .ok_or("value must be a string".into())
    }

    /// Whether it has only members that we know. Any other could change its meaning.
    pub fn has_only(&self, known: &[&str]) -> bool {
        let is_now = |period: &Value| *period == serde_json::json!({ "latest": true });
        self.rest.iter().all(|(name, value)| {
            known.contains(&name.as_str()) || value.is_null() || (name == "period" && is_now(value))
        })
    }

    pub fn describe(&self) -> String {
        self.metric.iter().fold(self.kind.clone(), |kind, metric| format!("{kind} {metric}"))
    }
}
