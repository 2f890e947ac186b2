//! Getting a fresh catalog: from another process's work, by revalidation, or by a download.

use std::sync::Arc;

use jiff::{SignedDuration, Timestamp};

use super::build::{self, Keep};
use super::cache::{Cache, Stamp, StoredFile};
use super::{Catalog, Held};
use crate::error::{Code, Failure};
use crate::hub::{Export, Hub};

const LONGEST_LIFETIME: i64 = 300;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Urge {
    IfStale,
    Regardless,
}

/// The stored catalog if its stamp passes `wanted`, without opening again the one in `held`.
pub fn stored(cache: &Cache, held: Option<&Held>, wanted: impl Fn(&Stamp) -> bool) -> Option<Held> {
    let stamp = cache.stamp().filter(wanted)?;
    let catalog = match held {
        Some(held) if held.stamp.file == stamp.file => held.catalog.clone(),
        _ => Arc::new(cache.load(stamp.file.as_ref()?)?),
    };
    Some(Held { catalog, stamp })
}

pub async fn refresh(
    hub: &Hub,
    cache: Option<Cache>,
    held: Option<Held>,
    urge: Urge,
) -> Result<Held, Failure> {
    let Some(cache) = cache.map(Arc::new) else { return ask(hub, None, held).await };
    let turn = cache.lock().await;
    let held = stored(&cache, held.as_ref(), |_| true).or(held);
    if let Some(held) = &held
        && urge == Urge::IfStale
        && held.stamp.is_fresh(Timestamp::now())
    {
        return Ok(held.clone());
    }
    if turn.is_none() {
        // The files are still the other process's.
        return ask(hub, None, held).await;
    }
    // First, so that what a killed process left cannot fill the disk.
    cache.sweep(held.as_ref().and_then(|held| held.stamp.file.as_ref()), Timestamp::now());
    let fresh = ask(hub, Some(cache.clone()), held).await?;
    if fresh.stamp.file.is_some() {
        cache.save(&fresh.stamp);
        cache.sweep(fresh.stamp.file.as_ref(), Timestamp::now());
    }
    Ok(fresh)
}

async fn ask(
    hub: &Hub,
    mut cache: Option<Arc<Cache>>,
    held: Option<Held>,
) -> Result<Held, Failure> {
    loop {
        let asked_at = Timestamp::now();
        let held_etag = held.as_ref().and_then(|held| held.stamp.etag.clone());
        let Export { body, etag, max_age, age } = hub.export(held_etag.as_deref()).await?;
        // A 304 need not repeat the lifetime.
        let held_lifetime = held.as_ref().filter(|_| body.is_none()).map(|held| held.stamp.max_age);
        let max_age = max_age.or(held_lifetime).unwrap_or(0);
        let as_of = asked_at - SignedDuration::from_secs(age);
        let fresh_until = asked_at
            + SignedDuration::from_secs(max_age.saturating_sub(age).clamp(0, LONGEST_LIFETIME));
        let stamped = |catalog, etag, file| Held {
            catalog,
            stamp: Stamp { etag, as_of, max_age, fresh_until, file },
        };
        let Some(body) = body else {
            let Held { catalog, stamp } = held.ok_or_else(interrupted)?;
            return Ok(stamped(catalog, etag.or(held_etag), stamp.file));
        };
        // If the disk gives way, the next turn of the loop builds in memory.
        let cache = cache.take();
        let build = move || -> Result<Option<(Catalog, Option<StoredFile>)>, Failure> {
            Ok(match cache {
                Some(cache) => cache.build(body)?.map(|(catalog, file)| (catalog, Some(file))),
                None => Some((build::in_memory(body, Keep::NoProse)?, None)),
            })
        };
        if let Some((catalog, file)) =
            tokio::task::spawn_blocking(build).await.map_err(|_| interrupted())??
        {
            return Ok(stamped(Arc::new(catalog), etag, file));
        }
    }
}

pub fn interrupted() -> Failure {
    Code::ExecFailed.because("Indexing hit a fault in this program.")
}
