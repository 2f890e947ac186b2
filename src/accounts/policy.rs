//! Limits, costs and permissions: the defaults, and the policy file that overrides them.

use std::collections::BTreeMap;
use std::fs::File;
use std::path::Path;

use serde::Deserialize;
use serde_with::rust::maps_duplicate_key_is_error;

use super::{Caller, Operation};
use crate::error::{Code, Failure};
use crate::text::{Clean, limits, read_saved};

const DEFAULT_LIMITS: Limits = Limits { per_minute: 120, per_day: 2000, monthly_credits: 20_000 };

#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub per_minute: u32,
    pub per_day: u32,
    pub monthly_credits: u32,
}

/// Unknown members are refused: a misspelt `deny` must not allow.
#[derive(Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Policy {
    defaults: Terms,
    /// By subject.
    #[serde(with = "maps_duplicate_key_is_error")]
    accounts: BTreeMap<String, Terms>,
    #[serde(with = "maps_duplicate_key_is_error")]
    costs: BTreeMap<Operation, u32>,
}

#[derive(Debug, Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
struct Terms {
    allow: Option<bool>,
    allow_operations: Option<Vec<Operation>>,
    deny_operations: Option<Vec<Operation>>,
    per_minute: Option<u32>,
    per_day: Option<u32>,
    monthly_credits: Option<u32>,
}

impl Policy {
    pub fn read(path: &Path) -> Result<Self, String> {
        let read = || -> Result<Self, Box<dyn std::error::Error>> {
            let content = read_saved(File::open(path)?)?;
            // Serde would also read a struct from a list.
            if content.trim_ascii_start().starts_with(b"[") {
                return Err("it must be a JSON object".into());
            }
            let policy: Self = serde_json::from_slice(&content)?;
            match policy.costs.keys().find(|operation| operation.default_cost().is_none()) {
                Some(free) => Err(format!("{free} is always free").into()),
                None => Ok(policy),
            }
        };
        read().map_err(|cause| {
            format!(
                "The policy file is unusable: {}.",
                Clean::new(&cause.to_string(), limits::PATH)
            )
        })
    }

    pub fn limits(&self, caller: &Caller) -> Limits {
        Limits {
            per_minute: self
                .term(caller, |terms| terms.per_minute)
                .unwrap_or(DEFAULT_LIMITS.per_minute),
            per_day: self.term(caller, |terms| terms.per_day).unwrap_or(DEFAULT_LIMITS.per_day),
            monthly_credits: self
                .term(caller, |terms| terms.monthly_credits)
                .unwrap_or(DEFAULT_LIMITS.monthly_credits),
        }
    }

    pub fn cost(&self, operation: Operation) -> Option<u32> {
        self.costs.get(&operation).copied().or(operation.default_cost())
    }

    pub fn permits(&self, caller: &Caller, operation: Operation) -> Result<(), Failure> {
        let allowed = self.term(caller, |terms| terms.allow_operations.as_ref());
        let denied = self.term(caller, |terms| terms.deny_operations.as_ref());
        let refused = if self.term(caller, |terms| terms.allow) == Some(false) {
            "any operation".to_owned()
        } else if allowed.is_some_and(|list| !list.contains(&operation))
            || denied.is_some_and(|list| list.contains(&operation))
        {
            operation.to_string()
        } else {
            return Ok(());
        };
        Err(Code::PermissionDenied.because(format!(
            "This server's policy does not allow you {refused}. Ask its operator."
        )))
    }

    /// An account's own term, or else the file's default.
    fn term<'a, T>(&'a self, caller: &Caller, read: impl Fn(&'a Terms) -> Option<T>) -> Option<T> {
        let own = match caller {
            Caller::Account(id) => self.accounts.get(&id.subject),
            Caller::Anonymous(_) => None,
        };
        own.and_then(&read).or_else(|| read(&self.defaults))
    }
}
