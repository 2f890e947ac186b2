//! From a contract's predicates to the queries that the catalog already answers.

use jiff::{SignedDuration, Timestamp};
use serde_json::Value;

use super::funders::FunderTerms;
use super::values::{Malformed, Money, Operator};
use super::{Clause, Terms};
use crate::error::{Failure, Problem};
use crate::mcp::schema::Object;
use crate::remote::operations::filters;
use crate::remote::operations::tools::LONGEST_QUERY;
use crate::search::{Catalog, Gap, IndexError, Matches, Moment, Order, Query, Sort};
use crate::standard::{DEFAULT_CURRENCY, currency_code};

/// `Ok(false)` is well formed, but beyond the data.
pub type Applied = Result<bool, Malformed>;

#[derive(Default)]
pub struct Plan {
    /// The text, the ranges and the order.
    pub query: Query,
    /// Each as its place in the contract, and its type.
    pub unsupported: Vec<String>,
    /// For each, a record must match one of the queries, or if `false` none of them.
    sets: Vec<(Vec<Query>, bool)>,
    pub funders: FunderTerms,
    of_organizations: bool,
    apply_by: (Option<Timestamp>, Option<Timestamp>),
    posted_from: Option<Timestamp>,
}

impl Plan {
    pub fn new(terms: &Terms, of_organizations: bool, now: Timestamp) -> Result<Self, Failure> {
        let mut plan = Self { of_organizations, ..Self::default() };
        let mut problems = Vec::new();
        for (list, clauses) in [
            ("predicates", &terms.predicates),
            ("requested_output/sort", &terms.requested_output.sort),
        ] {
            for (index, clause) in clauses.iter().enumerate() {
                match if list == "predicates" {
                    plan.predicate(clause, now)
                } else {
                    plan.sort(clause)
                } {
                    Ok(true) => {}
                    Ok(false) => {
                        plan.unsupported.push(format!("{list}/{index}: {}", clause.describe()))
                    }
                    Err(why) => {
                        problems.push(Problem::at(&format!("/contract/value/{list}/{index}"), why))
                    }
                }
            }
        }
        let written = |at: Option<Timestamp>| at.map(|at| at.to_string());
        (plan.query.deadline_after, plan.query.deadline_before) =
            (written(plan.apply_by.0), written(plan.apply_by.1));
        plan.query.posted_after = written(plan.posted_from);
        if problems.is_empty() { Ok(plan) } else { Err(Failure::invalid_arguments(problems)) }
    }

    fn predicate(&mut self, clause: &Clause, now: Timestamp) -> Applied {
        match (clause.kind.as_str(), clause.metric.as_deref()) {
            _ if !clause.has_only(&["operator", "value"]) => Ok(false),
            ("funding_type", None) => self.set("fundingType", clause),
            (
                key @ ("status" | "availability" | "ecosystem" | "category" | "organization"),
                None,
            ) => self.set(key, clause),
            ("text", None) => self.text(clause),
            ("online", None) => self.online(clause),
            ("financial_metric", Some(metric @ ("award" | "budget"))) => self.money(metric, clause),
            ("date", Some(metric @ ("apply_by" | "posted_at"))) => self.date(metric, clause, now),
            ("count", Some(metric)) if self.of_organizations => self.funders.count(metric, clause),
            ("financial_metric" | "date" | "count", None) => Err("metric is required".into()),
            _ => Ok(false),
        }
    }

    fn set(&mut self, key: &str, clause: &Clause) -> Applied {
        let is_wanted = match clause.operator()? {
            Operator::Eq | Operator::In => true,
            Operator::Neq | Operator::NotIn => false,
            _ => return Err("operator must be eq, in, neq or not_in".into()),
        };
        let value = clause.value()?;
        let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
        if !(1..=20).contains(&values.len())
            || !values
                .iter()
                .all(|value| value.as_str().is_some_and(|text| !text.trim().is_empty()))
        {
            return Err("value must be a string, or a list of 1 to 20".into());
        }
        let query = |value: &Value| {
            let filter = Object::from_iter([(key.to_owned(), value.clone())]);
            filters::for_opportunities(&filter)
                .map_err(|failure| format!("value {}", failure.first_problem()))
        };
        let queries: Vec<Query> = values.iter().map(query).collect::<Result<_, _>>()?;
        if key == "organization" && self.of_organizations {
            let names = queries.iter().filter_map(|query| query.organization.clone());
            self.funders.names.push((names.collect(), is_wanted));
            // Leaving out a funder must not leave out the listings that it shares with others.
            if !is_wanted {
                return Ok(true);
            }
        }
        if is_wanted {
            narrow(&mut self.query.funding_type, &queries, |query| &query.funding_type)?;
            narrow(&mut self.query.status, &queries, |query| &query.status)?;
            narrow(&mut self.query.availability, &queries, |query| &query.availability)?;
        }
        self.sets.push((queries, is_wanted));
        Ok(true)
    }

    fn text(&mut self, clause: &Clause) -> Applied {
        let text = clause.text()?;
        if text.chars().count() > LONGEST_QUERY {
            return Err(format!("value must be at most {LONGEST_QUERY} characters long"));
        }
        let is_wanted = match clause.operator()? {
            Operator::Matches | Operator::Eq => true,
            Operator::Neq | Operator::NotIn => false,
            _ => return Err("operator must be matches".into()),
        };
        // The first ranks the results, and any further one only narrows them.
        if is_wanted && self.query.q.is_none() {
            self.query.q = Some(text.into());
        } else {
            self.sets.push((vec![Query { q: Some(text.into()), ..Query::default() }], is_wanted));
        }
        Ok(true)
    }

    fn online(&mut self, clause: &Clause) -> Applied {
        let value = clause.value()?.as_bool().ok_or("value must be true or false")?;
        let wanted = match clause.operator()? {
            Operator::Eq => value,
            Operator::Neq => !value,
            _ => return Err("operator must be eq or neq".into()),
        };
        agree(&mut self.query.online, wanted, "contradicts another online predicate")
    }

    fn money(&mut self, metric: &str, clause: &Clause) -> Applied {
        let money = Money::read(clause.value()?)?;
        let Some((least, most)) = clause.operator()?.numbers(money.absolute()) else {
            return Ok(false);
        };
        if metric == "budget" && most.is_some() {
            return Ok(false);
        }
        let currency = currency_code(money.currency.as_deref().unwrap_or(DEFAULT_CURRENCY));
        agree(
            &mut self.query.currency,
            currency,
            "is in another currency than an earlier predicate; a listing has one",
        )?;
        let floor =
            if metric == "budget" { &mut self.query.min_budget } else { &mut self.query.min_award };
        tighten(floor, least, f64::max);
        tighten(&mut self.query.max_award, most, f64::min);
        Ok(true)
    }

    fn date(&mut self, metric: &str, clause: &Clause, now: Timestamp) -> Applied {
        let parse = if metric == "posted_at" { Moment::parse_past } else { Moment::parse };
        let Moment { first, last } =
            parse(clause.text()?, now).map_err(|why| format!("value {why}"))?;
        let step = |at: Timestamp, up| at + SignedDuration::from_millis(if up { 1 } else { -1 });
        match (metric, clause.operator()?.range(first, last, step)) {
            // A date to apply by is always one to come.
            ("apply_by", Some((_, Some(to)))) if to < now => return Ok(false),
            ("apply_by", Some((from, to))) => {
                tighten(&mut self.apply_by.0, from, Timestamp::max);
                tighten(&mut self.apply_by.1, to, Timestamp::min);
            }
            (_, Some((from, None))) => tighten(&mut self.posted_from, from, Timestamp::max),
            _ => return Ok(false),
        }
        Ok(true)
    }

    fn sort(&mut self, clause: &Clause) -> Applied {
        let direction = clause
            .rest
            .get("direction")
            .filter(|stated| !stated.is_null())
            .map(|stated| serde_json::from_value(stated.clone()));
        let direction: Option<Order> =
            direction.transpose().map_err(|_| "direction must be asc or desc")?;
        let key = (clause.kind.as_str(), clause.metric.as_deref());
        if !clause.has_only(&["direction"]) {
            return Ok(false);
        }
        if self.of_organizations {
            return Ok(self.funders.sort(key, direction));
        }
        let sort = match key {
            // Listings have one sort key, and then their id.
            _ if self.query.sort.is_some() => return Ok(false),
            ("relevance", None) => Sort::Relevance,
            ("financial_metric", Some("award")) => Sort::Award,
            ("date", Some("next_deadline")) => Sort::NextDeadlineAt,
            ("date", Some("apply_by")) => Sort::ApplyBy,
            ("date", Some("opens_at")) => Sort::OpensAt,
            ("date", Some("posted_at")) => Sort::PostedAt,
            ("date", Some("updated_at")) => Sort::UpdatedAt,
            ("date", Some("created_at")) => Sort::CreatedAt,
            _ => return Ok(false),
        };
        (self.query.sort, self.query.order) = (Some(sort), direction);
        Ok(true)
    }

    /// By record number, whether it satisfies the predicates that name sets.
    pub fn candidates(
        &self,
        catalog: &Catalog,
        now: Timestamp,
    ) -> Result<(Vec<bool>, Vec<Gap>), IndexError> {
        let mut among = vec![true; catalog.facts.len()];
        let mut gaps = Vec::new();
        for (queries, is_wanted) in &self.sets {
            let mut is_member = vec![false; among.len()];
            for query in queries {
                let matches = Matches::of(catalog, query, Default::default(), now)?;
                matches.numbers().into_iter().for_each(|number| is_member[number as usize] = true);
                gaps.extend(matches.gaps.into_iter().filter(|gap| !gap.is_about_the_source()));
            }
            among
                .iter_mut()
                .zip(is_member)
                .for_each(|(stays, is_member)| *stays &= is_member == *is_wanted);
        }
        Ok((among, gaps))
    }
}

/// For what a listing has exactly one of, two sets with nothing in common contradict each other.
fn narrow<T: PartialEq + Copy>(
    so_far: &mut Vec<T>,
    queries: &[Query],
    values: fn(&Query) -> &Vec<T>,
) -> Result<(), Malformed> {
    let mut allowed: Vec<T> = queries.iter().flat_map(values).copied().collect();
    if allowed.is_empty() {
        return Ok(());
    }
    allowed.retain(|value| so_far.is_empty() || so_far.contains(value));
    *so_far = allowed;
    if so_far.is_empty() {
        Err("contradicts an earlier predicate; a listing has one".into())
    } else {
        Ok(())
    }
}

fn tighten<T: Copy>(bound: &mut Option<T>, new: Option<T>, tighter: fn(T, T) -> T) {
    *bound = bound.iter().copied().chain(new).reduce(tighter);
}

fn agree<T: PartialEq + Clone>(slot: &mut Option<T>, value: T, contradiction: &str) -> Applied {
    if *slot.get_or_insert(value.clone()) == value { Ok(true) } else { Err(contradiction.into()) }
}
