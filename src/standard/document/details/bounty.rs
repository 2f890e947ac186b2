//! A bounty's details, with its reward tiers.

use schemars::JsonSchema;

use super::{Amount, Name, Set};
use crate::standard::{FundingType, rules};

#[derive(JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[schemars(extend("allOf" = [rules::security_bounty_has_tiers(), rules::task_bounty_pays_one_way()]))]
pub struct Bounty {
    funding_type: FundingType,
    bounty_kind: Kind,
    #[serde(default)]
    reward: Amount,
    #[serde(default)]
    #[schemars(length(min = 1))]
    reward_tiers: Vec<RewardTier>,
    severity_scheme: Option<String>,
    reward_pool_status: Option<PoolStatus>,
    difficulty: Option<Difficulty>,
    #[serde(default)]
    skills: Set<Name>,
    platform: Option<String>,
}

#[derive(JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Task,
    Security,
}

#[derive(JsonSchema)]
#[serde(rename_all = "lowercase")]
enum PoolStatus {
    Funded,
    Unfunded,
    Unknown,
}

#[derive(JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Difficulty {
    Beginner,
    Intermediate,
    Advanced,
}

#[derive(JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[schemars(extend("allOf" = [rules::tier_says_what_it_pays_for()]))]
struct RewardTier {
    #[serde(default)]
    severity: String,
    #[serde(default)]
    asset_type: String,
    #[serde(default)]
    #[schemars(length(max = 120))]
    label: String,
    payout: Payout,
}

#[derive(JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(extend("allOf" = rules::payout_fits_its_model()))]
struct Payout {
    model: PayoutModel,
    amount: Option<Amount>,
    min: Option<Amount>,
    max: Option<Amount>,
    #[schemars(range(min = 0, max = 100))]
    percent: Option<f64>,
    #[serde(default)]
    basis: Basis,
    floor: Option<Amount>,
    cap: Option<Amount>,
}

#[derive(JsonSchema)]
#[serde(rename_all = "snake_case")]
enum PayoutModel {
    Fixed,
    Range,
    UpTo,
    Percentage,
    Discretionary,
}

#[derive(Default, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Basis {
    #[default]
    ValueAtRisk,
    EconomicDamage,
}
