//! Remote accounts: what each may do, what it has used, and the ledger that remembers.

mod anonymous;
mod id;
mod ledger;
mod operation;
mod policy;
mod usage;

use std::net::IpAddr;

use jiff::Timestamp;

pub use id::AccountId;
pub use ledger::{Ledger, LedgerError, Location};
pub use operation::Operation;
pub use policy::{Limits, Policy};
pub use usage::{Statement, Usage};

use crate::error::{Code, Failure};
use anonymous::AddressLimiter;

#[derive(Debug, Clone)]
pub enum Caller {
    Account(AccountId),
    Anonymous(IpAddr),
}

/// Meters calls. Anonymous callers have a rate limit alone, and no ledger.
pub struct Meter {
    pub policy: Policy,
    ledger: Option<Ledger>,
    addresses: AddressLimiter,
}

impl Meter {
    pub fn new(policy: Policy, ledger: Option<Ledger>) -> Self {
        Self { policy, ledger, addresses: AddressLimiter::default() }
    }

    /// Counts a call against the rate limit, whatever becomes of it. `operation` is `None` when the
    /// arguments name none. Refuses early what [`charge`](Self::charge) would refuse.
    pub async fn admit(
        &self,
        caller: &Caller,
        operation: Option<Operation>,
        now: Timestamp,
    ) -> Result<(), Failure> {
        let limits = self.policy.limits(caller);
        let permitted =
            operation.map_or(Ok(()), |operation| self.policy.permits(caller, operation));
        let cost = operation
            .filter(|_| permitted.is_ok())
            .and_then(|operation| self.policy.cost(operation));
        match caller {
            Caller::Anonymous(address) => self.addresses.admit(*address, limits.per_minute, now)?,
            Caller::Account(id) => {
                let admit = move |usage: &mut Usage| {
                    usage.count_call(&limits, now)?;
                    cost.map_or(Ok(()), |cost| usage.affords(cost, &limits, now))
                };
                self.ledger()?.update(id, admit).await??;
            }
        }
        permitted
    }

    /// For a result that is ready and not yet sent.
    pub async fn charge(
        &self,
        caller: &Caller,
        operation: Operation,
        now: Timestamp,
    ) -> Result<(), Failure> {
        let (Caller::Account(id), Some(cost)) = (caller, self.policy.cost(operation)) else {
            return Ok(());
        };
        let limits = self.policy.limits(caller);
        self.ledger()?.update(id, move |usage| usage.charge(cost, &limits, now)).await?
    }

    pub async fn statement(&self, caller: &Caller, now: Timestamp) -> Result<Statement, Failure> {
        let Caller::Account(id) = caller else { return Err(no_accounts()) };
        let usage = self.ledger()?.update(id, |usage| *usage).await?;
        Ok(usage.statement(&self.policy.limits(caller), now))
    }

    fn ledger(&self) -> Result<&Ledger, Failure> {
        self.ledger.as_ref().ok_or_else(no_accounts)
    }
}

fn no_accounts() -> Failure {
    Code::PermissionDenied
        .because("This server is anonymous: it has no accounts, usage or credits.")
}
