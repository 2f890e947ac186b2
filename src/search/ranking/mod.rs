//! How well each record answers a question in words.

mod concept;
mod question;
mod respelling;

use super::Gap;
use super::catalog::{Catalog, IndexError};
use super::language::intent::Fit;
use concept::Evidence;
use question::Question;

/// A match below this share of the best one is too weak to count.
const WEAKEST_SHARE: f32 = 0.12;
/// Below this strength a record only mentions a concept in passing.
const PASSING_MENTION: f32 = 0.28;
/// A question names a record when all of it is in the title, and is this much of the title.
const NAMING_SHARE: f32 = 0.6;
/// A name in a title outweighs the same name in another listing's prose.
const PART_OF_A_NAME: f32 = 1.3;

pub struct Relevance {
    /// By record number. Zero for a record that does not match, or matches too weakly to count.
    pub scores: Vec<f32>,
    /// By record number.
    pub naming: Vec<Naming>,
    /// The records that were cut as too weak.
    pub weak: Vec<usize>,
    pub gaps: Vec<Gap>,
    topics: Vec<Topic>,
    fit: Fit,
}

/// How far a question is a record's name.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Naming {
    No,
    /// Its topics are all in the title, and are not words of the field: an acronym, or a brand.
    Partly,
    Fully,
}

/// What the concepts so far say of one record.
#[derive(Clone, Copy, Default)]
struct Tally {
    score: f32,
    /// Whether anything shows a topic of the question, as opposed to a generic word.
    is_on_topic: bool,
    /// Topics that it holds in the question's own words or their equivalents.
    topics_held: u16,
    /// Words of the question that are in its title.
    words_in_title: u8,
    topics_in_title: u8,
}

/// A topic that some record shows, and by record number whether each is about it.
struct Topic {
    typed: String,
    is_about: Vec<bool>,
}

pub fn rank(catalog: &Catalog, text: &str) -> Result<Relevance, IndexError> {
    let question = Question::read(catalog, text)?;
    let (tallies, topics) = tally(&question, catalog.facts.len());
    let (has_phrases, unmatched_phrases) = with_every_phrase(catalog, &question.phrases)?;
    let word_count =
        question.concepts.iter().fold(0_u8, |sum, concept| sum.saturating_add(concept.word_count));

    let mut scores = vec![0.0; tallies.len()];
    let mut naming = vec![Naming::No; tallies.len()];
    let could_be_a_brand = question
        .concepts
        .iter()
        .any(|concept| concept.is_topic() && !concept.is_in_glossary && concept.has_clues());
    for (number, (tally, facts)) in tallies.iter().zip(&catalog.facts).enumerate() {
        // Quotes make a topic even of words such as `bug bounty`.
        let is_on_topic = tally.is_on_topic || topics.is_empty() || !question.phrases.is_empty();
        if has_phrases[number] && is_on_topic {
            let title_share =
                (f32::from(tally.words_in_title) / f32::from(facts.title_words.max(1))).min(1.0);
            let is_most_of_title = !topics.is_empty()
                && tally.words_in_title == word_count
                && title_share >= NAMING_SHARE;
            let holds_whole_title = title_share == 1.0 && facts.title_words > 1;
            if is_most_of_title || holds_whole_title {
                naming[number] = Naming::Fully;
            } else if could_be_a_brand && usize::from(tally.topics_in_title) == topics.len() {
                naming[number] = Naming::Partly;
            }
            let standing = match naming[number] {
                Naming::Fully => 1.0 + title_share,
                Naming::Partly => PART_OF_A_NAME * question.fit.for_kind(facts.kind),
                Naming::No => question.fit.for_kind(facts.kind),
            };
            scores[number] = tally.score * standing;
        }
    }

    // Whatever holds all that was asked for stays, however much better another record is.
    let floor = scores.iter().copied().fold(0.0, f32::max) * WEAKEST_SHARE;
    let mut weak = Vec::new();
    for (number, ((score, tally), facts)) in
        scores.iter_mut().zip(&tallies).zip(&catalog.facts).enumerate()
    {
        let holds_all = usize::from(tally.topics_held) == topics.len()
            && (question.fit.for_kind(facts.kind) >= 0.5 || !question.phrases.is_empty());
        if *score > 0.0 && *score < floor && !holds_all {
            weak.push(number);
            *score = 0.0;
        }
    }
    let gaps = question.gaps().chain(unmatched_phrases).collect();
    Ok(Relevance { scores, naming, weak, gaps, topics, fit: question.fit })
}

fn tally(question: &Question, records: usize) -> (Vec<Tally>, Vec<Topic>) {
    let mut tallies = vec![Tally::default(); records];
    let mut evidence = vec![Evidence::default(); records];
    let mut topics = Vec::new();
    for concept in question.concepts.iter().filter(|concept| concept.has_clues()) {
        let weight = concept.gather(&mut evidence);
        let is_topic = concept.is_topic();
        for (tally, found) in tallies.iter_mut().zip(&evidence) {
            tally.score += weight * found.strength();
            tally.is_on_topic |= !concept.is_generic && found.strength() > 0.0;
            tally.topics_held += u16::from(is_topic && found.is_direct());
            tally.topics_in_title =
                tally.topics_in_title.saturating_add(u8::from(is_topic && found.in_title));
            tally.words_in_title =
                tally.words_in_title.saturating_add(u8::from(found.in_title) * concept.word_count);
        }
        if is_topic {
            let is_about =
                evidence.iter().map(|found| found.strength() > PASSING_MENTION).collect();
            topics.push(Topic { typed: concept.typed.clone(), is_about });
        }
    }
    (tallies, topics)
}

/// By record number, whether it holds them all; and a gap if none does.
fn with_every_phrase(
    catalog: &Catalog,
    phrases: &[Vec<String>],
) -> Result<(Vec<bool>, Option<Gap>), IndexError> {
    let mut found = vec![0; catalog.facts.len()];
    for phrase in phrases {
        catalog.with_phrase(phrase)?.into_iter().for_each(|number| found[number as usize] += 1);
    }
    let gap = (!phrases.is_empty() && !found.contains(&phrases.len())).then(|| {
        let message =
            "No record holds all of these exactly; drop the quotes to match the words apart.";
        Gap::new("unmatched_phrase", message).naming(phrases.iter().map(|phrase| phrase.join(" ")))
    });
    Ok((found.into_iter().map(|count| count == phrases.len()).collect(), gap))
}

impl Relevance {
    /// How the matches that passed the filters fall short of the question, if they do.
    pub fn shortfall(
        &self,
        catalog: &Catalog,
        matches: impl Iterator<Item = usize> + Clone,
    ) -> Vec<Gap> {
        let suits = |number: &usize| !self.fit.rules_out(catalog.facts[*number].kind);
        if matches.clone().any(|number| suits(&number)) {
            return self.partial_match(matches.filter(suits)).into_iter().collect();
        }
        let message =
            "Nothing of the funding type that the query names matches; these are of other types.";
        let other_types = matches.clone().next().map(|_| Gap::new("other_types", message));
        self.partial_match(matches).into_iter().chain(other_types).collect()
    }

    /// Names what the best match lacks, when no match has everything.
    fn partial_match(&self, mut matches: impl Iterator<Item = usize> + Clone) -> Option<Gap> {
        let Self { scores, topics, .. } = self;
        let best =
            matches.clone().max_by(|&left, &right| scores[left].total_cmp(&scores[right]))?;
        if matches.any(|number| topics.iter().all(|topic| topic.is_about[number])) {
            return None;
        }
        let lacking = topics.iter().filter(|topic| !topic.is_about[best]).map(|topic| &topic.typed);
        let message = "No fitting record is about every word of the query; the best lacks these, or only mentions them.";
        Some(Gap::new("partial_match", message).naming(lacking))
    }
}
