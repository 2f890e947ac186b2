//! Budgets that are exact across processes, and refuse the call when they cannot be counted.

use jiff::{SignedDuration, Timestamp};
use strum::VariantArray;

pub use super::counters::Kind;
use super::counters::{Counters, Exhausted, Period, Reservation};
use super::lock::Lock;
use super::{PrivateDir, StateDir, StateError};
use crate::error::{Code, Failure};

const COUNTERS_FILE: &str = "policy-counters.json";
const LOCK: &str = "policy-counters.lock";
const DRAFTS_KEPT_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

pub async fn spend(state: &StateDir, kind: Kind, now: Timestamp) -> Result<Reservation, Failure> {
    update(state, |counters| counters.spend(kind, now).map_err(|why| refusal(kind, why))).await
}

fn refusal(kind: Kind, Exhausted { period, until, is_ahead }: Exhausted) -> Failure {
    let failure = Code::RateLimited.because(format!(
        "The local {kind} budget of {} per {period} is used up. Try again at {until}.",
        kind.cap(period)
    ));
    if is_ahead {
        return failure.adding(
            "It was counted when this machine's clock read later than now; tell the person.",
        );
    }
    failure
}

pub struct Left {
    pub kind: Kind,
    pub this_minute: u64,
    pub today: u64,
    /// What a call would be told now.
    pub refusal: Option<Failure>,
}

/// Spends nothing, since the counters are not written back.
pub async fn left(state: &StateDir, now: Timestamp) -> Result<Vec<Left>, Failure> {
    let directory = state.open()?;
    let _lock = Lock::acquire(&directory, LOCK).await?;
    let mut counters = load(&directory)?;
    let left = |&kind| Left {
        kind,
        this_minute: counters.left(kind, Period::Minute, now),
        today: counters.left(kind, Period::Day, now),
        refusal: counters.spend(kind, now).err().map(|why| refusal(kind, why)),
    };
    Ok(Kind::VARIANTS.iter().map(left).collect())
}

/// A refund that fails leaves the unit spent, which is the safe side.
pub async fn refund(state: &StateDir, reservation: Reservation) {
    let refunded = update(state, |counters| {
        counters.refund(reservation);
        Ok(())
    });
    let _ = refunded.await;
}

/// What processes that were killed while counting left behind.
pub fn remove_drafts(state: &StateDir, now: Timestamp) {
    if let Ok(directory) = state.open() {
        directory.remove_older(now - DRAFTS_KEPT_FOR, |name| {
            name.starts_with(COUNTERS_FILE) && name.ends_with(".tmp")
        });
    }
}

async fn update<T>(
    state: &StateDir,
    change: impl FnOnce(&mut Counters) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let directory = state.open()?;
    let _lock = Lock::acquire(&directory, LOCK).await?;
    let mut counters = load(&directory)?;
    let outcome = change(&mut counters)?;
    directory.rewrite(COUNTERS_FILE, serde_json::json!(counters).to_string().as_bytes())?;
    Ok(outcome)
}

fn load(directory: &PrivateDir) -> Result<Counters, StateError> {
    let Some(content) = directory.read_trusted(COUNTERS_FILE)? else {
        return Ok(Counters::default());
    };
    Counters::parse(&content).ok_or_else(|| StateError::UntrustedFile {
        path: directory.join(COUNTERS_FILE),
        reason: "it does not hold valid counters",
    })
}
