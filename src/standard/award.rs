//! What a listing pays. What one applicant can get and the whole pool are never mixed up.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::listing::text;
use crate::text::Foreign;

pub const DEFAULT_CURRENCY: &str = "USD";
pub const UNSTATED_CURRENCY: &str = "(currency unstated)";
const LONGEST_CURRENCY: usize = 16;
/// Tokens pegged to the dollar whose ticker does not say `USD`.
const OTHER_DOLLARS: [&str; 8] = ["$", "US$", "DAI", "XDAI", "GHO", "FRAX", "DOLA", "BOLD"];

#[derive(Debug, Clone, Copy, Default, Serialize, Deserialize)]
pub struct Amounts {
    pub min: Option<f64>,
    pub max: Option<f64>,
    pub pool: Option<f64>,
}

impl Amounts {
    /// The highest figure stated for one award.
    pub fn highest(&self) -> Option<f64> {
        self.max.or(self.min)
    }

    pub fn lowest(&self) -> Option<f64> {
        self.min.or(self.max)
    }
}

#[derive(Debug, Clone, Default)]
pub struct Award {
    pub currency: Option<Foreign>,
    pub amounts: Amounts,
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
            amounts: Amounts { min, max, pool: funding["budget"].as_f64() },
        }
    }

    /// Such as `5000–20000 USD per award`.
    pub fn per_award(&self) -> Option<String> {
        let range = Self::range(self.amounts.min, self.amounts.max, Self::figure)?;
        Some(format!("{range} {} per award", self.unit()))
    }

    pub fn range(min: Option<f64>, max: Option<f64>, figure: fn(f64) -> String) -> Option<String> {
        Some(match (min.map(figure), max.map(figure)) {
            (Some(min), Some(max)) => format!("{min}–{max}"),
            (None, Some(max)) => format!("up to {max}"),
            (min, None) => format!("from {}", min?),
        })
    }

    pub fn pool(&self) -> Option<String> {
        Some(format!("{} {} total budget", Self::figure(self.amounts.pool?), self.unit()))
    }

    /// The award if one is stated, else the pool.
    pub fn summary(&self) -> Option<String> {
        self.per_award().or_else(|| self.pool())
    }

    /// As JavaScript prints it, which also keeps `1e300` short.
    pub fn figure(amount: f64) -> String {
        ryu_js::Buffer::new().format(amount).to_owned()
    }

    pub fn unit(&self) -> String {
        self.currency
            .as_ref()
            .map_or(UNSTATED_CURRENCY.into(), |code| code.clean(LONGEST_CURRENCY).to_string())
    }
}

/// One spelling for a currency's code.
pub fn currency_code(text: &str) -> String {
    text.trim().to_uppercase()
}

/// Whether amounts in `code` compare with amounts in `wanted`. `USD` takes in dollar stablecoins.
pub fn counts_as(code: &str, wanted: &str) -> bool {
    code == wanted || (wanted == "USD" && (code.contains("USD") || OTHER_DOLLARS.contains(&code)))
}
