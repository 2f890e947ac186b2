//! A lock across processes: a directory that exists while it is held.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::private::{create_afresh, create_directory, patiently};
use super::{PrivateDir, StateError};

const RETRY_EVERY: Duration = Duration::from_millis(5);
const PATIENCE: Duration = Duration::from_secs(2);
const STALE_AFTER: Duration = Duration::from_secs(5);
const OWNER_FILE: &str = "owner";
const BREAKER_FILE: &str = "lock-breaker";

/// Released on drop. Never hold one across an `await`.
pub struct Lock {
    path: PathBuf,
    since: Instant,
}

impl Lock {
    /// Waits asynchronously, so that other calls go on meanwhile.
    pub async fn acquire(directory: &PrivateDir, name: &str) -> Result<Self, StateError> {
        let started = Instant::now();
        loop {
            if let Some(lock) = Self::try_acquire(directory, name)? {
                return Ok(lock);
            }
            if started.elapsed() >= PATIENCE {
                return Err(StateError::Busy { path: directory.join(name) });
            }
            tokio::time::sleep(RETRY_EVERY).await;
        }
    }

    pub fn try_acquire(directory: &PrivateDir, name: &str) -> Result<Option<Self>, StateError> {
        let path = directory.join(name);
        let mut created = create_directory(&path);
        if created.is_err() && is_stale(&path) {
            break_stale(directory, name)?;
            created = create_directory(&path);
        }
        match created {
            Ok(()) => {
                // Only for a person who finds the lock, so a failure here costs nothing.
                if let Ok(mut owner) = create_afresh(&path.join(OWNER_FILE)) {
                    let _ = owner.write_all(std::process::id().to_string().as_bytes());
                }
                Ok(Some(Self { path, since: Instant::now() }))
            }
            Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(None),
            Err(cause) => Err(StateError::Unusable { path, cause }),
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // After a long suspension the lock has been broken, and what is there is someone else's.
        if self.since.elapsed() < STALE_AFTER {
            let _ = patiently(|| fs::remove_file(self.path.join(OWNER_FILE)));
            let _ = patiently(|| fs::remove_dir(&self.path));
        }
    }
}

/// Far in the future counts too: after the clock is set back, a dead lock would never age.
fn is_stale(path: &Path) -> bool {
    let modified = fs::symlink_metadata(path).and_then(|metadata| metadata.modified());
    modified.is_ok_and(|at| at.elapsed().unwrap_or_else(|ahead| ahead.duration()) > STALE_AFTER)
}

fn break_stale(directory: &PrivateDir, name: &str) -> Result<(), StateError> {
    // Two processes can both see a stale lock. Without this, the slower would rename the live
    // lock that the faster has taken since. The kernel releases it if we die.
    let breaker = directory.open_for_update(BREAKER_FILE)?;
    let path = directory.join(name);
    if matches!(breaker.try_lock(), Err(fs::TryLockError::WouldBlock)) || !is_stale(&path) {
        return Ok(());
    }
    let suffix = getrandom::u64().unwrap_or_default() >> 16;
    let aside = directory.join(&format!("{name}.stale.{}.{suffix:012x}", std::process::id()));
    if fs::rename(&path, &aside).is_ok() {
        let _ = fs::remove_dir_all(&aside).or_else(|_| fs::remove_file(&aside));
    }
    Ok(())
}
