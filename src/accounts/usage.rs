//! The charging rules. Every ledger applies these, and has none of its own.

use jiff::civil::Date;
use jiff::tz::TimeZone;
use jiff::{Timestamp, ToSpan};
use serde::Serialize;

use super::Limits;
use crate::error::{Code, Failure};

/// A count that starts again when its period ends.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Tally {
    /// In seconds since the epoch.
    pub ends: i64,
    pub count: i64,
}

impl Tally {
    /// A period that ends later than it should keeps its count: a slow clock gains nothing.
    pub fn current(self, period_end: i64) -> Self {
        if self.ends >= period_end { self } else { Self { ends: period_end, count: 0 } }
    }

    fn lifts_at(self) -> Timestamp {
        Timestamp::from_second(self.ends).unwrap_or(Timestamp::MAX)
    }

    /// Counts one call in this minute, or refuses it.
    pub fn count_call(&mut self, per_minute: u32, now: Timestamp) -> Result<(), Failure> {
        *self = self.current(end_of(60, now));
        if self.count >= per_minute.into() {
            let message = format!(
                "The rate limit of {per_minute} calls a minute is reached. It lifts at {}.",
                self.lifts_at()
            );
            return Err(Code::RateLimited.because(message));
        }
        self.count += 1;
        Ok(())
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Usage {
    /// Every call, failed ones too.
    pub minute: Tally,
    /// Calls that were charged.
    pub day: Tally,
    /// Credits spent from the monthly allowance.
    pub month: Tally,
    /// Credits that an operator granted. They never lapse, and are spent last.
    pub granted: i64,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Statement {
    pub rate_limit: Allowance,
    pub daily_quota: Allowance,
    pub monthly_credits: Allowance,
    pub granted_credits: i64,
    pub balance: i64,
}

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Allowance {
    pub limit: u32,
    pub used: i64,
    pub remaining: i64,
    pub resets_at: Timestamp,
}

impl Allowance {
    fn of(tally: Tally, limit: u32) -> Self {
        Self {
            limit,
            used: tally.count,
            remaining: (i64::from(limit) - tally.count).max(0),
            resets_at: tally.lifts_at(),
        }
    }
}

impl Usage {
    pub fn count_call(&mut self, limits: &Limits, now: Timestamp) -> Result<(), Failure> {
        self.minute.count_call(limits.per_minute, now)
    }

    pub fn affords(&self, cost: u32, limits: &Limits, now: Timestamp) -> Result<(), Failure> {
        let Statement { daily_quota: day, monthly_credits: month, balance, .. } =
            self.statement(limits, now);
        if day.remaining == 0 {
            let message = format!(
                "The daily quota of {} calls is used up. It lifts at {}.",
                day.limit, day.resets_at
            );
            Err(Code::QuotaExceeded.because(message))
        } else if balance < cost.into() {
            Err(Code::CreditBalanceInsufficient.because(format!(
                "This operation costs {cost}, and the credit balance is {balance}. The monthly {} \
                 credits renew at {}; the operator can grant more.",
                month.limit, month.resets_at
            )))
        } else {
            Ok(())
        }
    }

    /// All of the cost or none of it.
    pub fn charge(&mut self, cost: u32, limits: &Limits, now: Timestamp) -> Result<(), Failure> {
        self.affords(cost, limits, now)?;
        *self = self.current(now);
        let from_allowance =
            Allowance::of(self.month, limits.monthly_credits).remaining.min(cost.into());
        self.day.count += 1;
        self.month.count += from_allowance;
        self.granted -= i64::from(cost) - from_allowance;
        Ok(())
    }

    pub fn grant(&mut self, credits: u32) {
        self.granted = self.granted.saturating_add(credits.into());
    }

    pub fn statement(&self, limits: &Limits, now: Timestamp) -> Statement {
        let Self { minute, day, month, granted } = self.current(now);
        let monthly_credits = Allowance::of(month, limits.monthly_credits);
        Statement {
            rate_limit: Allowance::of(minute, limits.per_minute),
            daily_quota: Allowance::of(day, limits.per_day),
            balance: monthly_credits.remaining + granted,
            monthly_credits,
            granted_credits: granted,
        }
    }

    fn current(&self, now: Timestamp) -> Self {
        Self {
            minute: self.minute.current(end_of(60, now)),
            day: self.day.current(end_of(86_400, now)),
            month: self.month.current(end_of_month(now)),
            granted: self.granted,
        }
    }
}

pub fn end_of(period_seconds: i64, now: Timestamp) -> i64 {
    (now.as_second() / period_seconds + 1) * period_seconds
}

fn end_of_month(now: Timestamp) -> i64 {
    let next: Date =
        now.to_zoned_datetime(TimeZone::UTC).date().first_of_month().saturating_add(1.month());
    next.to_zoned_datetime(TimeZone::UTC).map_or(i64::MAX, |start| start.timestamp().as_second())
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    const LIMITS: Limits = Limits { per_minute: 5, per_day: 40, monthly_credits: 20 };

    #[test]
    fn the_allowance_renews_with_the_month_and_a_grant_outlives_it() {
        let at = |text: &str| text.parse::<Timestamp>().unwrap();
        let mut usage = Usage::default();
        usage.grant(5);
        usage.charge(22, &LIMITS, at("2027-12-31T23:59:59Z")).unwrap();
        assert_eq!(usage.statement(&LIMITS, at("2027-12-31T23:59:59Z")).balance, 3);
        assert_eq!(usage.statement(&LIMITS, at("2027-11-30T00:00:00Z")).balance, 3);
        assert_eq!(usage.statement(&LIMITS, at("2028-01-01T00:00:00Z")).balance, 23);
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn what_was_charged_is_exactly_what_is_gone(
            granted in 0..20_u32,
            costs in prop::collection::vec(0..7_u32, 0..40),
        ) {
            let now = Timestamp::UNIX_EPOCH;
            let mut usage = Usage::default();
            usage.grant(granted);
            let mut left = i64::from(LIMITS.monthly_credits + granted);
            for cost in costs {
                let is_affordable = i64::from(cost) <= left;
                prop_assert_eq!(usage.charge(cost, &LIMITS, now).is_ok(), is_affordable);
                left -= if is_affordable { i64::from(cost) } else { 0 };
                prop_assert_eq!(usage.statement(&LIMITS, now).balance, left);
                prop_assert!(usage.granted >= 0);
            }
        }
    }
}
