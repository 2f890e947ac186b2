//! One thing that a question asks for, and all the terms that can show it in a record.

use crate::search::catalog::{Catalog, Entry, IndexError, Posting};
use crate::search::language::intent::is_generic;
use crate::search::language::{is_filler, likeness, stem_phrase};

/// How much a word such as `grants` or `build` counts beside a topic.
const GENERIC_EMPHASIS: f32 = 0.5;
/// How much a concept counts that only backs up another: one word of a phrase, or two of a name.
const SUPPORTING_EMPHASIS: f32 = 0.25;
const EQUIVALENT_TRUST: f32 = 0.9;
const RELATED_TRUST: f32 = 0.8;
/// However many related terms a record has, it stays behind one that is plainly on the topic.
const RELATED_CEILING: f32 = 0.6;
/// Forms less alike than this share a stem by accident.
const LEAST_LIKENESS: f32 = 0.5;

/// How a term stands to what was asked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Link {
    /// The word itself, or what it must have meant.
    Same,
    Related,
}

struct Clue {
    link: Link,
    trust: f32,
    postings: Vec<Posting>,
}

/// What one record shows of one concept. Each clue closes part of the distance to 1.
#[derive(Clone, Copy, Default)]
pub struct Evidence {
    direct: f32,
    related: f32,
    pub in_title: bool,
}

impl Evidence {
    pub fn is_direct(self) -> bool {
        self.direct > 0.0
    }

    pub fn strength(self) -> f32 {
        self.direct + (1.0 - self.direct) * self.related
    }
}

pub struct Concept {
    pub typed: String,
    /// Whether it says what kind of support is wanted, rather than what for.
    pub is_generic: bool,
    /// How many of the question's words it stands for. 0 if it only supports another concept.
    pub word_count: u8,
    pub is_in_glossary: bool,
    clues: Vec<Clue>,
}

impl Concept {
    pub fn new(typed: &str, word_count: u8) -> Self {
        let is_generic = typed.split(' ').all(|word| is_generic(word) || is_filler(word));
        Self {
            typed: typed.to_owned(),
            is_generic,
            word_count,
            is_in_glossary: false,
            clues: Vec::new(),
        }
    }

    pub fn is_topic(&self) -> bool {
        self.word_count > 0 && !self.is_generic
    }

    pub fn has_clues(&self) -> bool {
        !self.clues.is_empty()
    }

    /// Adds a term with its forms and what the glossary says of it. Returns whether the term
    /// itself occurs, and an equivalent that does.
    pub fn expand(
        &mut self,
        catalog: &Catalog,
        term: &str,
        trust: f32,
    ) -> Result<(bool, Option<String>), IndexError> {
        let Entry { forms, senses } = catalog.entry(&stem_phrase(term))?;
        self.is_in_glossary |= !senses.is_empty();
        let occurs = !forms.is_empty();
        self.add_forms(term, forms, Link::Same, trust);
        let closest =
            senses.iter().map(|sense| likeness(term, &sense.term)).fold(LEAST_LIKENESS, f32::max);
        let mut equivalent = None;
        for sense in senses.iter().filter(|sense| likeness(term, &sense.term) >= closest) {
            equivalent = equivalent.or(sense.same.first().cloned());
            for same in &sense.same {
                self.add(catalog, same, Link::Same, trust * closest * EQUIVALENT_TRUST)?;
            }
            for related in &sense.related {
                self.add(catalog, related, Link::Related, trust * closest)?;
            }
        }
        Ok((occurs, equivalent))
    }

    pub fn add(
        &mut self,
        catalog: &Catalog,
        term: &str,
        link: Link,
        trust: f32,
    ) -> Result<(), IndexError> {
        self.add_forms(term, catalog.entry(&stem_phrase(term))?.forms, link, trust);
        Ok(())
    }

    fn add_forms(
        &mut self,
        term: &str,
        forms: Vec<(String, Vec<Posting>)>,
        link: Link,
        trust: f32,
    ) {
        for (form, postings) in forms {
            let likeness = likeness(term, &form);
            let link = if likeness < LEAST_LIKENESS { Link::Related } else { link };
            self.clues.push(Clue { link, trust: trust * likeness, postings });
        }
    }

    /// Fills `evidence` by record number, and returns the concept's weight in the question.
    pub fn gather(&self, evidence: &mut [Evidence]) -> f32 {
        evidence.fill(Evidence::default());
        let records = evidence.len();
        let clues = |link| self.clues.iter().filter(move |clue| clue.link == link);
        for Clue { trust, postings, .. } in clues(Link::Same) {
            for posting in postings {
                let found = &mut evidence[posting.record()];
                found.direct += (1.0 - found.direct) * trust * posting.weight();
                found.in_title |= posting.in_title();
            }
        }
        let own_rarity = rarity(records, evidence.iter().map(|found| found.direct));
        for Clue { trust, postings, .. } in clues(Link::Related) {
            // A related term that is commoner than the concept says less about it.
            let specificity =
                rarity(records, postings.iter().map(|posting| posting.weight())) / own_rarity;
            let share = trust * RELATED_TRUST * specificity.min(1.0).sqrt();
            for posting in postings {
                let found = &mut evidence[posting.record()];
                found.related += (RELATED_CEILING - found.related) * share * posting.weight();
            }
        }
        let broad_rarity = rarity(records, evidence.iter().map(|found| found.strength()));
        let emphasis = if self.is_generic { GENERIC_EMPHASIS } else { 1.0 }
            * if self.word_count == 0 { SUPPORTING_EMPHASIS } else { 1.0 };
        emphasis * own_rarity.midpoint(broad_rarity)
    }
}

/// BM25's inverse document frequency, with a passing mention counted as part of a record.
fn rarity(records: usize, strengths: impl Iterator<Item = f32>) -> f32 {
    const WHOLE_MENTION: f32 = 1.0 / 3.0;

    let holders =
        strengths.map(|strength| (strength / WHOLE_MENTION).min(1.0)).sum::<f32>().max(1.0);
    (1.0 + (records as f32 - holders + 0.5) / (holders + 0.5)).ln()
}
