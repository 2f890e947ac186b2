//! Reading a question: its quoted phrases, its concepts, and the words that lead nowhere.

use itertools::Itertools;

use super::concept::{Concept, Link};
use super::respelling::{self, Respelling};
use crate::search::Gap;
use crate::search::catalog::{Catalog, IndexError, negated};
use crate::search::language::intent::{Fit, is_generic};
use crate::search::language::{is_denial, is_filler, is_unspaced, stem, stem_phrase, words};

const LONGEST_GLOSSARY_PHRASE: usize = 4;
const GUESS_TRUST: f32 = 0.9;
/// A word that occurs may still begin what was meant (`stark`, Starknet), unless it is very short.
const COMPLETION_TRUST: f32 = 0.5;
const SHORTEST_STEM_OF_A_FAMILY: usize = 4;
const QUOTES: [char; 8] = ['"', '“', '”', '„', '«', '»', '「', '」'];

pub struct Question {
    pub phrases: Vec<Vec<String>>,
    pub concepts: Vec<Concept>,
    pub fit: Fit,
    unmatched: Vec<String>,
    substituted: Vec<String>,
}

impl Question {
    pub fn read(catalog: &Catalog, text: &str) -> Result<Self, IndexError> {
        let typed = words(text);
        // A quote that is never closed is plain punctuation.
        let quoted = text.split(QUOTES).skip(1).tuples().map(|(inside, _)| words(inside));
        let mut question = Self {
            phrases: quoted.filter(|phrase| !phrase.is_empty()).collect(),
            concepts: Vec::new(),
            fit: Fit::of(&[]),
            unmatched: if typed.is_empty() { vec![text.to_owned()] } else { Vec::new() },
            substituted: Vec::new(),
        };
        let meant = question.respell(catalog, in_pairs_if_unspaced(typed))?;
        question.fit = Fit::of(&meant);
        question.find_concepts(catalog, &meant)?;
        Ok(question)
    }

    pub fn gaps(&self) -> impl Iterator<Item = Gap> {
        let lists = [
            ("unmatched_words", "These words of the query occur in no record.", &self.unmatched),
            (
                "substituted_words",
                "These words of the query were searched under another spelling or name.",
                &self.substituted,
            ),
        ];
        let gaps = lists.into_iter().filter(|(.., words)| !words.is_empty());
        gaps.map(|(code, message, words)| Gap::new(code, message).naming(words.iter().unique()))
    }

    fn respell(
        &mut self,
        catalog: &Catalog,
        typed: Vec<String>,
    ) -> Result<Vec<String>, IndexError> {
        let mut meant = Vec::new();
        for (position, word) in typed.iter().enumerate() {
            let neighbours = [position.wrapping_sub(1), position]
                .into_iter()
                .filter_map(|at| typed.get(at..at.wrapping_add(2)));
            let mut spellings = neighbours.map(|pair| pair.concat()).chain([word.clone()]);
            let is_known = is_filler(word)
                || self.phrases.iter().flatten().contains(word)
                || spellings.try_fold(false, |known, spelling| {
                    Ok::<_, IndexError>(known || is_known(catalog, &spelling)?)
                })?;
            match if is_known { None } else { respelling::of(catalog, word)? } {
                Some(Respelling(words)) => {
                    self.unmatched.push(word.clone());
                    self.substituted.push(format!("{word} → {}", words.join(" ")));
                    meant.extend(words);
                }
                None => meant.push(word.clone()),
            }
        }
        Ok(meant)
    }

    fn find_concepts(&mut self, catalog: &Catalog, words: &[String]) -> Result<(), IndexError> {
        let only_filler = words.iter().all(|word| is_filler(word));
        let mut position = 0;
        while position < words.len() {
            let length = glossary_phrase_length(catalog, &words[position..])?;
            if length > 1 {
                self.add_phrase(catalog, &words[position..position + length])?;
            } else if only_filler || !is_filler(&words[position]) {
                self.add_word(catalog, words, position)?;
            }
            position += length;
        }
        // Words that a name has side by side count for more than the same words apart.
        for (left, right) in words.iter().tuple_windows() {
            if [left, right].iter().all(|word| !is_filler(word) && !is_generic(word)) {
                let mut pair = Concept::new(&format!("{left}{right}"), 0);
                pair.add(catalog, &pair.typed.clone(), Link::Same, 1.0)?;
                self.add(pair);
            }
        }
        Ok(())
    }

    fn add_phrase(&mut self, catalog: &Catalog, words: &[String]) -> Result<(), IndexError> {
        let (phrase, parts) = (words.join(" "), words.iter().filter(|word| !is_filler(word)));
        let mut concept = Concept::new(&phrase, parts.clone().count().max(1) as u8);
        let (occurs, equivalent) = concept.expand(catalog, &phrase, 1.0)?;
        concept.add(catalog, &words.concat(), Link::Same, 1.0)?;
        if let [denial, word] = words
            && is_denial(denial)
        {
            concept.add(catalog, &negated(word), Link::Same, 1.0)?;
            // The word by itself would find the records that say the opposite.
            if concept.has_clues() {
                self.add(concept);
                return Ok(());
            }
        }
        let stands_alone = concept.has_clues();
        for word in parts {
            let mut part = Concept::new(word, u8::from(!stands_alone));
            if !part.expand(catalog, word, 1.0)?.0 {
                self.unmatched.push(word.clone());
            }
            self.add(part);
        }
        if !occurs {
            self.substituted.extend(equivalent.map(|other| format!("{phrase} → {other}")));
        }
        if stands_alone {
            self.add(concept);
        }
        Ok(())
    }

    fn add_word(
        &mut self,
        catalog: &Catalog,
        words: &[String],
        position: usize,
    ) -> Result<(), IndexError> {
        let word = &words[position];
        let before = position.checked_sub(1).map(|at| &words[at]);
        let mut concept = Concept::new(word, 1);
        if before.is_some_and(|before| is_denial(before)) {
            concept.add(catalog, &negated(word), Link::Same, 1.0)?;
            if concept.has_clues() {
                self.add(concept);
                return Ok(());
            }
        }
        // `layer zero` finds LayerZero.
        let joined = [
            before.map(|before| format!("{before}{word}")),
            words.get(position + 1).map(|next| format!("{word}{next}")),
        ];
        for joined in joined.iter().flatten().filter(|_| !is_generic(word)) {
            concept.add(catalog, joined, Link::Same, GUESS_TRUST)?;
        }
        let is_part_of_a_name = concept.has_clues();
        let (occurs, equivalent) = concept.expand(catalog, word, 1.0)?;
        if !occurs && !is_part_of_a_name {
            self.unmatched.push(word.clone());
            self.substituted.extend(equivalent.map(|other| format!("{word} → {other}")));
        }
        if !concept.has_clues() {
            let completions = respelling::completions(catalog, word)?;
            self.substituted.extend(completions.first().map(|first| format!("{word} → {first}")));
            for completion in completions {
                concept.add(catalog, completion, Link::Same, GUESS_TRUST)?;
            }
        } else if word.len() >= SHORTEST_STEM_OF_A_FAMILY && !concept.is_generic {
            for completion in respelling::completions(catalog, word)? {
                concept.add(catalog, completion, Link::Related, COMPLETION_TRUST)?;
            }
        }
        self.add(concept);
        Ok(())
    }

    /// A repeated word asks for nothing new.
    fn add(&mut self, concept: Concept) {
        if self
            .concepts
            .iter()
            .all(|other| other.typed != concept.typed || other.word_count < concept.word_count)
        {
            self.concepts.push(concept);
        }
    }
}

fn is_known(catalog: &Catalog, word: &str) -> Result<bool, IndexError> {
    let entry = catalog.entry(&stem(word))?;
    Ok(!entry.forms.is_empty() || !entry.senses.is_empty())
}

/// How many of the first words make the longest phrase that the glossary knows, or else 1.
fn glossary_phrase_length(catalog: &Catalog, words: &[String]) -> Result<usize, IndexError> {
    for length in (2..=words.len().min(LONGEST_GLOSSARY_PHRASE)).rev() {
        if !catalog.entry(&stem_phrase(&words[..length].join(" ")))?.senses.is_empty() {
            return Ok(length);
        }
    }
    Ok(1)
}

/// In a script without spaces, overlapping pairs of characters stand in for words.
fn in_pairs_if_unspaced(words: Vec<String>) -> Vec<String> {
    let runs = words.into_iter().chunk_by(|word| word.starts_with(is_unspaced));
    let paired = runs.into_iter().flat_map(|(is_unspaced, run)| {
        let run: Vec<String> = run.collect();
        if is_unspaced && run.len() > 1 {
            run.windows(2).map(<[String]>::concat).collect()
        } else {
            run
        }
    });
    paired.collect()
}
