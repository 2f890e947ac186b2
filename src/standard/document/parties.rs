//! Who runs an opportunity, and who published it.

use schemars::JsonSchema;

use super::scalars::{Email, Instant, Name, Set, Slug, Uri};

#[derive(JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Organization {
    #[schemars(length(min = 1, max = 256))]
    name: String,
    slug: Slug,
    #[serde(default)]
    org_type: OrganizationType,
    description: Option<String>,
    website: Option<Uri>,
    logo_url: Option<Uri>,
    banner_url: Option<Uri>,
    #[serde(default)]
    social_links: Set<SocialLink>,
    #[serde(default)]
    ecosystems: Set<Name>,
    #[serde(default)]
    contacts: Vec<Contact>,
}

#[derive(Default, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum OrganizationType {
    Foundation,
    Dao,
    Company,
    Protocol,
    Program,
    Individual,
    #[default]
    Other,
}

#[derive(JsonSchema)]
#[serde(deny_unknown_fields)]
struct Contact {
    name: Option<String>,
    role: Option<String>,
    telegram: Option<String>,
    email: Option<Email>,
}

#[derive(JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct SocialLink {
    platform: Platform,
    url: Uri,
}

#[derive(JsonSchema)]
#[serde(rename_all = "lowercase")]
enum Platform {
    Twitter,
    Discord,
    Github,
    Telegram,
    Farcaster,
    Forum,
    Blog,
}

#[derive(JsonSchema)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
pub struct Provenance {
    publisher: Option<String>,
    submitted_by: Option<String>,
    submitted_at: Option<Instant>,
    ingested_via: Option<Ingestion>,
    original_id: Option<String>,
    verified_against_source: Option<bool>,
    verified_at: Option<Instant>,
    snapshot_url: Option<Uri>,
}

#[derive(JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Ingestion {
    PublisherApi,
    Submission,
    Scrape,
    Import,
    Outbox,
}
