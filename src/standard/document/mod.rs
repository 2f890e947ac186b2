//! The Standard's document as types. They give the schema its shape; `rules` adds the rest.
//!
//! `Option<T>` may be absent or null. A member marked `default` may be absent, but not null.
//! Doc comments on members are descriptions that a model reads.
#![expect(dead_code, reason = "a document is checked and sent as JSON, never rebuilt from these")]

pub mod details;
mod parties;
mod scalars;

use schemars::JsonSchema;
use serde_json::Value;

use super::{FundingType, Status, rules};
use parties::{Organization, Provenance, SocialLink};
use scalars::{Amount, Id, Instant, Name, Set, Uri};

#[derive(JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Opportunity {
    spec_version: SpecVersion,
    /// <slug of the first operating organization>:<name>, such as acme:round-1.
    id: Id,
    funding_type: FundingType,
    #[schemars(length(min = 1, max = 300))]
    title: String,
    description: Name,
    #[schemars(length(max = 500))]
    summary: Option<String>,
    status: Status,
    #[schemars(length(min = 1))]
    operating_organizations: Vec<Organization>,
    #[serde(default)]
    sponsoring_organizations: Vec<Organization>,
    /// {} will do.
    source: Provenance,
    #[serde(default)]
    ecosystems: Set<Name>,
    #[serde(default)]
    categories: Set<Name>,
    eligibility: Option<String>,
    prerequisites: Option<String>,
    additional_references: Option<String>,
    service_agreement: Option<String>,
    application_url: Option<Uri>,
    website: Option<Uri>,
    logo_url: Option<Uri>,
    banner_url: Option<Uri>,
    #[serde(default)]
    social_links: Set<SocialLink>,
    #[serde(default)]
    funding_info: Funding,
    #[serde(default)]
    milestones: Vec<Milestone>,
    #[serde(default)]
    deadlines: Set<Deadline>,
    opens_at: Option<Instant>,
    posted_at: Option<Instant>,
    created_at: Option<Instant>,
    updated_at: Option<Instant>,
    funding_details: AnyDetails,
    #[serde(default, rename = "$schema")]
    schema: Uri,
    #[serde(default, rename = "@context")]
    #[schemars(extend("type" = ["string", "object", "array"]))]
    linked_data_context: Value,
    #[serde(default, rename = "@type")]
    #[schemars(extend("type" = ["string", "array"]))]
    linked_data_type: Value,
}

#[derive(JsonSchema)]
enum SpecVersion {
    #[serde(rename = "1.0.0")]
    Original,
    #[serde(rename = "1.0.1")]
    Rehomed,
}

// The rest depends on the type: see `rules::details_by_type`.
#[derive(JsonSchema)]
#[serde(rename_all = "camelCase")]
struct AnyDetails {
    funding_type: FundingType,
}

#[derive(Default, JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Funding {
    #[schemars(length(max = 16))]
    currency: Option<String>,
    /// The whole pool.
    budget: Option<Amount>,
    allocated: Option<Amount>,
    min_award: Option<Amount>,
    max_award: Option<Amount>,
}

#[derive(JsonSchema)]
#[serde(deny_unknown_fields)]
struct Milestone {
    title: Option<String>,
    amount: Option<Amount>,
    criteria: Option<String>,
}

#[derive(JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[schemars(extend("allOf" = [rules::fixed_deadline_has_date()]))]
struct Deadline {
    deadline_type: DeadlineType,
    /// Needed when fixed: 2027-03-01T23:59:59Z.
    date: Option<Instant>,
    /// Such as application or event start.
    #[schemars(length(max = 120))]
    label: Option<String>,
}

#[derive(JsonSchema)]
#[serde(rename_all = "lowercase")]
enum DeadlineType {
    Fixed,
    Rolling,
}
