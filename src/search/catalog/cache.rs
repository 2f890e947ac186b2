//! The catalog's files under `cache/`. Whatever is wrong with one, it counts as absent.
//!
//! A database is written once under a name of its own. A small stamp file, replaced atomically,
//! says which database is current and until when.

use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Read};
use std::time::{Duration, Instant, SystemTime};

use jiff::{SignedDuration, Timestamp};
use rusqlite::{Connection, OpenFlags};
use serde::{Deserialize, Serialize};

use super::build::{self, BuildError, Keep};
use super::{Catalog, IndexError};
use crate::VERSION;
use crate::config::Origin;
use crate::search::language::glossary;
use crate::state::{PrivateDir, StateDir};
use crate::text::sha256_hex;

/// Raise it when the database's tables, encoding or weights change.
const FORMAT: u32 = 1;
/// Another process's download is waited for, but one that hangs must not stop ours.
const LOCK_PATIENCE: Duration = Duration::from_secs(30);
/// Up to this length, a checksum takes about a millisecond.
const ALWAYS_CHECKED: u64 = 4 << 20;
const UNUSED_FOR: SignedDuration = SignedDuration::from_hours(30 * 24);

/// When the Hub last vouched for a catalog.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Stamp {
    pub etag: Option<String>,
    /// When the reply left the Hub itself, so before any time in a proxy's cache.
    pub as_of: Timestamp,
    /// In seconds, as the Hub last stated it.
    pub max_age: i64,
    pub fresh_until: Timestamp,
    /// `None` for a catalog in memory.
    pub file: Option<StoredFile>,
}

impl Stamp {
    pub fn is_fresh(&self, now: Timestamp) -> bool {
        (self.as_of..self.fresh_until).contains(&now)
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredFile {
    build: u64,
    length: u64,
    modified: SystemTime,
    checksum: u32,
}

pub struct Cache {
    directory: PrivateDir,
    /// Of every file for this origin and format.
    prefix: String,
}

impl Cache {
    pub fn open(state: &StateDir, origin: &Origin) -> Option<Self> {
        // The glossary is compiled into the database, so it is part of the format.
        let glossary = glossary::SOURCES
            .iter()
            .fold(0, |sum, source| sum ^ crc32fast::hash(source.as_bytes()));
        let prefix = format!(
            "catalog-{}-{VERSION}-{FORMAT}-{glossary:08x}",
            &sha256_hex(origin.to_string())[..16]
        );
        Some(Self { directory: state.open().ok()?.child("cache").ok()?, prefix })
    }

    fn stamp_name(&self) -> String {
        format!("{}.json", self.prefix)
    }

    fn database_name(&self, build: u64) -> String {
        format!("{}.{build:016x}.sqlite", self.prefix)
    }

    pub fn stamp(&self) -> Option<Stamp> {
        serde_json::from_slice(&self.directory.read_trusted(&self.stamp_name()).ok()??).ok()
    }

    pub fn save(&self, stamp: &Stamp) {
        let _ = self
            .directory
            .replace(&self.stamp_name(), serde_json::json!(stamp).to_string().as_bytes());
    }

    pub fn forget(&self) {
        let _ = self.directory.remove(&self.stamp_name());
    }

    /// A large file is read whole only if it was touched since it was written.
    pub fn load(&self, stored: &StoredFile) -> Option<Catalog> {
        let name = self.database_name(stored.build);
        let file = self.directory.open_trusted(&name).ok()??;
        let metadata = file.metadata().ok()?;
        let is_intact = metadata.len() == stored.length
            && ((stored.length > ALWAYS_CHECKED
                && is_same_time(metadata.modified().ok()?, stored.modified))
                || checksum(&file).ok()? == stored.checksum);
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let database = Connection::open_with_flags(self.directory.join(&name), flags)
            .ok()
            .filter(|_| is_intact)?;
        // Keeps the shared lock, instead of taking it again for each statement.
        database.pragma_update(None, "locking_mode", "exclusive").ok()?;
        Some(Catalog { file: Some((file, stored.length)), ..Catalog::open(database).ok()? })
    }

    /// Held while downloading, so that processes take turns. The kernel frees it if we die. `None`
    /// when the turn never came.
    pub async fn lock(&self) -> Option<File> {
        let lock = self.directory.open_for_update(&format!("{}.lock", self.prefix)).ok()?;
        let started = Instant::now();
        while matches!(lock.try_lock(), Err(TryLockError::WouldBlock)) {
            if started.elapsed() > LOCK_PATIENCE {
                return None;
            }
            tokio::time::sleep(Duration::from_millis(10)).await;
        }
        Some(lock)
    }

    /// `Ok(None)` when the disk would not take it.
    pub fn build(&self, export: impl Read) -> Result<Option<(Catalog, StoredFile)>, BuildError> {
        let build = getrandom::u64().unwrap_or_default();
        let name = self.database_name(build);
        let written = self.write(&name, export).map(|file| {
            let stored = describe(build, &file?).ok()?;
            Some((self.load(&stored)?, stored))
        });
        if !matches!(written, Ok(Some(_))) {
            let _ = self.directory.remove(&name);
        }
        match written {
            Err(BuildError::Storage(_)) => Ok(None),
            other => other,
        }
    }

    fn write(&self, name: &str, export: impl Read) -> Result<Option<File>, BuildError> {
        // Created by us first, so that it is private from the start.
        let Ok(file) = self.directory.open_for_update(name) else { return Ok(None) };
        let database = Connection::open(self.directory.join(name)).map_err(IndexError::from)?;
        build::write(&database, export, Keep::NoProse)?;
        Ok(Some(file))
    }

    /// Removes replaced and unfinished databases, and what no version has used for a month.
    pub fn sweep(&self, current: Option<&StoredFile>, now: Timestamp) {
        let kept = current.map(|stored| self.database_name(stored.build));
        let is_ours = |name: &str| name.starts_with(&self.prefix);
        let is_spare = |name: &&String| {
            is_ours(name)
                && (name.ends_with(".sqlite") || name.ends_with(".tmp"))
                && Some(*name) != kept.as_ref()
        };
        for name in self.directory.names().iter().flatten().filter(is_spare) {
            self.directory.discard(name);
        }
        self.directory
            .remove_older(now - UNUSED_FOR, |name| name.starts_with("catalog-") && !is_ours(name));
    }
}

/// A copy that keeps a file's time, as a restored backup does, may keep only its milliseconds.
fn is_same_time(left: SystemTime, right: SystemTime) -> bool {
    left.duration_since(right).unwrap_or_else(|earlier| earlier.duration())
        <= Duration::from_millis(1)
}

fn describe(build: u64, file: &File) -> io::Result<StoredFile> {
    // On disk before a stamp names it, or a power cut could leave holes in a file that looks whole.
    file.sync_all()?;
    let metadata = file.metadata()?;
    Ok(StoredFile {
        build,
        length: metadata.len(),
        modified: metadata.modified()?,
        checksum: checksum(file)?,
    })
}

fn checksum(file: &File) -> io::Result<u32> {
    let mut reader = BufReader::with_capacity(1 << 17, file);
    let mut hasher = crc32fast::Hasher::new();
    while let chunk @ [_, ..] = reader.fill_buf()? {
        hasher.update(chunk);
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(hasher.finalize())
}
