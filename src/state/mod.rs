//! The state directory: private files, locks, budgets and the audit log.
//!
//! The formats are 0.1's, so that both versions can share a directory.

pub mod audit;
pub mod budget;
mod counters;
mod lock;
mod private;

use std::io;
use std::path::{Path, PathBuf};

pub use private::{Draft, PrivateDir};

use crate::error::{Code, Failure};
use crate::text::{Clean, limits};

#[derive(Debug, Clone)]
pub struct StateDir {
    path: PathBuf,
}

impl StateDir {
    pub fn new(path: PathBuf) -> Self {
        Self { path }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Creates or verifies the directory. Called at each use, since it can change under us.
    pub fn open(&self) -> Result<PrivateDir, StateError> {
        PrivateDir::ensure(self.path.clone())
    }
}

#[derive(Debug, thiserror::Error)]
pub enum StateError {
    #[error(
        "Cannot use {}: {cause}. Make the state directory writable, with free space, or choose \
         another with --state-dir.",
        shown(path)
    )]
    Unusable { path: PathBuf, cause: io::Error },
    #[error("Refusing {}: {reason}. Choose another directory with --state-dir.", shown(path))]
    UnsafeDirectory { path: PathBuf, reason: &'static str },
    #[error("Refusing to trust {}: {reason}. Delete it, then try again.", shown(path))]
    UntrustedFile { path: PathBuf, reason: &'static str },
    #[error("Another process holds the lock {}. Try again in a few seconds.", shown(path))]
    Busy { path: PathBuf },
}

impl StateError {
    /// For `map_err`: names the path that an operation failed on.
    pub fn at(path: &Path) -> impl FnOnce(io::Error) -> Self {
        move |cause| Self::Unusable { path: path.to_owned(), cause }
    }
}

fn shown(path: &Path) -> Clean {
    Clean::new(&path.to_string_lossy(), limits::PATH)
}

impl From<StateError> for Failure {
    fn from(error: StateError) -> Self {
        let code = match error {
            StateError::Busy { .. } => Code::RateLimited,
            _ => Code::PolicyDenied,
        };
        code.because(error.to_string())
    }
}
