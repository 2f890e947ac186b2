//! Budgets that are exact across processes, and refuse the call when they cannot be counted.

use jiff::Timestamp;

pub use super::counters::Kind;
use super::counters::{Counters, Exhausted, Reservation};
use super::lock::Lock;
use super::{PrivateDir, StateDir, StateError};
use crate::error::{Code, Failure};

const COUNTERS_FILE: &str = "policy-counters.json";
const LOCK: &str = "policy-counters.lock";

pub async fn spend(state: &StateDir, kind: Kind, now: Timestamp) -> Result<Reservation, Failure> {
    update(state, |counters| {
        counters.spend(kind, now).map_err(|Exhausted { period, until }| {
            Code::RateLimited.because(format!(
                "The local {kind} budget of {} per {period} is used up. \
                 Try again at {until}.",
                kind.cap(period)
            ))
        })
    })
    .await
}

/// A refund that fails leaves the unit spent, which is the safe side.
pub async fn refund(state: &StateDir, reservation: Reservation) {
    let refunded = update(state, |counters| {
        counters.refund(reservation);
        Ok(())
    });
    let _ = refunded.await;
}

async fn update<T>(
    state: &StateDir,
    change: impl FnOnce(&mut Counters) -> Result<T, Failure>,
) -> Result<T, Failure> {
    let directory = state.open()?;
    let _lock = Lock::acquire(&directory, LOCK).await?;
    let mut counters = load(&directory)?;
    let outcome = change(&mut counters)?;
    directory.replace(COUNTERS_FILE, serde_json::json!(counters).to_string().as_bytes())?;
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
