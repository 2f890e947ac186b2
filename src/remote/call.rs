//! What the HTTP layer and the tool handler tell each other about one request.

use std::net::IpAddr;
use std::sync::{Mutex, PoisonError};

use super::oauth::Grant;
use crate::accounts::{Caller, Operation};
use crate::error::{Code, Failure};
use crate::text::sha256_hex;

#[derive(Debug, Clone, Default)]
pub struct Outcome {
    /// A pseudonym, since a subject is often an email address.
    pub account: Option<String>,
    pub operation: Option<Operation>,
    pub failure: Option<Code>,
    /// Whether the result is redacted and names its server, so that its frame need not be parsed again.
    pub is_finished: bool,
    /// What a new token should have. Set, it turns the reply into a 403.
    pub missing_scopes: Option<Vec<&'static str>>,
}

pub struct Context {
    pub caller: Caller,
    /// `None` when the server is anonymous.
    scopes: Option<Vec<String>>,
    outcome: Mutex<Outcome>,
}

impl Context {
    pub fn new(grant: Option<Grant>, address: IpAddr) -> Self {
        let account =
            grant.as_ref().map(|grant| sha256_hex(&grant.account.subject)[..12].to_owned());
        let (caller, scopes) = match grant {
            Some(Grant { account, scopes }) => (Caller::Account(account), Some(scopes)),
            None => (Caller::Anonymous(address), None),
        };
        Self { caller, scopes, outcome: Mutex::new(Outcome { account, ..Outcome::default() }) }
    }

    pub fn authorize(&self, operation: Operation) -> Result<(), Failure> {
        let holds = |scope: &str| {
            self.scopes.as_ref().is_none_or(|held| held.iter().any(|held| held == scope))
        };
        if holds(operation.scope()) {
            return Ok(());
        }
        // With those it has, so that a client which asks for just these loses none.
        let needed = Operation::SCOPES
            .into_iter()
            .filter(|scope| holds(scope) || *scope == operation.scope());
        self.note(|outcome| outcome.missing_scopes = Some(needed.collect()));
        Err(Code::PermissionDenied
            .because(format!("{operation} needs the scope {}.", operation.scope())))
    }

    pub fn note(&self, change: impl FnOnce(&mut Outcome)) {
        change(&mut self.outcome.lock().unwrap_or_else(PoisonError::into_inner));
    }

    pub fn outcome(&self) -> Outcome {
        self.outcome.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }
}
