//! Turning an export into a catalog, a record at a time.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::PathBuf;
use std::sync::Arc;

use rusqlite::{Connection, params};
use serde::Serialize;
use serde_json::Value;

use super::labels::LabelWriter;
use super::refresh::interrupted;
use super::terms::TermWriter;
use super::{Catalog, Facts, IndexError, Number, Posting, Summary, fields};
use crate::error::{Code, Failure};
use crate::hub::read_export;
use crate::standard::Listing;
use crate::text::{Clean, as_utf8, limits};

/// No journal: a database that was not finished is never used.
const SCHEMA: &str = "
    PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; PRAGMA temp_store = MEMORY;
    BEGIN;
    CREATE TABLE parts (name TEXT PRIMARY KEY, content BLOB);
    CREATE TABLE records (number INTEGER PRIMARY KEY, id TEXT UNIQUE, apply_link TEXT, json TEXT);
    CREATE INDEX by_apply_link ON records (apply_link);
    CREATE TABLE terms (stem TEXT PRIMARY KEY, entry BLOB);
    CREATE VIRTUAL TABLE phrases USING fts5(words, content = '', columnsize = 0, tokenize = 'ascii');
    INSERT INTO phrases (phrases, rank) VALUES ('hashsize', 8000000);
";
/// Most of a record's bytes, which no row shows.
const PROSE: [&str; 7] = [
    "description",
    "summary",
    "eligibility",
    "prerequisites",
    "additionalReferences",
    "serviceAgreement",
    "milestones",
];

#[derive(Debug, thiserror::Error)]
pub enum BuildError {
    #[error(transparent)]
    Export(#[from] Failure),
    #[error(transparent)]
    Storage(#[from] IndexError),
}

impl From<BuildError> for Failure {
    fn from(error: BuildError) -> Self {
        match error {
            BuildError::Export(failure) => failure,
            BuildError::Storage(error) => error.into(),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    WholeRecords,
    NoProse,
}

pub async fn from_snapshot(path: PathBuf) -> Result<Arc<Catalog>, Failure> {
    let file = File::open(&path)
        .map_err(|cause| Code::ExecFailed.because(format!("It cannot be opened: {cause}.")));
    let build = || Ok(Arc::new(in_memory(as_utf8(file?), Keep::WholeRecords)?));
    let built = tokio::task::spawn_blocking(build).await.unwrap_or_else(|_| Err(interrupted()));
    built.map_err(|Failure { code, message, .. }| {
        let path = Clean::new(&path.to_string_lossy(), limits::PATH);
        code.because(format!(
            "The snapshot {path} is unusable. {message} Give --snapshot a whole export of the Hub."
        ))
    })
}

pub fn in_memory(export: impl Read, keep: Keep) -> Result<Catalog, BuildError> {
    let database = Connection::open_in_memory().map_err(IndexError::from)?;
    write(&database, export, keep)?;
    Ok(Catalog::open(database)?)
}

pub fn write(database: &Connection, export: impl Read, keep: Keep) -> Result<(), BuildError> {
    database.execute_batch(SCHEMA).map_err(IndexError::from)?;
    let mut writer = Writer::new(database, keep);
    let mut stored = Ok(());
    let manifest = read_export(export, &mut |record| {
        stored = writer.add(record);
        stored.is_ok()
    });
    stored?;
    let manifest = manifest?;
    let unreadable = manifest.count as usize - writer.facts.len();
    if unreadable * 10 > manifest.count as usize {
        return Err(Code::ExecFailed
            .because("More than a tenth of the export's records cannot be read.")
            .into());
    }
    Ok(writer.finish(Summary {
        unreadable,
        generated_at: manifest.generated_at,
        ..Summary::default()
    })?)
}

struct Writer<'a> {
    database: &'a Connection,
    keep: Keep,
    numbers: BTreeMap<String, Number>,
    currencies: BTreeMap<String, u32>,
    facts: Vec<Facts>,
    labels: LabelWriter,
    terms: TermWriter,
    version: crc32fast::Hasher,
}

impl<'a> Writer<'a> {
    fn new(database: &'a Connection, keep: Keep) -> Self {
        Self {
            database,
            keep,
            numbers: BTreeMap::new(),
            currencies: BTreeMap::new(),
            facts: Vec::new(),
            labels: LabelWriter::default(),
            terms: TermWriter::new(),
            version: crc32fast::Hasher::new(),
        }
    }

    /// Skips what is no record, or repeats an id.
    fn add(&mut self, mut record: Value) -> Result<(), IndexError> {
        let is_new = |listing: &Listing| !self.numbers.contains_key(listing.id.unchecked());
        let has_room = self.facts.len() < Posting::MOST_RECORDS;
        let Some(listing) = Listing::read(&record).filter(|listing| has_room && is_new(listing))
        else {
            return Ok(());
        };
        let (id, number) = (listing.id.unchecked(), self.facts.len() as Number);
        self.numbers.insert(id.to_owned(), number);
        let unused = self.currencies.len() as u32;
        self.facts.push(Facts::of(&record, &listing, |code| {
            *self.currencies.entry(code).or_insert(unused)
        }));
        self.labels.add(number, &listing);
        let words = self.terms.add(number, &fields::passages(&record));
        if let (Keep::NoProse, Some(members)) = (self.keep, record.as_object_mut()) {
            members.retain(|name, _| !PROSE.contains(&name.as_str()));
        }
        let json = serde_json::to_string(&record).map_err(|_| IndexError::Record)?;
        self.version.update(words.as_bytes());
        self.version.update(json.as_bytes());
        self.database
            .prepare_cached("INSERT INTO phrases (rowid, words) VALUES (?, ?)")?
            .execute(params![number, words])?;
        self.database.prepare_cached("INSERT INTO records VALUES (?, ?, ?, ?)")?.execute(
            params![number, id, listing.apply_link.as_ref().map(|link| link.unchecked()), json],
        )?;
        Ok(())
    }

    fn finish(mut self, mut summary: Summary) -> Result<(), IndexError> {
        for (rank, &number) in (0..).zip(self.numbers.values()) {
            self.facts[number as usize].id_rank = rank;
        }
        summary.version = self.version.finalize();
        summary.currencies = self.currencies.keys().cloned().collect();
        summary.currencies.sort_by_key(|code| self.currencies[code]);
        let (entries, vocabulary) = self.terms.finish();
        for (stem, entry) in entries {
            insert(self.database, "INSERT INTO terms VALUES (?, ?)", &stem, &entry)?;
        }
        const PART: &str = "INSERT INTO parts VALUES (?, ?)";
        insert(self.database, PART, "summary", &summary)?;
        insert(self.database, PART, "facts", &self.facts)?;
        insert(self.database, PART, "labels", &self.labels.finish())?;
        insert(self.database, PART, "vocabulary", &vocabulary)?;
        Ok(self.database.execute_batch("COMMIT")?)
    }
}

fn insert(
    database: &Connection,
    statement: &str,
    key: &str,
    value: &impl Serialize,
) -> Result<(), IndexError> {
    database.prepare_cached(statement)?.execute(params![key, postcard::to_stdvec(value)?])?;
    Ok(())
}
