//! Where usage is kept. Changes that arrive together share one transaction, so a busy account
//! costs one lock and one write, however many calls it has in flight.

mod postgres;
mod sqlite;

use std::collections::BTreeMap;
use std::time::Duration;

use tokio::sync::{mpsc, oneshot};

use super::usage::Tally;
use super::{AccountId, Usage};
use crate::error::{Code, Failure};
use crate::state::{StateDir, StateError};
use crate::text::{Clean, log};

const SCHEMA_VERSION: i32 = 1;
const LARGEST_BATCH: usize = 1024;
const PATIENCE: Duration = Duration::from_secs(5);

/// The same in both databases.
const TABLE: &str = "CREATE TABLE rfphub_accounts (
    issuer TEXT NOT NULL, subject TEXT NOT NULL,
    minute_ends BIGINT NOT NULL DEFAULT 0, minute_calls BIGINT NOT NULL DEFAULT 0,
    day_ends BIGINT NOT NULL DEFAULT 0, day_calls BIGINT NOT NULL DEFAULT 0,
    month_ends BIGINT NOT NULL DEFAULT 0, month_credits BIGINT NOT NULL DEFAULT 0,
    granted_credits BIGINT NOT NULL DEFAULT 0 CHECK (granted_credits >= 0),
    PRIMARY KEY (issuer, subject)
)";
const SELECT_ALL: &str = "SELECT * FROM rfphub_accounts ORDER BY issuer, subject";
/// An upsert, so that it locks the row whether or not it was there.
const LOCK_ROW: &str = "INSERT INTO rfphub_accounts (issuer, subject) VALUES ($1, $2)
    ON CONFLICT (issuer, subject) DO UPDATE SET subject = excluded.subject RETURNING *";
const WRITE_ROW: &str =
    "UPDATE rfphub_accounts SET minute_ends = $1, minute_calls = $2, day_ends = $3,
    day_calls = $4, month_ends = $5, month_credits = $6, granted_credits = $7
    WHERE issuer = $8 AND subject = $9";

type Columns = [i64; 7];

fn to_columns(Usage { minute, day, month, granted }: Usage) -> Columns {
    [minute.ends, minute.count, day.ends, day.count, month.ends, month.count, granted]
}

/// `column` reads a row of the table by position.
fn from_row<E>(column: impl Fn(usize) -> Result<i64, E>) -> Result<Usage, E> {
    let tally = |at| Ok(Tally { ends: column(at)?, count: column(at + 1)? });
    Ok(Usage { minute: tally(2)?, day: tally(4)?, month: tally(6)?, granted: column(8)? })
}

#[derive(Debug, thiserror::Error)]
pub enum LedgerError {
    #[error("--ledger {0}.")]
    Address(&'static str),
    #[error("The ledger has schema version {0}, which needs a newer release of this program.")]
    Version(i32),
    #[error("The ledger's database failed: {0}.")]
    Database(Clean),
    #[error(
        "ledger.sqlite in the state directory cannot be opened: {0}. Free some space if the disk is \
         full. If the file is damaged, restore it from a backup, or move it away to start afresh."
    )]
    File(Clean),
    #[error("The ledger's database did not answer in time.")]
    TimedOut,
    #[error(transparent)]
    State(#[from] StateError),
}

impl LedgerError {
    fn database(error: impl std::error::Error + 'static) -> Self {
        Self::Database(crate::http::innermost(&error))
    }
}

pub enum Location {
    StateDir(StateDir),
    Postgres(String),
}

enum Store {
    Sqlite(sqlite::Store),
    Postgres(Box<postgres::Store>),
}

/// Changes an account's usage, and returns how to tell its caller once that is committed.
type Change = Box<dyn FnOnce(&mut Usage) -> Report + Send>;
type Report = Box<dyn FnOnce() + Send>;
/// In order of account, so that two replicas never lock the same rows in opposite orders.
type Batch = BTreeMap<AccountId, Vec<Change>>;

fn apply(changes: Vec<Change>, usage: &mut Usage) -> Vec<Report> {
    changes.into_iter().map(|change| change(usage)).collect()
}

pub struct Ledger(mpsc::Sender<(AccountId, Change)>);

impl Ledger {
    pub async fn open(location: &Location) -> Result<Self, LedgerError> {
        let store = Store::open(location).await?;
        let (changes, queue) = mpsc::channel(LARGEST_BATCH);
        tokio::spawn(commit_in_batches(store, queue));
        Ok(Self(changes))
    }

    pub async fn accounts(location: &Location) -> Result<Vec<(AccountId, Usage)>, LedgerError> {
        match Store::open(location).await? {
            Store::Sqlite(store) => store.all(),
            Store::Postgres(mut store) => store.all().await,
        }
    }

    /// Returns only once the change is committed. Fails closed.
    pub async fn update<T: Send + 'static>(
        &self,
        account: &AccountId,
        change: impl FnOnce(&mut Usage) -> T + Send + 'static,
    ) -> Result<T, Failure> {
        let (reply, committed) = oneshot::channel();
        let change: Change = Box::new(move |usage| {
            // A caller who has gone gets no result, and so owes nothing.
            let outcome = (!reply.is_closed()).then(|| change(usage));
            Box::new(move || drop(outcome.map(|outcome| reply.send(outcome))))
        });
        let _ = self.0.send((account.clone(), change)).await;
        committed.await.map_err(|_| {
            Code::Unavailable.because(
                "The ledger cannot be reached, so the call cannot be metered. Try again shortly.",
            )
        })
    }
}

impl Store {
    async fn open(location: &Location) -> Result<Self, LedgerError> {
        Ok(match location {
            Location::StateDir(state) => Self::Sqlite(sqlite::Store::open(state)?),
            Location::Postgres(url) => {
                Self::Postgres(Box::new(within_patience(postgres::Store::open(url)).await?))
            }
        })
    }
}

async fn within_patience<T>(
    work: impl Future<Output = Result<T, LedgerError>>,
) -> Result<T, LedgerError> {
    tokio::time::timeout(PATIENCE, work).await.map_err(|_| LedgerError::TimedOut)?
}

async fn commit_in_batches(mut store: Store, mut queue: mpsc::Receiver<(AccountId, Change)>) {
    let mut waiting = Vec::new();
    while queue.recv_many(&mut waiting, LARGEST_BATCH).await > 0 {
        let mut batch = Batch::new();
        for (account, change) in waiting.drain(..) {
            batch.entry(account).or_default().push(change);
        }
        let committed = match &mut store {
            Store::Sqlite(store) => store.commit(batch).await,
            Store::Postgres(store) => within_patience(store.commit(batch)).await,
        };
        match committed {
            Ok(reports) => reports.into_iter().for_each(|report| report()),
            // The reports were dropped, which is how their callers learn of it.
            Err(error) => {
                log::event("ledger_failed", serde_json::json!({ "cause": error.to_string() }))
            }
        }
    }
}
