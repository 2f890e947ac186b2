//! The ecosystems, categories and organizations that records are filed under.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Number;
use crate::search::language::words;
use crate::standard::{Listing, Organization};

const MOST_WEBSITES: usize = 8;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Label {
    /// A slug, or a name as [`label_key`] spells it.
    pub key: String,
    /// Each way in which records write the name, the commonest first. Third-party text.
    pub names: Vec<String>,
    pub records: Vec<Number>,
    /// Of an organization: the records that it operates rather than sponsors, and its sites.
    pub operated: Vec<Number>,
    pub websites: Vec<String>,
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
            for name in names {
                tally.add(label_key(name.unchecked()), name.unchecked(), number);
            }
        }
        for (parties, operate) in [(&listing.operators, true), (&listing.sponsors, false)] {
            for Organization { name, slug, website } in parties {
                let Some(label) = self.organizations.add(
                    slug.unchecked().to_lowercase(),
                    name.unchecked(),
                    number,
                ) else {
                    continue;
                };
                if operate && label.operated.last() != Some(&number) {
                    label.operated.push(number);
                }
                let is_new = |site: &&str| {
                    label.websites.len() < MOST_WEBSITES
                        && !label.websites.iter().any(|known| known == site)
                };
                let site = website.as_ref().map(|site| site.unchecked()).filter(is_new);
                label.websites.extend(site.map(String::from));
            }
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

/// By key: how often each name was used, and the label so far.
#[derive(Default)]
struct Tally(BTreeMap<String, (BTreeMap<String, usize>, Label)>);

impl Tally {
    fn add(&mut self, key: String, name: &str, number: Number) -> Option<&mut Label> {
        let (uses, label) = self.0.entry(Some(key).filter(|key| !key.is_empty())?).or_default();
        *uses.entry(name.to_owned()).or_default() += 1;
        if label.records.last() != Some(&number) {
            label.records.push(number);
        }
        Some(label)
    }

    fn finish(self) -> Vec<Label> {
        let finished = self.0.into_iter().map(|(key, (uses, label))| {
            let mut names: Vec<String> = uses.keys().cloned().collect();
            names.sort_by_key(|name| std::cmp::Reverse(uses[name]));
            Label { key, names, ..label }
        });
        finished.collect()
    }
}
