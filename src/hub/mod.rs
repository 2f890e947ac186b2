//! The only code that talks to the Hub.

mod account;
mod answer;
mod export;
mod links;
mod list;
mod lookup;
mod probe;
mod publishers;
mod record;
mod submit;

use std::time::Duration;

use jiff::Timestamp;
use reqwest::{Method, StatusCode};
use serde_json::Value;
use url::Url;

pub use account::{Account, Profile, Submission};
pub use export::{Export, read_export};
pub use links::{LONGEST_ID, Links, check_id};
pub use list::ListQuery;
pub use lookup::Presence;
pub use probe::{Obstacle, Probe};
pub use publishers::Verified;
pub use record::Record;
pub use submit::{DuplicateCheck, Receipt, ReviewStatus, SendError};

use crate::config::Origin;
use crate::error::Failure;
use crate::http::{self, Http, HttpError, Reply};

const DEFAULT_RETRY_WAIT: Duration = Duration::from_secs(1);
const LONGEST_RETRY_WAIT: Duration = Duration::from_secs(5);

/// The anonymous client. It has nowhere to keep a key, so no read can send one.
pub struct Hub {
    http: Http,
}

impl Hub {
    pub fn new(origin: Origin) -> Self {
        Self { http: Http::new(origin) }
    }

    pub fn origin(&self) -> &Origin {
        self.http.origin()
    }

    /// A public read, tried once more if the Hub asks us to slow down.
    async fn read(&self, url: Url) -> Result<Value, Failure> {
        let get = async || -> Result<Reply, HttpError> {
            http::exchange(self.http.request(Method::GET, url.clone())?).await
        };
        let mut reply = get().await?;
        if reply.status == StatusCode::TOO_MANY_REQUESTS {
            let asked = answer::retry_after(&reply, Timestamp::now());
            tokio::time::sleep(asked.unwrap_or(DEFAULT_RETRY_WAIT).min(LONGEST_RETRY_WAIT)).await;
            reply = get().await?;
        }
        answer::json(&reply)
    }
}
