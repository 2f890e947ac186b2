//! Filters that own up: a record that one cannot judge is left out, and counted.

mod labelled;
mod unjudged;

use super::Gap;
use super::catalog::{Catalog, Facts, IndexError};
use super::query::{Dates, Query};
use crate::standard::{Availability, DEFAULT_CURRENCY, Millis, counts_as, currency_code};
use crate::text::spelling::nearest;
use unjudged::{Unjudged, Verdict};

pub struct Filter<'a> {
    query: &'a Query,
    dates: Dates,
    now: Millis,
    /// By record number, if an ecosystem, a category or an organization was asked for.
    labelled: Option<Vec<bool>>,
    /// By the catalog's currency number: whether amounts in it can be compared.
    comparable: Vec<bool>,
    unjudged: unjudged::Counts,
    gaps: Vec<Gap>,
}

impl<'a> Filter<'a> {
    pub fn new(
        catalog: &Catalog,
        query: &'a Query,
        dates: Dates,
        now: Millis,
    ) -> Result<Self, IndexError> {
        let mut gaps = Vec::new();
        let labelled = labelled::records(catalog, query, &mut gaps)?;
        let currencies = &catalog.summary.currencies;
        let wanted = currency_code(query.currency.as_deref().unwrap_or(DEFAULT_CURRENCY));
        let comparable: Vec<bool> =
            currencies.iter().map(|code| counts_as(code, &wanted)).collect();
        if query.currency.is_some() && !comparable.contains(&true) {
            let near = nearest(&wanted, currencies.iter().map(String::as_str));
            let shown = if near.is_empty() {
                currencies.iter().map(String::as_str).collect()
            } else {
                near
            };
            gaps.push(Gap::unknown_value("currency", shown));
        }
        Ok(Self {
            query,
            dates,
            now,
            labelled,
            comparable,
            unjudged: unjudged::Counts::default(),
            gaps,
        })
    }

    pub fn admits(&mut self, number: usize, facts: &Facts) -> bool {
        fn any_of<T: PartialEq>(wanted: &[T], value: Option<T>) -> bool {
            wanted.is_empty() || value.is_some_and(|value| wanted.contains(&value))
        }
        let query = self.query;
        let plainly_fits = self.labelled.as_ref().is_none_or(|labelled| labelled[number])
            && any_of(&query.funding_type, facts.funding_type)
            && any_of(&query.status, facts.timing.status)
            && (query.availability.is_empty()
                || query.availability.contains(&facts.timing.availability(self.now)));
        plainly_fits && {
            let online = query.online.map_or(Ok(true), |wanted| {
                Ok(facts.online.ok_or(Unjudged::OnlineUnstated)? == wanted)
            });
            let posted = self.dates.posted_after.map_or(Ok(true), |from| {
                Ok(facts.posted_at.ok_or(Unjudged::PostedUnstated)? >= from.as_millisecond())
            });
            let verdicts = [
                self.award(facts),
                self.pool(facts),
                self.currency(facts),
                self.deadline(facts),
                online,
                posted,
            ];
            self.unjudged.tally(&verdicts)
        }
    }

    /// The figure that the award sort goes by.
    pub fn comparable_award(&self, facts: &Facts) -> Option<f64> {
        facts.amounts.highest().filter(|_| self.in_currency(facts).is_ok())
    }

    pub fn take_gaps(&mut self) -> Vec<Gap> {
        self.gaps.drain(..).chain(std::mem::take(&mut self.unjudged).gaps()).collect()
    }

    fn in_currency(&self, facts: &Facts) -> Result<(), Unjudged> {
        let is_comparable =
            self.comparable[facts.currency.ok_or(Unjudged::CurrencyUnstated)? as usize];
        is_comparable.then_some(()).ok_or(Unjudged::OtherCurrency)
    }

    fn award(&self, facts: &Facts) -> Verdict {
        let Query { min_award, max_award, .. } = self.query;
        if min_award.or(*max_award).is_none() {
            return Ok(true);
        }
        let amounts = facts.amounts;
        amounts.highest().or(amounts.pool).ok_or(Unjudged::NoAmount)?;
        self.in_currency(facts)?;
        let (lowest, highest) =
            amounts.lowest().zip(amounts.highest()).ok_or(Unjudged::PoolOnly)?;
        let reaches = min_award.is_none_or(|least| highest >= least);
        let stoops = max_award.is_none_or(|most| lowest <= most);
        // "Up to 50,000" does not say whether an award can be as small as 1,000.
        let is_ruled_out =
            (!reaches && amounts.max.is_some()) || (!stoops && amounts.min.is_some());
        if (reaches && stoops) || is_ruled_out {
            Ok(!is_ruled_out)
        } else {
            Err(Unjudged::OpenEnded)
        }
    }

    fn pool(&self, facts: &Facts) -> Verdict {
        let Some(least) = self.query.min_budget else { return Ok(true) };
        let pool = facts.amounts.pool.ok_or(Unjudged::NoPool)?;
        self.in_currency(facts)?;
        Ok(pool >= least)
    }

    /// Without an amount, `currency` is a filter by itself.
    fn currency(&self, facts: &Facts) -> Verdict {
        let Query { currency, min_award, max_award, min_budget, .. } = self.query;
        if currency.is_none() || min_award.or(*max_award).or(*min_budget).is_some() {
            return Ok(true);
        }
        match self.in_currency(facts) {
            Err(Unjudged::OtherCurrency) => Ok(false),
            other => other.map(|()| true),
        }
    }

    fn deadline(&self, facts: &Facts) -> Verdict {
        let Dates { deadline_after: after, deadline_before: before, .. } = self.dates;
        if after.or(before).is_none() {
            return Ok(true);
        }
        match (facts.timing.apply_by(self.now), facts.timing.availability(self.now)) {
            (Some(at), _) => Ok(after.is_none_or(|after| at >= after.as_millisecond())
                && before.is_none_or(|before| at <= before.as_millisecond())),
            (None, Availability::Rolling) => Err(Unjudged::RollingDeadline),
            (None, Availability::Undated | Availability::Upcoming) => Err(Unjudged::NoDeadline),
            (None, _) => Ok(false),
        }
    }
}
