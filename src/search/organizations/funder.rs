//! What an organization funds, worked out from its listings.

use std::collections::BTreeMap;

use jiff::Timestamp;
use serde::Serialize;

use crate::search::Matches;
use crate::search::catalog::{Catalog, IndexError, Label, Number, label_key};
use crate::search::language::intent::is_generic;
use crate::search::language::{is_filler, words};
use crate::standard::Amounts;
use crate::text::{Clean, limits};

/// Sponsoring a hackathon says less of what an organization funds than running a programme does.
const SPONSOR_SHARE: f32 = 0.4;
/// Beyond its best listing, how much each further match adds.
const FURTHER_SHARE: f32 = 0.15;
const MOST_CURRENCIES: usize = 12;

#[derive(Debug, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Funder {
    pub slug: Clean,
    pub name: Clean,
    pub operates: usize,
    pub sponsors: usize,
    /// Of both, those that can be applied to now.
    pub open: usize,
    pub funding_types: BTreeMap<String, usize>,
    /// Per award, over what it operates: a sponsor does not set the award.
    pub award_ranges: Vec<AwardRange>,
}

#[derive(Debug, Serialize)]
pub struct AwardRange {
    pub currency: Option<Clean>,
    /// `None` where no listing states that end.
    pub lowest: Option<f64>,
    pub highest: Option<f64>,
    pub listings: usize,
}

impl AwardRange {
    /// An end that some listing states stretches to every figure, so that the range holds them all.
    fn of(code: Option<&String>, awards: &[Amounts]) -> Self {
        let lowest = awards.iter().filter_map(Amounts::lowest).reduce(f64::min);
        let highest = awards.iter().filter_map(Amounts::highest).reduce(f64::max);
        Self {
            currency: code.map(|code| Clean::new(code, limits::LABEL)),
            lowest: lowest.filter(|_| awards.iter().any(|award| award.min.is_some())),
            highest: highest.filter(|_| awards.iter().any(|award| award.max.is_some())),
            listings: awards.len(),
        }
    }
}

impl Funder {
    pub fn of(catalog: &Catalog, label: &Label, now: Timestamp) -> Self {
        let facts = |number: &Number| &catalog.facts[*number as usize];
        let mut funding_types = BTreeMap::new();
        for kind in label.records.iter().filter_map(|number| facts(number).funding_type) {
            *funding_types.entry(kind.as_ref().to_owned()).or_default() += 1;
        }
        let mut by_currency = BTreeMap::<_, Vec<Amounts>>::new();
        for facts in
            label.operated.iter().map(facts).filter(|facts| facts.amounts.highest().is_some())
        {
            let code = facts.currency.map(|number| &catalog.summary.currencies[number as usize]);
            by_currency.entry(code).or_default().push(facts.amounts);
        }
        let ranges = by_currency.into_iter().map(|(code, awards)| AwardRange::of(code, &awards));
        Self {
            slug: Clean::new(&label.key, limits::ID),
            name: Clean::new(label.name(), limits::NAME),
            operates: label.operated.len(),
            sponsors: label.records.len() - label.operated.len(),
            open: label.records.iter().filter(|number| catalog.is_open(**number, now)).count(),
            funding_types,
            award_ranges: ranges.take(MOST_CURRENCIES).collect(),
        }
    }
}

pub struct Ranked<'a> {
    pub label: &'a Label,
    /// Its listings among the matches, and how many of those are open.
    pub matching: usize,
    pub matching_open: usize,
    /// Whether the text is its whole name, and whether it is a part of it.
    naming: (bool, bool),
    score: f32,
}

/// The organizations behind `matches`: those that `text` names, then by how well their listings
/// match, then by how many are open.
pub fn rank<'a>(
    catalog: &'a Catalog,
    matches: &Matches,
    text: Option<&str>,
    now: Timestamp,
) -> Result<Vec<Ranked<'a>>, IndexError> {
    let scores = matches.scores(catalog);
    let asked: Vec<String> = words(text.unwrap_or_default())
        .into_iter()
        .filter(|word| !is_filler(word) && !is_generic(word))
        .collect();
    let run_together = asked.concat();
    let whole_text = label_key(text.unwrap_or_default());
    let rank_one = |label: &'a Label| {
        let matching =
            label.records.iter().filter_map(|&number| Some((number, scores[number as usize]?)));
        let weighed = matching.clone().map(|(number, score)| {
            score * if label.operated.binary_search(&number).is_ok() { 1.0 } else { SPONSOR_SHARE }
        });
        let best = weighed.clone().reduce(f32::max)?;
        let name = label_key(label.name());
        let is_named = !asked.is_empty()
            && (name.starts_with(&run_together) || {
                let name = words(label.name());
                asked.iter().all(|word| name.contains(word))
            });
        Some(Ranked {
            label,
            matching: matching.clone().count(),
            matching_open: matching.filter(|(number, _)| catalog.is_open(*number, now)).count(),
            naming: (name == whole_text, is_named),
            score: best + FURTHER_SHARE * (weighed.sum::<f32>() - best),
        })
    };
    let mut ranked: Vec<Ranked<'_>> =
        catalog.labels()?.organizations.iter().filter_map(rank_one).collect();
    ranked.sort_by(|a, b| {
        let by_counts = (b.matching_open, b.matching).cmp(&(a.matching_open, a.matching));
        b.naming.cmp(&a.naming).then(b.score.total_cmp(&a.score)).then(by_counts)
    });
    Ok(ranked)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_holds_every_figure_of_awards_that_state_one_end() {
        let from = Amounts { min: Some(50_000.0), ..Amounts::default() };
        let up_to = Amounts { max: Some(1000.0), ..Amounts::default() };
        let ends = |awards: &[Amounts]| {
            let range = AwardRange::of(None, awards);
            (range.lowest, range.highest)
        };
        assert_eq!(ends(&[from, up_to]), (Some(1000.0), Some(50_000.0)));
        assert_eq!(ends(&[from]), (Some(50_000.0), None));
    }
}
