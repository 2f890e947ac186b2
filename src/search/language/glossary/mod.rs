//! What the field's words mean to one another. The data is in the text files beside this one:
//!
//! - `zk = zero knowledge` makes terms equivalent.
//! - `zk > snark, stark` lets the right side answer, more weakly, a search for the left.

use std::collections::BTreeMap;

use itertools::Itertools;
use serde::{Deserialize, Serialize};

use super::{stem_phrase, words};

pub const SOURCES: [&str; 3] =
    [include_str!("topics.txt"), include_str!("places.txt"), include_str!("ecosystems.txt")];

#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Sense {
    pub term: String,
    pub same: Vec<String>,
    pub related: Vec<String>,
}

/// Every term of the glossary, on either side of any line.
pub fn senses() -> Vec<Sense> {
    let lines = SOURCES.iter().flat_map(|source| source.lines());
    let lines = lines.map(|line| line.split_once('#').map_or(line, |(entry, _)| entry));
    let (relations, equivalences): (Vec<&str>, Vec<&str>) =
        lines.partition(|line| line.contains('>'));
    let mut senses = Senses::default();
    for group in equivalences.iter().map(|line| terms(line, '=')) {
        for term in &group {
            senses.of(term).same.extend(group.iter().filter(|other| *other != term).cloned());
        }
    }
    for (left, right) in relations.iter().filter_map(|line| line.split_once('>')) {
        let mut with_equivalents = |side| -> Vec<String> {
            let named = terms(side, ',').into_iter();
            named.flat_map(|term| [senses.of(&term).same.clone(), vec![term]].concat()).collect()
        };
        let related = with_equivalents(right);
        for term in with_equivalents(left) {
            senses.of(&term).related.extend(related.iter().cloned());
        }
    }
    senses.0.into_values().map(without_repeats).collect()
}

#[derive(Default)]
struct Senses(BTreeMap<String, Sense>);

impl Senses {
    /// A plural is the same entry as its singular.
    fn of(&mut self, term: &str) -> &mut Sense {
        let singular = term.strip_suffix('s').filter(|rest| stem_phrase(rest) == stem_phrase(term));
        let entry = self.0.entry(singular.unwrap_or(term).to_owned());
        entry.or_insert_with(|| Sense { term: term.to_owned(), ..Sense::default() })
    }
}

fn terms(list: &str, separator: char) -> Vec<String> {
    list.split(separator)
        .map(|term| words(term).join(" "))
        .filter(|term| !term.is_empty())
        .collect()
}

fn without_repeats(mut sense: Sense) -> Sense {
    let is_new = |other: &String| *other != sense.term && !sense.same.contains(other);
    sense.related =
        std::mem::take(&mut sense.related).into_iter().filter(is_new).unique().collect();
    sense
}
