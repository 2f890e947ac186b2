//! The inverted index. Each record's BM25F weight for each term is worked out here, once, so that
//! a search only adds numbers up.

use std::collections::BTreeMap;

use compact_str::CompactString;
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::Number;
use super::fields::{Passage, Role};
use crate::search::language::glossary::{self, Sense};
use crate::search::language::{is_denial, is_unspaced, stem, stem_phrase, visit_words};

/// Between two passages in the phrase index, so that no phrase spans them. No word can be this.
const PASSAGE_BREAK: &str = " ¶ ";

/// BM25's `k1`: the weighted frequency at which a term has half its greatest weight.
const SATURATION: f32 = 3.5;
/// "No KYC" says little for KYC.
const DENIED_SHARE: f32 = 0.2;

/// A record's number, whether the term is in its title, and its weight there, in 32 bits.
#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Posting(#[serde(with = "postcard::fixint::le")] u32);

impl Posting {
    pub const MOST_RECORDS: usize = 1 << 23;

    fn new(record: Number, in_title: bool, frequency: f32) -> Self {
        let saturated = frequency / (frequency + SATURATION);
        Self(record << 9 | u32::from(in_title) << 8 | ((saturated * 255.0) as u32).max(1))
    }

    pub fn record(self) -> usize {
        (self.0 >> 9) as usize
    }

    pub fn in_title(self) -> bool {
        self.0 & 1 << 8 != 0
    }

    /// Above 0 and below 1.
    pub fn weight(self) -> f32 {
        f32::from(self.0 as u8) / 256.0
    }
}

/// A word, and how many records use it. Inline, since a new process reads tens of thousands.
pub type Word = (CompactString, u32);

/// Everything that is filed under one stem.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Entry {
    pub forms: Vec<(String, Vec<Posting>)>,
    pub senses: Vec<Sense>,
}

/// The term for a word where a text denies it: "no KYC", "KYC is not required".
pub fn negated(word: &str) -> String {
    format!("not {word}")
}

type TermId = usize;

struct Term {
    text: String,
    /// The term that is this one's stem, through which phrases are matched.
    stem: TermId,
    postings: Vec<Posting>,
    /// Met as a word of its own, and not only as two words joined.
    is_word: bool,
    /// In the record being read.
    frequency: f32,
    in_title: bool,
}

#[derive(Default)]
pub(super) struct TermWriter {
    ids: HashMap<String, TermId>,
    terms: Vec<Term>,
    /// The glossary's phrases as a trie of stems: a phrase's start and its next word.
    phrase_steps: HashMap<(TermId, TermId), TermId>,
    phrase_ends: HashMap<TermId, TermId>,
    senses: Vec<Sense>,
    touched: Vec<TermId>,
}

impl TermWriter {
    pub fn new() -> Self {
        let mut writer = Self::default();
        let senses = glossary::senses();
        for Sense { term, .. } in &senses {
            let mut start: Option<TermId> = None;
            for word in term.split(' ') {
                let id = writer.intern(word);
                writer.terms[id].is_word = true;
                let next = writer.terms[id].stem;
                let fresh = usize::MAX - writer.phrase_steps.len();
                start = Some(start.map_or(next, |start| {
                    *writer.phrase_steps.entry((start, next)).or_insert(fresh)
                }));
            }
            if let Some(end) = start.filter(|_| term.contains(' ')) {
                let phrase = writer.intern(term);
                writer.phrase_ends.entry(end).or_insert(phrase);
            }
        }
        Self { senses, ..writer }
    }

    /// Indexes a record, and returns its words in order for the phrase index.
    pub fn add(&mut self, number: Number, passages: &[Passage<'_>]) -> String {
        let mut in_order = String::new();
        let mut words = Vec::new();
        for passage in passages {
            for clause in clauses(passage) {
                words.clear();
                visit_words(clause, |word| {
                    words.push(self.intern(word));
                    in_order.push_str(word);
                    in_order.push(' ');
                });
                self.count_clause(&words, passage);
            }
            in_order.push_str(PASSAGE_BREAK);
        }
        for id in self.touched.drain(..) {
            let term = &mut self.terms[id];
            term.postings.push(Posting::new(number, term.in_title, term.frequency));
            (term.frequency, term.in_title) = (0.0, false);
        }
        in_order
    }

    fn count_clause(&mut self, words: &[TermId], passage: &Passage<'_>) {
        for (position, &word) in words.iter().enumerate() {
            let is_denied = self.is_denied(words, position);
            self.terms[word].is_word = true;
            self.count(word, passage, if is_denied { DENIED_SHARE } else { 1.0 });
            if is_denied {
                let denial = self.intern(&negated(&self.terms[word].text));
                self.count(denial, passage, 2.0);
            }
            let mut start = self.terms[word].stem;
            for &next in &words[position + 1..] {
                let Some(&longer) = self.phrase_steps.get(&(start, self.terms[next].stem)) else {
                    break;
                };
                if let Some(&phrase) = self.phrase_ends.get(&longer) {
                    self.count(phrase, passage, 1.0);
                }
                start = longer;
            }
            if let Some(&next) = words.get(position + 1) {
                let pair = [word, next].map(|id| self.terms[id].text.as_str());
                if passage.role != Role::Prose
                    || pair.iter().all(|word| word.starts_with(is_unspaced))
                {
                    let joined = self.intern(&pair.concat());
                    self.count(joined, passage, 1.0);
                }
            }
        }
    }

    fn is_denied(&self, words: &[TermId], position: usize) -> bool {
        let word = |at: usize| words.get(at).map_or("", |&id| self.terms[id].text.as_str());
        let after_verb = position + 1 + usize::from(matches!(word(position + 1), "is" | "are"));
        is_denial(word(position.wrapping_sub(1)))
            || (word(after_verb) == "not"
                && matches!(word(after_verb + 1), "required" | "needed" | "eligible"))
    }

    fn count(&mut self, id: TermId, passage: &Passage<'_>, share: f32) {
        let term = &mut self.terms[id];
        if term.frequency == 0.0 {
            self.touched.push(id);
        }
        term.frequency += passage.weight * share;
        term.in_title |= passage.role == Role::Title;
    }

    fn intern(&mut self, text: &str) -> TermId {
        if let Some(&id) = self.ids.get(text) {
            return id;
        }
        let id = self.insert(text.to_owned());
        // The mark keeps a stem apart from a word that is spelt the same but stems further.
        let marked =
            format!("~{}", if text.contains(' ') { stem_phrase(text) } else { stem(text) });
        self.terms[id].stem = self.ids.get(&marked).copied().unwrap_or_else(|| self.insert(marked));
        id
    }

    fn insert(&mut self, text: String) -> TermId {
        let id = self.terms.len();
        self.ids.insert(text.clone(), id);
        self.terms.push(Term {
            text,
            stem: id,
            postings: Vec::new(),
            is_word: false,
            frequency: 0.0,
            in_title: false,
        });
        id
    }

    /// The entries by stem, and the vocabulary in order.
    pub fn finish(mut self) -> (BTreeMap<String, Entry>, Vec<Word>) {
        let mut entries = BTreeMap::<String, Entry>::new();
        let mut vocabulary = Vec::new();
        for id in 0..self.terms.len() {
            let postings = std::mem::take(&mut self.terms[id].postings);
            let Term { text, stem, is_word, .. } = &self.terms[id];
            let is_spellable = *is_word || postings.iter().any(|posting| posting.in_title());
            if is_spellable && text.len() >= 3 && text.chars().all(char::is_alphanumeric) {
                vocabulary.push((text.into(), postings.len() as u32));
            }
            if !postings.is_empty() {
                let entry = entries.entry(self.terms[*stem].text[1..].to_owned()).or_default();
                entry.forms.push((text.clone(), postings));
            }
        }
        for mut sense in std::mem::take(&mut self.senses) {
            let stem_of = |term: &String| {
                self.ids.get(term).map(|&id| &self.terms[self.terms[id].stem].text[1..])
            };
            let occurs = |term: &String| {
                let stem = stem_of(term).map_or_else(|| stem_phrase(term), str::to_owned);
                entries.get(&stem).is_some_and(|entry| !entry.forms.is_empty())
            };
            sense.same.retain(occurs);
            sense.related.retain(occurs);
            entries.entry(stem_phrase(&sense.term)).or_default().senses.push(sense);
        }
        vocabulary.sort_unstable();
        (entries, vocabulary)
    }
}

/// Runs of words within which a phrase or a denial can hold. A URL's path is not prose.
fn clauses<'a>(passage: &Passage<'a>) -> impl Iterator<Item = &'a str> {
    let mut pieces = passage.text.split("://");
    let after_urls = pieces
        .next()
        .into_iter()
        .chain(pieces.map(|piece| piece.trim_start_matches(|c: char| c.is_ascii_graphic())));
    after_urls
        .flat_map(|text| text.split(['\n', ';', '(', ')']))
        .flat_map(|text| text.split(", "))
        .flat_map(|text| text.split(". "))
}
