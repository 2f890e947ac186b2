//! One line for each call: which arguments it had, never their values.

use std::fs;
use std::io::{Read, Seek, SeekFrom, Write};
use std::time::Instant;

use jiff::Timestamp;
use serde_json::{Map, Value, json};

use super::budget::Kind;
use super::lock::Lock;
use super::{PrivateDir, StateDir, StateError};
use crate::error::Code;
use crate::text::{Clean, instant};

const LOG: &str = "audit.log";
const PREVIOUS_LOG: &str = "audit.log.1";
const LOCK: &str = "audit.lock";
const ROTATE_AT: u64 = 5 << 20;
/// Names come from the caller, who must not be able to flush the log with one call.
const LONGEST_NAME: usize = 64;
const MOST_KEYS: usize = 32;

/// A call that has started.
pub struct Entry {
    at: Timestamp,
    started: Instant,
    tool: Clean,
    keys: Vec<Clean>,
    bytes: usize,
}

impl Entry {
    pub fn begin(tool: &str, arguments: &Map<String, Value>, now: Timestamp) -> Self {
        let mut keys: Vec<&String> = arguments.keys().collect();
        keys.sort_unstable();
        Self {
            at: now,
            started: Instant::now(),
            tool: Clean::new(tool, LONGEST_NAME),
            keys: keys.iter().take(MOST_KEYS).map(|key| Clean::new(key, LONGEST_NAME)).collect(),
            bytes: serde_json::to_vec(arguments).map_or(0, |compact| compact.len()),
        }
    }

    /// Writes the line. A log that cannot be written never fails the call.
    pub fn finish(self, state: &StateDir, kind: Kind, failure: Option<Code>) {
        let line = json!({
            "at": instant(self.at),
            "tool": self.tool,
            "kind": kind,
            "status": failure.map_or("ok", Code::as_str),
            "inputSummary": { "keys": self.keys, "bytes": self.bytes },
            "durationMs": self.started.elapsed().as_millis(),
        });
        let _ = append(state, &format!("{line}\n"));
    }
}

fn append(state: &StateDir, line: &str) -> Result<(), StateError> {
    let directory = state.open()?;
    let mut log = directory.open_for_append(LOG)?;
    if is_full(log.metadata()) {
        drop(log);
        // A failed rotation loses only the rotation.
        let _ = rotate(&directory);
        log = directory.open_for_append(LOG)?;
    }
    let line = if ends_mid_line(&mut log) { &format!("\n{line}") } else { line };
    log.write_all(line.as_bytes()).map_err(StateError::at(&directory.join(LOG)))
}

/// As a full disk leaves it.
fn ends_mid_line(log: &mut fs::File) -> bool {
    let mut last = [0];
    log.seek(SeekFrom::End(-1)).and_then(|_| log.read_exact(&mut last)).is_ok() && last != *b"\n"
}

fn rotate(directory: &PrivateDir) -> Result<(), StateError> {
    let path = directory.join(LOG);
    // Checked again under the lock: another process may have just rotated.
    if let Some(_lock) = Lock::try_acquire(directory, LOCK)?
        && is_full(fs::symlink_metadata(&path))
    {
        fs::rename(&path, directory.join(PREVIOUS_LOG)).map_err(StateError::at(&path))?;
    }
    Ok(())
}

fn is_full(metadata: std::io::Result<fs::Metadata>) -> bool {
    metadata.is_ok_and(|metadata| metadata.len() >= ROTATE_AT)
}
