//! The ledger as a file in the state directory, which several processes may share.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rusqlite::{Connection, ToSql, TransactionBehavior};
use serde_json::json;

use super::{
    AccountId, Batch, LOCK_ROW, LedgerError, PATIENCE, Report, SCHEMA_VERSION, SELECT_ALL, TABLE,
    Usage, WRITE_ROW, apply, from_row, to_columns,
};
use crate::state::StateDir;
use crate::text::log;

const FILE: &str = "ledger.sqlite";

impl From<rusqlite::Error> for LedgerError {
    fn from(error: rusqlite::Error) -> Self {
        Self::database(error)
    }
}

#[derive(Clone)]
pub struct Store(Arc<Mutex<Database>>);

struct Database {
    connection: Connection,
    state: StateDir,
    file: Option<u64>,
}

impl Database {
    fn open(state: &StateDir) -> Result<Self, LedgerError> {
        let directory = state.open()?;
        if directory.open_trusted(FILE)?.is_none() {
            // Created by us, so that it and the journals that copy its mode are private.
            directory.open_for_append(FILE)?;
        }
        let mut database = Connection::open(directory.join(FILE))?;
        database.busy_timeout(PATIENCE)?;
        let setup = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
        match setup.pragma_query_value(None, "user_version", |row| row.get(0))? {
            0 => {
                setup.execute_batch(&format!("{TABLE}; PRAGMA user_version = {SCHEMA_VERSION}"))?
            }
            SCHEMA_VERSION => {}
            newer => return Err(LedgerError::Version(newer)),
        }
        setup.commit()?;
        // Changing the mode does not wait for a process that is starting too; that one changes it.
        let _ = database.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL");
        Ok(Self { connection: database, state: state.clone(), file: file_number(state) })
    }
}

impl Store {
    pub fn open(state: &StateDir) -> Result<Self, LedgerError> {
        let database = Database::open(state).map_err(|error| match error {
            LedgerError::Database(cause) => LedgerError::File(cause),
            other => other,
        })?;
        Ok(Self(Arc::new(Mutex::new(database))))
    }

    pub fn all(&self) -> Result<Vec<(AccountId, Usage)>, LedgerError> {
        let database = &self.database().connection;
        let mut select = database.prepare(SELECT_ALL)?;
        let read = |row: &rusqlite::Row<'_>| {
            Ok((
                AccountId { issuer: row.get(0)?, subject: row.get(1)? },
                from_row(|at| row.get(at))?,
            ))
        };
        Ok(select.query_map([], read)?.collect::<Result<_, _>>()?)
    }

    /// On another thread, since it may wait for another process's lock.
    pub async fn commit(&self, batch: Batch) -> Result<Vec<Report>, LedgerError> {
        let store = self.clone();
        tokio::task::spawn_blocking(move || store.commit_now(batch))
            .await
            .map_err(LedgerError::database)?
    }

    fn commit_now(&self, batch: Batch) -> Result<Vec<Report>, LedgerError> {
        let mut database = self.database();
        if file_number(&database.state) != database.file {
            log::event("ledger_replaced", json!({}));
            // The old file's journal has the new one's name, and must not be replayed into it.
            let old = std::mem::replace(&mut database.connection, Connection::open_in_memory()?);
            let _ = old.execute_batch("PRAGMA wal_checkpoint(TRUNCATE)");
            drop(old);
            // No file has this number, so a failure to open is tried again.
            database.file = Some(0);
            *database = Database::open(&database.state)?;
        }
        let transaction =
            database.connection.transaction_with_behavior(TransactionBehavior::Immediate)?;
        let mut reports = Vec::new();
        for (AccountId { issuer, subject }, changes) in batch {
            let mut lock = transaction.prepare_cached(LOCK_ROW)?;
            let mut usage =
                lock.query_row([&issuer, &subject], |row| from_row(|at| row.get(at)))?;
            reports.extend(apply(changes, &mut usage));
            let columns = to_columns(usage);
            let values = columns
                .iter()
                .map(|value| value as &dyn ToSql)
                .chain([&issuer as &dyn ToSql, &subject]);
            transaction.prepare_cached(WRITE_ROW)?.execute(rusqlite::params_from_iter(values))?;
        }
        transaction.commit()?;
        Ok(reports)
    }

    fn database(&self) -> MutexGuard<'_, Database> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Changes when the file is deleted or replaced, after which SQLite would write on to nowhere.
#[cfg(unix)]
fn file_number(state: &StateDir) -> Option<u64> {
    use std::os::unix::fs::MetadataExt;

    Some(std::fs::metadata(state.path().join(FILE)).ok()?.ino())
}

/// Windows lets nobody delete or replace a database that is open.
#[cfg(windows)]
fn file_number(_: &StateDir) -> Option<u64> {
    None
}
