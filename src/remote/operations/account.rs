//! The caller's own usage and credits.

use jiff::Timestamp;
use serde_json::json;
use strum::VariantArray;

use super::Services;
use super::resource::{Evidence, Link, Resource};
use crate::accounts::{Caller, Operation, Statement};
use crate::error::Failure;
use crate::mcp::schema::Object;
use crate::remote::uri::Uri;
use crate::text::{Clean, limits};

impl Services {
    pub(super) async fn account(
        &self,
        uri: Uri,
        caller: &Caller,
        now: Timestamp,
    ) -> Result<Resource, Failure> {
        let Statement { rate_limit, daily_quota, monthly_credits, granted_credits, balance } =
            self.meter.statement(caller, now).await?;
        let title = |uri: &Uri| {
            Clean::new(
                if *uri == Uri::Usage { "Your usage" } else { "Your credits" },
                limits::TITLE,
            )
        };
        let (text, data, other) = if uri == Uri::Usage {
            let text = format!(
                "{} of {} calls this minute, and {} of {} charged calls today (UTC).",
                rate_limit.used, rate_limit.limit, daily_quota.used, daily_quota.limit
            );
            (text, json!({ "rateLimit": rate_limit, "dailyQuota": daily_quota }), Uri::Credits)
        } else {
            let text = format!(
                "The balance is {balance}. The monthly {} renew at {}.",
                monthly_credits.limit, monthly_credits.resets_at
            );
            let cost = |operation: &Operation| {
                (operation.to_string(), json!(self.meter.policy.cost(*operation).unwrap_or(0)))
            };
            let costs: Object = Operation::VARIANTS.iter().map(cost).collect();
            (
                text,
                json!({ "balance": balance, "monthly": monthly_credits, "granted": granted_credits, "costs": costs }),
                Uri::Usage,
            )
        };
        let mut resource = Resource::new(&uri, title(&uri), data, None);
        resource.text = text;
        resource.evidence.push(Evidence::new("all", "ledger", None, Some(now)));
        resource.links.push(Link::new("related", &other, title(&other)));
        Ok(resource)
    }
}
