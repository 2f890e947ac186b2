//! What a listing pays.

use serde_json::Value;

use super::listing::text;
use crate::text::Foreign;

const LONGEST_CURRENCY: usize = 16;

#[derive(Debug, Clone, Default)]
pub struct Award {
    pub currency: Option<Foreign>,
    pub min: Option<f64>,
    pub max: Option<f64>,
    /// The whole programme's money, which says nothing about one award.
    pub pool: Option<f64>,
}

impl Award {
    pub fn read(record: &Value) -> Self {
        let (funding, details) = (&record["fundingInfo"], &record["fundingDetails"]);
        let ranges = [
            (&funding["minAward"], &funding["maxAward"]),
            (&details["checkSize"]["min"], &details["checkSize"]["max"]),
            (&details["reward"], &details["reward"]),
            (&details["funding"], &details["funding"]),
        ];
        let mut stated = ranges.into_iter().map(|(min, max)| (min.as_f64(), max.as_f64()));
        let (min, max) = stated.find(|(min, max)| min.or(*max).is_some()).unwrap_or_default();
        Self {
            currency: text(funding, "currency").filter(|code| !code.unchecked().trim().is_empty()),
            min,
            max,
            pool: funding["budget"].as_f64(),
        }
    }

    /// One line, such as `5000–20000 USD per award`.
    pub fn summary(&self) -> Option<String> {
        let currency = match &self.currency {
            Some(code) => code.clean(LONGEST_CURRENCY).to_string(),
            None => "(currency unstated)".to_owned(),
        };
        Some(match (self.min.map(figure), self.max.map(figure), self.pool.map(figure)) {
            (Some(min), Some(max), _) => format!("{min}–{max} {currency} per award"),
            (None, Some(max), _) => format!("up to {max} {currency} per award"),
            (Some(min), None, _) => format!("from {min} {currency} per award"),
            (None, None, pool) => format!("{} {currency} total budget", pool?),
        })
    }
}

/// As JavaScript prints it, which also keeps `1e300` short.
fn figure(amount: f64) -> String {
    ryu_js::Buffer::new().format(amount).to_owned()
}
