//! How well each record answers a question in words.

mod concept;
mod question;
mod respelling;

use itertools::Itertools;

use super::Gap;
use super::catalog::{Catalog, IndexError};
use concept::Evidence;
use question::Question;

/// A match below this share of the best one is too weak to count.
const WEAKEST_SHARE: f32 = 0.12;
/// Below this strength a record only mentions a concept in passing.
const PASSING_MENTION: f32 = 0.1;
/// A question names a record when all of it is in the title, and is this much of the title.
const NAMING_SHARE: f32 = 0.6;

pub struct Relevance {
    /// By record number. Zero for a record that does not match, or matches too weakly to count.
    pub scores: Vec<f32>,
    /// By record number: whether the question is that record's name.
    pub is_named: Vec<bool>,
    pub gaps: Vec<Gap>,
}

/// What the concepts so far say of one record.
#[derive(Clone, Copy, Default)]
struct Tally {
    score: f32,
    /// Whether anything shows a topic of the question, as opposed to a generic word.
    is_on_topic: bool,
    /// Topics that it holds in the question's own words or their equivalents.
    topics_held: u8,
    /// Words of the question that are in its title.
    words_in_title: u8,
}

/// A topic that some record shows, and by record number whether each is about it.
struct Topic<'a> {
    typed: &'a str,
    is_about: Vec<bool>,
}

pub fn rank(catalog: &Catalog, text: &str) -> Result<Relevance, IndexError> {
    let question = Question::read(catalog, text)?;
    let (tallies, topics) = tally(&question, catalog.facts.len());
    let has_phrases = with_every_phrase(catalog, &question.phrases)?;
    let word_count =
        question.concepts.iter().fold(0_u8, |sum, concept| sum.saturating_add(concept.word_count));

    let mut scores = vec![0.0; tallies.len()];
    let mut is_named = vec![false; tallies.len()];
    for (number, (tally, facts)) in tallies.iter().zip(&catalog.facts).enumerate() {
        if has_phrases[number] && (tally.is_on_topic || topics.is_empty()) {
            let title_share =
                (f32::from(tally.words_in_title) / f32::from(facts.title_words.max(1))).min(1.0);
            is_named[number] = !topics.is_empty()
                && tally.words_in_title == word_count
                && title_share >= NAMING_SHARE;
            let standing = if is_named[number] {
                1.0 + title_share
            } else {
                question.fit.for_kind(facts.kind)
            };
            scores[number] = tally.score * standing;
        }
    }

    // Whatever holds all that was asked for stays, however much better another record is.
    let floor = scores.iter().copied().fold(0.0, f32::max) * WEAKEST_SHARE;
    for ((score, tally), facts) in scores.iter_mut().zip(&tallies).zip(&catalog.facts) {
        let holds_all = usize::from(tally.topics_held) == topics.len()
            && (question.fit.for_kind(facts.kind) >= 0.5 || !question.phrases.is_empty());
        if *score < floor && !holds_all {
            *score = 0.0;
        }
    }
    let mut matched =
        catalog.facts.iter().zip(&scores).filter(|(_, score)| **score > 0.0).peekable();
    let other_types = (matched.peek().is_some()
        && matched.all(|(facts, _)| question.fit.rules_out(facts.kind)))
    .then(|| {
        Gap::new(
            "other_types",
            "Nothing of the funding type that q names matches; these are of other types.",
        )
    });
    let gaps = question.gaps().chain(partial_match(&scores, &topics)).chain(other_types).collect();
    Ok(Relevance { scores, is_named, gaps })
}

fn tally(question: &Question, records: usize) -> (Vec<Tally>, Vec<Topic<'_>>) {
    let mut tallies = vec![Tally::default(); records];
    let mut evidence = vec![Evidence::default(); records];
    let mut topics = Vec::new();
    for concept in question.concepts.iter().filter(|concept| concept.has_clues()) {
        let weight = concept.gather(&mut evidence);
        let is_topic = concept.is_topic();
        for (tally, found) in tallies.iter_mut().zip(&evidence) {
            tally.score += weight * found.strength();
            tally.is_on_topic |= !concept.is_generic && found.strength() > 0.0;
            tally.topics_held += u8::from(is_topic && found.is_direct());
            tally.words_in_title =
                tally.words_in_title.saturating_add(u8::from(found.in_title) * concept.word_count);
        }
        if is_topic {
            let is_about =
                evidence.iter().map(|found| found.strength() > PASSING_MENTION).collect();
            topics.push(Topic { typed: &concept.typed, is_about });
        }
    }
    (tallies, topics)
}

fn with_every_phrase(catalog: &Catalog, phrases: &[Vec<String>]) -> Result<Vec<bool>, IndexError> {
    let mut found = vec![0; catalog.facts.len()];
    for phrase in phrases {
        catalog.with_phrase(phrase)?.into_iter().for_each(|number| found[number as usize] += 1);
    }
    Ok(found.into_iter().map(|count| count == phrases.len()).collect())
}

/// Names what the best match lacks, when no match has everything.
fn partial_match(scores: &[f32], topics: &[Topic<'_>]) -> Option<Gap> {
    let mut matches = scores.iter().positions(|&score| score > 0.0);
    let best = matches.clone().max_by(|&left, &right| scores[left].total_cmp(&scores[right]))?;
    if matches.any(|number| topics.iter().all(|topic| topic.is_about[number])) {
        return None;
    }
    let lacking = topics.iter().filter(|topic| !topic.is_about[best]).map(|topic| topic.typed);
    let message =
        "No record is about every word of q; the best match lacks these, or only mentions them.";
    Some(Gap::new("partial_match", message).naming(lacking))
}
