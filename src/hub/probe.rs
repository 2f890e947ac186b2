//! The smallest request that shows whether the Hub is there, and what time it has.

use std::time::{Duration, Instant};

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use reqwest::Method;

use super::{Hub, answer};
use crate::error::Failure;
use crate::http::{self, HttpError, Reply};

pub struct Probe {
    pub listings: usize,
    pub took: Duration,
    /// How far our clock is ahead of the Hub's, if its reply is dated.
    pub seconds_ahead: Option<i64>,
}

/// How far a probe got.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Obstacle {
    Connection,
    Certificate,
    Answer,
}

impl Hub {
    pub async fn probe(&self) -> Result<Probe, (Obstacle, Failure)> {
        let started = Instant::now();
        let url = self.origin().at("/v1/opportunities");
        let ask = async {
            http::exchange(self.http.request(Method::GET, url)?.query(&[("limit", 1)])).await
        };
        let reply = ask.await.map_err(|error| (obstacle(&error), error.into()))?;
        let listings = answer::json(&reply).and_then(|page| {
            page["total"].as_u64().ok_or_else(|| answer::unexpected("a page of records"))
        });
        Ok(Probe {
            listings: listings.map_err(|failure| (Obstacle::Answer, failure))? as usize,
            took: started.elapsed(),
            seconds_ahead: seconds_ahead(&reply),
        })
    }
}

fn obstacle(error: &HttpError) -> Obstacle {
    match error {
        // rustls's error has become text by the time that it has passed through the client.
        HttpError::NotConnected(cause) if cause.as_str().contains("certificate") => {
            Obstacle::Certificate
        }
        HttpError::NotConnected(_) => Obstacle::Connection,
        _ => Obstacle::Answer,
    }
}

/// A cache keeps the date of the first reply, and says in `Age` how long ago that was.
fn seconds_ahead(reply: &Reply) -> Option<i64> {
    let sent = DateTimeParser::new().parse_timestamp(reply.header("date")?).ok()?;
    Some(Timestamp::now().duration_since(sent).as_secs() - http::age(&reply.headers))
}
