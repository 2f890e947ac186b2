//! The catalog: an indexed copy of the Hub's export, in one SQLite database that never changes.

mod build;
mod cache;
mod facts;
mod fields;
mod keeper;
mod labels;
mod refresh;
mod terms;

use std::fs::File;
use std::sync::{Mutex, OnceLock, PoisonError};

use rusqlite::{Connection, OptionalExtension, Params};
use serde::de::DeserializeOwned;
use serde_json::Value;

pub use build::from_snapshot;
pub use facts::{Facts, Summary};
pub use keeper::{Held, Keeper};
pub use labels::{Label, Labels, label_key};
pub use refresh::Urge;
pub use terms::{Entry, Posting, Word, negated};

use crate::error::{Code, Failure};
use crate::standard::Listing;

/// A record's position in the export.
pub type Number = u32;

/// The database could not be read or written.
#[derive(Debug, thiserror::Error)]
pub enum IndexError {
    #[error(transparent)]
    Sqlite(#[from] rusqlite::Error),
    #[error("an entry cannot be decoded")]
    Encoding(#[from] postcard::Error),
    #[error("a record cannot be decoded")]
    Record,
    #[error("its file has changed")]
    Resized,
}

impl From<IndexError> for Failure {
    fn from(error: IndexError) -> Self {
        Code::ExecFailed.because(format!("The local catalog is unusable: {error}. Try again."))
    }
}

pub struct Catalog {
    pub summary: Summary,
    /// By record number.
    pub facts: Vec<Facts>,
    database: Mutex<Connection>,
    /// The database's file and its length, unless it is in memory.
    file: Option<(File, u64)>,
    /// By record number, those that have been shown.
    listings: Vec<OnceLock<Box<Listing>>>,
    /// Read at first use, since most searches need neither.
    labels: OnceLock<Labels>,
    vocabulary: OnceLock<Vec<Word>>,
}

impl Catalog {
    fn open(database: Connection) -> Result<Self, IndexError> {
        let facts: Vec<Facts> = part(&database, "facts")?;
        Ok(Self {
            listings: facts.iter().map(|_| OnceLock::new()).collect(),
            summary: part(&database, "summary")?,
            facts,
            database: Mutex::new(database),
            file: None,
            labels: OnceLock::new(),
            vocabulary: OnceLock::new(),
        })
    }

    /// SQLite reads what was cut off an open file as zeros, and can take that for no match.
    pub fn check_length(&self) -> Result<(), IndexError> {
        let is_whole =
            |(file, length): &(File, u64)| file.metadata().is_ok_and(|now| now.len() == *length);
        self.file.as_ref().is_none_or(is_whole).then_some(()).ok_or(IndexError::Resized)
    }

    pub fn is_open(&self, number: Number, now: jiff::Timestamp) -> bool {
        self.facts[number as usize].timing.availability(now.as_millisecond()).is_open()
    }

    pub fn labels(&self) -> Result<&Labels, IndexError> {
        self.lazy_part(&self.labels, "labels")
    }

    /// The words that a misspelling could be of, in order, each with how many records use it.
    pub fn vocabulary(&self) -> Result<&[Word], IndexError> {
        self.lazy_part(&self.vocabulary, "vocabulary").map(Vec::as_slice)
    }

    pub fn entry(&self, stem: &str) -> Result<Entry, IndexError> {
        Ok(decoded(&self.database(), "SELECT entry FROM terms WHERE stem = ?", [stem])?
            .unwrap_or_default())
    }

    /// The records that hold exactly these words in a row.
    pub fn with_phrase(&self, words: &[String]) -> Result<Vec<Number>, IndexError> {
        // A word is letters and digits alone, so nothing in it can be FTS5 syntax.
        let phrase = format!("\"{}\"", words.join(" "));
        self.numbers("SELECT rowid FROM phrases WHERE phrases MATCH ?", &phrase)
    }

    pub fn applying_at(&self, link: &str) -> Result<Vec<Number>, IndexError> {
        self.numbers("SELECT number FROM records WHERE apply_link = ?", link)
    }

    fn numbers(&self, select: &str, key: &str) -> Result<Vec<Number>, IndexError> {
        let database = self.database();
        let mut select = database.prepare_cached(select)?;
        Ok(select.query_map([key], |row| row.get(0))?.collect::<Result<_, _>>()?)
    }

    pub fn listing(&self, number: Number) -> Result<&Listing, IndexError> {
        let cell = &self.listings[number as usize];
        if let Some(listing) = cell.get() {
            return Ok(listing);
        }
        let record = self.record_where("SELECT json FROM records WHERE number = ?", [number])?;
        let listing = record.as_ref().and_then(Listing::read).ok_or(IndexError::Record)?;
        Ok(cell.get_or_init(|| listing.into()))
    }

    /// Whole in a snapshot's catalog; any other keeps no prose.
    pub fn record(&self, id: &str) -> Result<Option<Value>, IndexError> {
        self.record_where("SELECT json FROM records WHERE id = ?", [id])
    }

    fn record_where(&self, select: &str, key: impl Params) -> Result<Option<Value>, IndexError> {
        let json: Option<String> =
            self.database().prepare_cached(select)?.query_row(key, |row| row.get(0)).optional()?;
        json.map(|json| serde_json::from_str(&json).map_err(|_| IndexError::Record)).transpose()
    }

    fn lazy_part<'a, T: DeserializeOwned>(
        &self,
        cell: &'a OnceLock<T>,
        name: &str,
    ) -> Result<&'a T, IndexError> {
        if let Some(loaded) = cell.get() {
            return Ok(loaded);
        }
        let loaded = part(&self.database(), name)?;
        Ok(cell.get_or_init(|| loaded))
    }

    fn database(&self) -> std::sync::MutexGuard<'_, Connection> {
        // Nothing is ever written, so a panic cannot have left it half changed.
        self.database.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn part<T: DeserializeOwned>(database: &Connection, name: &str) -> Result<T, IndexError> {
    decoded(database, "SELECT content FROM parts WHERE name = ?", [name])?.ok_or(IndexError::Record)
}

fn decoded<T: DeserializeOwned>(
    database: &Connection,
    select: &str,
    key: impl Params,
) -> Result<Option<T>, IndexError> {
    let mut select = database.prepare_cached(select)?;
    let decode = |row: &rusqlite::Row<'_>| Ok(postcard::from_bytes(row.get_ref(0)?.as_blob()?));
    Ok(select.query_row(key, decode).optional()?.transpose()?)
}
