//! The search tool's arguments as flags. Doc comments are the help text.

use std::ffi::OsStr;

use clap::builder::{PossibleValue, StringValueParser, TypedValueParser};
use serde::Serialize;
use serde_json::json;
use strum::VariantNames;

use super::amount::Amount;
use crate::error::Failure;
use crate::mcp::arguments::Decoder;
use crate::mcp::schema;
use crate::search::{Order, Query, Sort};
use crate::standard::{Availability, FundingType, Status, counts_as, currency_code};

/// Serializes to the tool's arguments, so that both doors read them by one set of rules.
#[derive(clap::Args, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Flags {
    /// Keywords, a name or a question; '"a quoted phrase"' is exact
    #[serde(skip)]
    words: Vec<String>,
    /// Any of these
    #[arg(short = 't', long = "type", alias = "funding-type", value_name = "TYPE")]
    #[arg(value_delimiter = ',', value_parser = Hinted(FundingType::VARIANTS))]
    funding_type: Vec<String>,
    /// As worked out today; open, rolling and undated can be applied to now
    #[arg(short, long, value_delimiter = ',', value_parser = Hinted(Availability::VARIANTS))]
    availability: Vec<String>,
    /// As the publisher last stated it
    #[arg(long, value_delimiter = ',', value_parser = Hinted(Status::VARIANTS))]
    status: Vec<String>,
    /// Such as Arbitrum; repeat it for any of several
    #[arg(short, long, value_name = "NAME")]
    ecosystem: Vec<String>,
    /// A tag; repeat it for any of several
    #[arg(short, long, value_name = "NAME")]
    category: Vec<String>,
    /// The slug or name of an operator or sponsor
    #[arg(short, long, aliases = ["organisation", "org"], value_name = "NAME")]
    #[serde(skip)]
    organization: Vec<String>,
    /// One award can reach this much: 50k, 1.5M, 50,000
    #[arg(long, value_name = "AMOUNT", value_parser = Amount::parse)]
    min_award: Option<Amount>,
    /// One award can be this small
    #[arg(long, value_name = "AMOUNT", value_parser = Amount::parse)]
    max_award: Option<Amount>,
    /// The whole pool is at least this
    #[arg(long, value_name = "AMOUNT", value_parser = Amount::parse)]
    min_budget: Option<Amount>,
    /// Of the amounts; alone, it filters [default: USD, with dollar stablecoins]
    #[arg(long, value_name = "CODE")]
    currency: Option<String>,
    /// Apply by this UTC day or earlier: 2027-03-01, 30d
    #[arg(long, value_name = "DATE", allow_hyphen_values = true)]
    deadline_before: Option<String>,
    /// Apply by this UTC day or later
    #[arg(long, value_name = "DATE", allow_hyphen_values = true)]
    deadline_after: Option<String>,
    /// Posted on this UTC day or later: 2027-03-01, 7d
    #[arg(long, value_name = "DATE", allow_hyphen_values = true)]
    posted_after: Option<String>,
    /// Held online; --online=no for in person
    #[arg(long, value_name = "yes|no", num_args = 0..=1, require_equals = true)]
    #[arg(default_missing_value = "yes", hide_possible_values = true)]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    online: Option<bool>,
    /// [default: the best match, or the nearest deadline, favouring what is still open]
    #[arg(short, long, value_name = "KEY", value_parser = Hinted(Sort::VARIANTS))]
    sort: Option<String>,
    /// [default: desc for relevance and award, asc for dates]
    #[arg(long, value_parser = Hinted(Order::VARIANTS))]
    order: Option<String>,
    /// Also count the matches by type, ecosystem, category and funder
    #[arg(long)]
    facets: bool,
    /// How many to show [default: 10]
    #[arg(short = 'n', long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..))]
    #[serde(skip)]
    limit: Option<u32>,
    /// Which page of that many
    #[arg(long, value_name = "N")]
    page: Option<u32>,
    /// Show every match
    #[arg(long, conflicts_with_all = ["limit", "page"])]
    #[serde(skip)]
    pub all: bool,
}

impl Flags {
    pub fn query(&self) -> Result<Query, Failure> {
        self.refuse_slips()?;
        let mut arguments = json!(self).as_object().cloned().unwrap_or_default();
        arguments.insert("q".into(), self.words.join(" ").into());
        arguments.insert("organization".into(), json!(self.organization.first()));
        let query = Decoder::new(schema::input::<Query>).decode(arguments)?;
        // A terminal has no context window to spare, so the tool's cap does not apply.
        let limit = if self.all { Some(u32::MAX) } else { self.limit };
        Ok(Query { limit: limit.map(|limit| limit as usize), ..query })
    }

    /// What would otherwise search for something else than was meant.
    fn refuse_slips(&self) -> Result<(), Failure> {
        let amounts = [self.min_award, self.max_award, self.min_budget];
        let has_dollar_sign = amounts.iter().flatten().any(|amount| amount.has_dollar_sign);
        let is_dollars = |code: &String| counts_as(&currency_code(code), "USD");
        let is_answer =
            |word: &String| matches!(&*word.to_lowercase(), "yes" | "no" | "true" | "false");
        let (path, why) = if has_dollar_sign && !self.currency.as_ref().is_none_or(is_dollars) {
            ("/currency", "contradicts the $ of an amount")
        } else if self.online.is_some() && self.words.last().is_some_and(is_answer) {
            ("/online", "takes its value after an equals sign, as in --online=no")
        } else if self.organization.len() > 1 {
            ("/organization", "takes one funder; search once for each")
        } else {
            return Ok(());
        };
        Err(Failure::invalid_argument(path, why))
    }
}

/// Lists values for the help and for completions, and leaves the judging to the decoder.
#[derive(Clone)]
struct Hinted(&'static [&'static str]);

impl TypedValueParser for Hinted {
    type Value = String;

    fn parse_ref(
        &self,
        command: &clap::Command,
        argument: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<String, clap::Error> {
        StringValueParser::new().parse_ref(command, argument, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(self.0.iter().map(PossibleValue::new)))
    }
}
