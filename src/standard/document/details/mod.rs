//! `fundingDetails`: one shape for each funding type.

mod bounty;

use schemars::{JsonSchema, Schema, SchemaGenerator};

use super::scalars::{Amount, Name, Set};
use crate::standard::FundingType;

pub fn schema_of(funding_type: FundingType, generator: &mut SchemaGenerator) -> Schema {
    match funding_type {
        FundingType::Grant => generator.subschema_for::<Grant>(),
        FundingType::Hackathon => generator.subschema_for::<Hackathon>(),
        FundingType::Bounty => generator.subschema_for::<bounty::Bounty>(),
        FundingType::Accelerator => generator.subschema_for::<Accelerator>(),
        FundingType::VcFund => generator.subschema_for::<VcFund>(),
        FundingType::Rfp => generator.subschema_for::<Rfp>(),
    }
}

#[derive(JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Grant {
    funding_type: FundingType,
    #[serde(default)]
    funding_mechanisms: Set<Mechanism>,
    program_model: Option<String>,
    milestone_based: Option<bool>,
    recurring: Option<bool>,
}

#[derive(JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Mechanism {
    Retroactive,
    Proactive,
    Streaming,
    Quadratic,
    Matching,
    Other,
}

#[derive(JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Hackathon {
    funding_type: FundingType,
    location: Option<String>,
    online: Option<bool>,
    #[serde(default)]
    tracks: Set<Name>,
    #[serde(default)]
    prizes: Vec<Prize>,
    #[serde(default)]
    team_size: TeamSize,
}

#[derive(JsonSchema)]
#[serde(deny_unknown_fields)]
struct Prize {
    track: Option<String>,
    amount: Amount,
}

#[derive(Default, JsonSchema)]
#[serde(deny_unknown_fields)]
struct TeamSize {
    #[schemars(range(min = 1))]
    min: Option<u64>,
    #[schemars(range(min = 1))]
    max: Option<u64>,
}

#[derive(JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Accelerator {
    funding_type: FundingType,
    program_duration_weeks: Option<u64>,
    batch_size: Option<u64>,
    equity: Option<String>,
    funding: Option<Amount>,
    stage: Option<EarlyStage>,
    location: Option<String>,
    online: Option<bool>,
}

#[derive(JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum EarlyStage {
    PreSeed,
    Seed,
    SeriesA,
}

#[derive(JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct VcFund {
    funding_type: FundingType,
    #[serde(default)]
    check_size: AmountRange,
    #[serde(default)]
    stages: Set<InvestmentStage>,
    thesis: Option<String>,
    #[serde(default)]
    portfolio: Set<Name>,
    contact_method: Option<ContactMethod>,
    actively_investing: Option<bool>,
}

#[derive(Default, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AmountRange {
    min: Option<Amount>,
    max: Option<Amount>,
}

#[derive(JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum InvestmentStage {
    PreSeed,
    Seed,
    SeriesA,
    #[serde(rename = "series-b+")]
    SeriesBOrLater,
    Growth,
}

#[derive(JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum ContactMethod {
    Email,
    Form,
    IntroOnly,
}

#[derive(JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Rfp {
    funding_type: FundingType,
    scope: Option<String>,
    #[serde(default)]
    requirements: Set<Name>,
}
