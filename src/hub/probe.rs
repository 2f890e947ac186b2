//! The smallest request that shows whether the Hub is there, and what time it has.

use std::time::{Duration, Instant};

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use reqwest::Method;

use super::{Hub, answer};
use crate::error::Failure;
use crate::http::{self, Reply};

pub struct Probe {
    pub listings: usize,
    pub took: Duration,
    /// How far our clock is ahead of the Hub's, if its reply is dated.
    pub seconds_ahead: Option<i64>,
}

impl Hub {
    pub async fn probe(&self) -> Result<Probe, Failure> {
        let request = self.http.request(Method::GET, self.origin().at("/v1/opportunities"))?;
        let started = Instant::now();
        let reply = http::exchange(request.query(&[("limit", 1)])).await?;
        let total = answer::json(&reply)?["total"].as_u64();
        Ok(Probe {
            listings: total.ok_or_else(|| answer::unexpected("a page of records"))? as usize,
            took: started.elapsed(),
            seconds_ahead: seconds_ahead(&reply),
        })
    }
}

/// A cache keeps the date of the first reply, and says in `Age` how long ago that was.
fn seconds_ahead(reply: &Reply) -> Option<i64> {
    let sent = DateTimeParser::new().parse_timestamp(reply.header("date")?).ok()?;
    let age = reply.header("age").and_then(|age| age.parse::<u32>().ok()).unwrap_or(0);
    Some(Timestamp::now().duration_since(sent).as_secs() - i64::from(age))
}
