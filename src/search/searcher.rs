//! The one search behind every door: a catalog if there is one, else the Hub's list.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use jiff::Timestamp;
use tokio::sync::OnceCell;

use super::catalog::{self, Catalog, IndexError, Keeper, Urge};
use super::matches::Matches;
use super::results::SourceKind;
use super::{Query, Results, Row, Source, duplicates, hub_list};
use crate::config::Origin;
use crate::error::{Code, Failure};
use crate::hub::{Hub, Record};
use crate::standard::Listing;
use crate::state::StateDir;

/// How a caller waits for a download.
pub struct Wait<'a> {
    /// `None` waits for as long as the download takes.
    pub patience: Option<Duration>,
    /// Called when the wait starts and each second after, with the seconds so far.
    pub on_tick: &'a (dyn Fn(u32) + Sync),
}

impl<'a> Wait<'a> {
    pub fn for_a_call(on_tick: &'a (dyn Fn(u32) + Sync)) -> Self {
        Self { patience: Some(Duration::from_secs(8)), on_tick }
    }
}

enum Supply {
    Hub(Keeper),
    Snapshot(PathBuf, OnceCell<Arc<Catalog>>),
}

pub struct Searcher {
    hub: Arc<Hub>,
    supply: Supply,
}

impl Searcher {
    /// With a snapshot, neither a search nor a fetch asks the Hub.
    pub fn new(hub: Arc<Hub>, state: StateDir, snapshot: Option<PathBuf>) -> Self {
        let supply = match snapshot {
            Some(path) => Supply::Snapshot(path, OnceCell::new()),
            None => Supply::Hub(Keeper::new(hub.clone(), state)),
        };
        Self { hub, supply }
    }

    pub fn origin(&self) -> &Origin {
        self.hub.origin()
    }

    pub async fn search(
        &self,
        query: &Query,
        now: Timestamp,
        waiting: &Wait<'_>,
    ) -> Result<Results, Failure> {
        let dates = query.dates(now)?;
        let answer = |catalog: &Catalog, source| {
            let mut matches = Matches::of(catalog, query, dates, now)?;
            let page =
                matches.page((query.page() - 1).saturating_mul(query.limit()), query.limit());
            let row = |number| Ok(Row::of(catalog.listing(number)?, self.origin(), now));
            Ok(Results {
                source,
                total: matches.total(),
                page: query.page(),
                limit: query.limit(),
                total_pages: matches.total().div_ceil(query.limit()).max(1),
                items: page.into_iter().map(row).collect::<Result<_, IndexError>>()?,
                facets: query.facets.then(|| matches.facets(catalog)).transpose()?,
                gaps: matches.gaps,
            })
        };
        match self.with_catalog(now, waiting, answer).await {
            Err(why) if self.hub().is_some() => self.search_the_list(query, now, &why).await,
            outcome => outcome,
        }
    }

    /// `why` is what kept the catalog away.
    pub async fn search_the_list(
        &self,
        query: &Query,
        now: Timestamp,
        why: &Failure,
    ) -> Result<Results, Failure> {
        hub_list::search(self.hub().ok_or_else(|| why.clone())?, query, now, why).await
    }

    /// `None` with a snapshot, which is read alone.
    pub fn hub(&self) -> Option<&Hub> {
        matches!(self.supply, Supply::Hub(_)).then_some(&self.hub)
    }

    /// Asks the Hub whether the catalog is current, however fresh it is.
    pub async fn revalidate(&self, waiting: &Wait<'_>) -> Result<(), Failure> {
        match &self.supply {
            Supply::Hub(keeper) => {
                wait(keeper.refreshed(Urge::Regardless), waiting).await.map(drop)
            }
            Supply::Snapshot(..) => Ok(()),
        }
    }

    /// What a search would find here without asking the Hub, and whether it could use it as it is.
    pub async fn stored(&self, now: Timestamp) -> Result<Option<(Source, bool)>, Failure> {
        let Supply::Hub(keeper) = &self.supply else {
            let waiting = Wait::for_a_call(&drop);
            return self.with_catalog(now, &waiting, |_, source| Ok(Some((source, true)))).await;
        };
        let as_of = keeper.stored_as_of();
        Ok(as_of
            .map(|_| (Source::new(SourceKind::Catalog, as_of, now), keeper.at_hand().is_some())))
    }

    /// From the Hub itself, so that the record someone acts on is current.
    pub async fn record(&self, id: &str, now: Timestamp) -> Result<(Record, Source), Failure> {
        if let Some(hub) = self.hub() {
            return Ok((hub.record(id).await?, Source::new(SourceKind::Hub, Some(now), now)));
        }
        let look_up = |catalog: &Catalog, source| {
            Ok(catalog.record(id)?.and_then(Record::read).map(|record| (record, source)))
        };
        let found = self.with_catalog(now, &Wait::for_a_call(&drop), look_up).await?;
        found.ok_or_else(|| {
            Code::NotFound.because(
                "The snapshot has no such record. Ids are case-sensitive; take one from a search.",
            )
        })
    }

    /// `None` when no catalog is at hand: this never waits for one.
    pub fn likely_duplicates(&self, new: &Listing, now: Timestamp) -> Option<Vec<Listing>> {
        let catalog = match &self.supply {
            Supply::Hub(keeper) => keeper.at_hand()?.catalog,
            Supply::Snapshot(_, loaded) => loaded.get()?.clone(),
        };
        duplicates::likely(&catalog, new, now).ok()
    }

    /// Runs `read` on a current catalog. One that proves damaged is rebuilt, once.
    pub async fn with_catalog<T>(
        &self,
        now: Timestamp,
        waiting: &Wait<'_>,
        read: impl Fn(&Catalog, Source) -> Result<T, IndexError>,
    ) -> Result<T, Failure> {
        let keeper = match &self.supply {
            Supply::Hub(keeper) => keeper,
            Supply::Snapshot(path, loaded) => {
                let catalog = loaded
                    .get_or_try_init(async || catalog::from_snapshot(path.clone()).await)
                    .await?;
                return Ok(read(
                    catalog,
                    Source::new(SourceKind::Snapshot, catalog.summary.generated_at, now),
                )?);
            }
        };
        let read = |held: catalog::Held| {
            held.catalog.check_length()?;
            read(&held.catalog, Source::new(SourceKind::Catalog, Some(held.stamp.as_of), now))
        };
        let current = async || match keeper.at_hand() {
            Some(held) => Ok(held),
            None => wait(keeper.refreshed(Urge::IfStale), waiting).await,
        };
        if let Ok(answer) = read(current().await?) {
            return Ok(answer);
        }
        keeper.discard();
        Ok(read(current().await?)?)
    }
}

async fn wait<T>(
    work: impl Future<Output = Result<T, Failure>>,
    waiting: &Wait<'_>,
) -> Result<T, Failure> {
    let mut work = std::pin::pin!(work);
    for seconds in (0..).take_while(|&seconds| {
        waiting.patience.is_none_or(|most| u64::from(seconds) < most.as_secs())
    }) {
        (waiting.on_tick)(seconds);
        if let Ok(outcome) = tokio::time::timeout(Duration::from_secs(1), &mut work).await {
            return outcome;
        }
    }
    Err(Code::ExecFailed.because("It is still downloading; try again shortly."))
}
