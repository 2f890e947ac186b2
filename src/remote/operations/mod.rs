//! What the two tools can be asked, and what they answer.

mod account;
mod cards;
mod contract;
mod filters;
mod opportunity;
mod organization;
mod paging;
mod resource;
mod search;
mod tools;

use std::sync::Arc;
use std::time::Instant;

use jiff::Timestamp;
use serde_json::{Value, json};
use tokio::sync::Mutex;

pub use tools::{Request, tools};

use super::uri::Uri;
use crate::accounts::{Caller, Meter};
use crate::error::Failure;
use crate::search::Searcher;

pub struct Services {
    pub meter: Meter,
    searcher: Arc<Searcher>,
    verified: Mutex<Option<(Instant, Option<Arc<organization::Publishers>>)>>,
}

impl Services {
    pub fn new(searcher: Arc<Searcher>, meter: Meter) -> Self {
        Self { meter, searcher, verified: Mutex::default() }
    }

    pub async fn run(
        &self,
        request: Request,
        caller: &Caller,
        now: Timestamp,
    ) -> Result<Value, Failure> {
        let resource = match request {
            Request::Search(search) => return Ok(self.search(&search, now).await?.into()),
            Request::Fetch(Uri::Opportunity(id)) => self.opportunity(&id, now).await,
            Request::Fetch(Uri::Organization(slug)) => self.organization(&slug, now).await,
            Request::Fetch(uri @ (Uri::Usage | Uri::Credits)) => {
                self.account(uri, caller, now).await
            }
        };
        Ok(json!(resource?))
    }
}
