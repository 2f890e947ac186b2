//! Hands out a fresh catalog or none. The download belongs to the process, not to a call.

use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use futures_util::FutureExt;
use futures_util::future::{BoxFuture, Shared};
use jiff::Timestamp;

use super::Catalog;
use super::cache::{Cache, Stamp};
use super::refresh::{Urge, interrupted, refresh, stored};
use crate::error::Failure;
use crate::hub::Hub;
use crate::state::{StateDir, budget};

const REST_AFTER_FAILURE: Duration = Duration::from_secs(60);

#[derive(Clone)]
pub struct Held {
    pub catalog: Arc<Catalog>,
    pub stamp: Stamp,
}

type Refreshing = Shared<BoxFuture<'static, Result<Held, Failure>>>;

#[derive(Default)]
struct Slot {
    held: Option<Held>,
    refreshing: Option<Refreshing>,
    failed: Option<(Instant, Failure)>,
}

pub struct Keeper {
    hub: Arc<Hub>,
    state: StateDir,
    slot: Arc<Mutex<Slot>>,
}

impl Keeper {
    pub fn new(hub: Arc<Hub>, state: StateDir) -> Self {
        Self { hub, state, slot: Arc::default() }
    }

    /// A fresh catalog from memory or disk, without a word to the Hub.
    pub fn at_hand(&self) -> Option<Held> {
        let is_fresh = |stamp: &Stamp| stamp.is_fresh(Timestamp::now());
        let mut slot = lock(&self.slot);
        if !slot.held.as_ref().is_some_and(|held| is_fresh(&held.stamp)) {
            slot.held = Some(stored(&self.cache()?, slot.held.as_ref(), is_fresh)?);
        }
        slot.held.clone()
    }

    pub fn stored_as_of(&self) -> Option<Timestamp> {
        Some(self.cache()?.stamp()?.as_of)
    }

    /// Joins the refresh that is running, or starts one. Dropping the future does not stop it.
    pub async fn refreshed(&self, urge: Urge) -> Result<Held, Failure> {
        let refreshing = {
            let mut slot = lock(&self.slot);
            if let Some((_, failure)) =
                slot.failed.as_ref().filter(|(at, _)| at.elapsed() < REST_AFTER_FAILURE)
            {
                return Err(failure.clone());
            }
            let held = slot.held.clone();
            slot.refreshing.get_or_insert_with(|| self.start(held, urge)).clone()
        };
        refreshing.await
    }

    /// For a catalog that turned out to be damaged: the next call builds another.
    pub fn discard(&self) {
        lock(&self.slot).held = None;
        self.cache().inspect(Cache::forget);
    }

    fn cache(&self) -> Option<Cache> {
        Cache::open(&self.state, self.hub.origin())
    }

    fn start(&self, held: Option<Held>, urge: Urge) -> Refreshing {
        // Here, because a server that only searches has no other moment for housekeeping.
        budget::remove_drafts(&self.state, Timestamp::now());
        let (hub, cache, slot) = (self.hub.clone(), self.cache(), self.slot.clone());
        let task = tokio::spawn(async move {
            let outcome = AssertUnwindSafe(refresh(&hub, cache, held, urge))
                .catch_unwind()
                .await
                .unwrap_or_else(|_| Err(interrupted()));
            let mut slot = lock(&slot);
            slot.refreshing = None;
            match &outcome {
                Ok(fresh) => slot.held = Some(fresh.clone()),
                Err(failure) => slot.failed = Some((Instant::now(), failure.clone())),
            }
            outcome
        });
        task.map(|joined| joined.unwrap_or_else(|_| Err(interrupted()))).boxed().shared()
    }
}

fn lock(slot: &Mutex<Slot>) -> MutexGuard<'_, Slot> {
    slot.lock().unwrap_or_else(PoisonError::into_inner)
}
