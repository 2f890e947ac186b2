//! The operations that scopes, permissions and costs attach to.

use serde::{Deserialize, Serialize};

#[derive(
    Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, strum::VariantArray,
)]
pub enum Operation {
    #[serde(rename = "opportunity.search")]
    OpportunitySearch,
    #[serde(rename = "organization.search")]
    OrganizationSearch,
    #[serde(rename = "organization.resolve")]
    OrganizationResolve,
    #[serde(rename = "event.search")]
    EventSearch,
    #[serde(rename = "opportunity.query")]
    OpportunityQuery,
    #[serde(rename = "organization.query")]
    OrganizationQuery,
    #[serde(rename = "opportunity.get")]
    OpportunityGet,
    #[serde(rename = "organization.card")]
    OrganizationCard,
    #[serde(rename = "account.usage")]
    AccountUsage,
    #[serde(rename = "account.credits")]
    AccountCredits,
}

impl Operation {
    pub const SCOPES: [&str; 3] = ["opportunities:read", "organizations:read", "account:read"];

    pub fn scope(self) -> &'static str {
        use Operation::*;
        let [opportunities, organizations, account] = Self::SCOPES;
        match self {
            OpportunitySearch | EventSearch | OpportunityQuery | OpportunityGet => opportunities,
            OrganizationSearch | OrganizationResolve | OrganizationQuery | OrganizationCard => {
                organizations
            }
            AccountUsage | AccountCredits => account,
        }
    }

    /// The others are what `fetch` does.
    pub fn is_search(self) -> bool {
        use Operation::*;
        !matches!(self, OpportunityGet | OrganizationCard | AccountUsage | AccountCredits)
    }

    /// `None` for what is never charged, so that an account with nothing left can still see why.
    pub(super) fn default_cost(self) -> Option<u32> {
        match self {
            Self::AccountUsage | Self::AccountCredits => None,
            Self::OpportunityQuery | Self::OrganizationQuery => Some(2),
            _ => Some(1),
        }
    }
}

impl std::fmt::Display for Operation {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(formatter)
    }
}
