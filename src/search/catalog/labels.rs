//! The ecosystems, categories and organizations that records are filed under.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Number;
use crate::search::language::words;
use crate::standard::{Listing, Organization};

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Label {
    /// A slug, or a name as [`label_key`] spells it.
    pub key: String,
    /// Each way in which records write the name, the commonest first. Third-party text.
    pub names: Vec<String>,
    pub records: Vec<Number>,
}

impl Label {
    pub fn name(&self) -> &str {
        self.names.first().unwrap_or(&self.key)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Labels {
    pub ecosystems: Vec<Label>,
    pub categories: Vec<Label>,
    /// Operators and sponsors alike.
    pub organizations: Vec<Label>,
}

/// Without case, accents, spacing or punctuation. `+` and `#` stay: C, C++ and C# differ.
pub fn label_key(name: &str) -> String {
    let key = words(name).concat() + &name.matches(['+', '#']).collect::<String>();
    if key.is_empty() { name.trim().to_owned() } else { key }
}

#[derive(Default)]
pub(super) struct LabelWriter {
    ecosystems: Tally,
    categories: Tally,
    organizations: Tally,
}

impl LabelWriter {
    pub fn add(&mut self, number: Number, listing: &Listing) {
        for (tally, names) in [
            (&mut self.ecosystems, &listing.ecosystems),
            (&mut self.categories, &listing.categories),
        ] {
            names
                .iter()
                .for_each(|name| tally.add(label_key(name.unchecked()), name.unchecked(), number));
        }
        for Organization { name, slug, .. } in listing.operators.iter().chain(&listing.sponsors) {
            self.organizations.add(slug.unchecked().to_lowercase(), name.unchecked(), number);
        }
    }

    pub fn finish(self) -> Labels {
        Labels {
            ecosystems: self.ecosystems.finish(),
            categories: self.categories.finish(),
            organizations: self.organizations.finish(),
        }
    }
}

/// By key: how often each name was used, and the records.
#[derive(Default)]
struct Tally(BTreeMap<String, (BTreeMap<String, usize>, Vec<Number>)>);

impl Tally {
    fn add(&mut self, key: String, name: &str, number: Number) {
        if key.is_empty() {
            return;
        }
        let (names, records) = self.0.entry(key).or_default();
        *names.entry(name.to_owned()).or_default() += 1;
        if records.last() != Some(&number) {
            records.push(number);
        }
    }

    fn finish(self) -> Vec<Label> {
        let label = |(key, (uses, records)): (String, (BTreeMap<String, usize>, _))| {
            let mut names: Vec<String> = uses.keys().cloned().collect();
            names.sort_by_key(|name| std::cmp::Reverse(uses[name]));
            Label { key, names, records }
        };
        self.0.into_iter().map(label).collect()
    }
}
