//! The first step: record what would be sent, for a person to approve.

use jiff::Timestamp;
use schemars::JsonSchema;
use serde::Serialize;
use serde_json::{Map, Value};

use super::{Submitter, admission, advice, lookups};
use crate::approval::Sealed;
use crate::error::Failure;
use crate::standard::{Listing, at};
use crate::state::budget::{self, Kind};
use crate::text::{Clean, limits};

const AWARD_FIELDS: [&str; 5] = ["currency", "budget", "minAward", "maxAward", "allocated"];
const LONGEST_TITLE: usize = 200;
const MOST_ORGANIZATIONS: usize = 20;

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    pub namespace: Clean,
    pub id: Clean,
    pub title: Clean,
    pub funding_type: Clean,
    pub entry_status: Clean,
    pub organizations: Vec<Clean>,
    pub award_fields: Map<String, Value>,
    pub deadline_count: usize,
    pub destination: String,
    pub credential_fingerprint: String,
    pub id_rule: &'static str,
    pub id_matches_namespace: bool,
    pub validator_warnings: Vec<String>,
    // Absent when no catalog was at hand to look in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub likely_duplicates: Option<Vec<Lookalike>>,
}

#[derive(Serialize, JsonSchema)]
pub struct Lookalike {
    pub id: Clean,
    pub title: Clean,
}

impl Submitter {
    pub async fn preview(&self, sealed: &Sealed, now: Timestamp) -> Result<Summary, Failure> {
        budget::spend(&self.state, Kind::Preview, now).await?;
        let from_hub =
            lookups::ask(&self.account, self.permission().await?, sealed.listing_id()).await?;
        self.approvals.record_preview(sealed, &from_hub, now)?;
        let summary =
            Summary::of(sealed, [advice::warnings(sealed.document(), now), from_hub].concat());
        Ok(Summary { likely_duplicates: self.lookalikes(sealed, now), ..summary })
    }

    fn lookalikes(&self, sealed: &Sealed, now: Timestamp) -> Option<Vec<Lookalike>> {
        let found = self.searcher.likely_duplicates(&Listing::read(sealed.document())?, now)?;
        let shown = |old: &Listing| Lookalike {
            id: old.id.clean(limits::ID),
            title: old.title.clean(limits::TITLE),
        };
        Some(found.iter().map(shown).collect())
    }
}

impl Summary {
    fn of(sealed: &Sealed, validator_warnings: Vec<String>) -> Self {
        let document = sealed.document();
        let clean = |value: &Value, limit| Clean::new(value.as_str().unwrap_or_default(), limit);
        let namespace = admission::namespace(document).unwrap_or_default();
        let slugs = at(document, "/operatingOrganizations/*/slug");
        let award_fields =
            AWARD_FIELDS.into_iter().filter_map(|name| match &document["fundingInfo"][name] {
                Value::Null => None,
                code @ Value::String(_) => {
                    Some((name.into(), clean(code, limits::LABEL).as_str().into()))
                }
                amount => Some((name.into(), amount.clone())),
            });
        Self {
            namespace: Clean::new(namespace, limits::ID),
            id: clean(&document["id"], limits::ID),
            title: clean(&document["title"], LONGEST_TITLE),
            funding_type: clean(&document["fundingType"], limits::LABEL),
            entry_status: clean(&document["status"], limits::LABEL),
            organizations: slugs
                .iter()
                .take(MOST_ORGANIZATIONS)
                .map(|(_, slug)| clean(slug, limits::NAME))
                .collect(),
            award_fields: award_fields.collect(),
            deadline_count: at(document, "/deadlines/*").len(),
            destination: sealed.binding().api_origin.clone(),
            credential_fingerprint: sealed.binding().key_fingerprint.clone(),
            id_rule: "The id must be <namespace>:<name>.",
            id_matches_namespace: admission::is_within(sealed.listing_id(), namespace),
            validator_warnings,
            likely_duplicates: None,
        }
    }
}
