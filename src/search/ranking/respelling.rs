//! What a word that occurs nowhere may have been meant as.

use std::cmp::Reverse;

use crate::search::catalog::{Catalog, IndexError, Word};
use crate::search::language::{is_unspaced, stem};

const MOST_COMPLETIONS: usize = 6;
const SHORTEST_PREFIX: usize = 3;

/// One word, or the two that were run together.
pub struct Respelling(pub Vec<String>);

pub fn of(catalog: &Catalog, word: &str) -> Result<Option<Respelling>, IndexError> {
    let is_word = word.chars().all(char::is_alphabetic) && !word.starts_with(is_unspaced);
    let vocabulary = catalog.vocabulary()?;
    let is_in_glossary =
        starting_with(vocabulary, word).first().is_some_and(|(known, _)| known == word);
    if !is_word || is_in_glossary || !completions(catalog, word)?.is_empty() {
        return Ok(None);
    }
    let corrected = |edits| correction(vocabulary, word, edits).map(|word| vec![word.to_owned()]);
    Ok(corrected(1).or_else(|| split(vocabulary, word)).or_else(|| corrected(2)).map(Respelling))
}

/// The commonest longer words that start with `prefix`, other than its own forms.
pub fn completions<'a>(catalog: &'a Catalog, prefix: &str) -> Result<Vec<&'a str>, IndexError> {
    if prefix.len() < SHORTEST_PREFIX || prefix.starts_with(is_unspaced) {
        return Ok(Vec::new());
    }
    let mut longer: Vec<_> =
        starting_with(catalog.vocabulary()?, prefix).iter().filter(|(_, uses)| *uses > 0).collect();
    longer.sort_by_key(|(_, uses)| Reverse(*uses));
    let mut stems = vec![stem(prefix)];
    let is_new = |word: &&str| {
        let stem = stem(word);
        !stems.contains(&stem) && {
            stems.push(stem);
            true
        }
    };
    Ok(longer
        .into_iter()
        .map(|(word, _)| word.as_str())
        .filter(is_new)
        .take(MOST_COMPLETIONS)
        .collect())
}

fn starting_with<'a>(vocabulary: &'a [Word], prefix: &str) -> &'a [Word] {
    let from = &vocabulary[vocabulary.partition_point(|(word, _)| word.as_str() < prefix)..];
    &from[..from.partition_point(|(word, _)| word.starts_with(prefix))]
}

/// The commonest word within `edits` slips. The shorter a word, the likelier that a near one is
/// simply another word, so short words get less leeway.
fn correction<'a>(vocabulary: &'a [Word], word: &str, edits: usize) -> Option<&'a str> {
    let length = word.chars().count();
    if length < [4, 8][edits - 1] {
        return None;
    }
    let letters = |word: &str| word.bytes().fold(0_u64, |set, byte| set | 1 << (byte % 64));
    let (typed_letters, initial) = (letters(word), &word[..word.ceil_char_boundary(1)]);
    // People rarely slip on the first letter, so only a long word is compared with all.
    let candidates =
        if edits == 1 && length >= 7 { vocabulary } else { starting_with(vocabulary, initial) };
    let is_near = |candidate: &str| {
        if candidate.len().abs_diff(word.len()) > edits * 2 {
            return false;
        }
        let differing = || (letters(candidate) ^ typed_letters).count_ones() as usize;
        // In bytes, which outside ASCII come two to a letter.
        let leeway = if word.is_ascii() && candidate.is_ascii() { edits } else { edits * 2 };
        candidate.len().abs_diff(word.len()) <= leeway
            && differing() <= (length - 4).min(leeway * 2)
            && strsim::osa_distance(word, candidate) <= edits
    };
    let near = candidates.iter().filter(|(candidate, _)| is_near(candidate));
    near.min_by_key(|(_, uses)| Reverse(*uses)).map(|(word, _)| word.as_str())
}

/// `smartcontract`, as the two words whose rarer one is commonest.
fn split(vocabulary: &[Word], word: &str) -> Option<Vec<String>> {
    let uses = |part: &str| {
        let found = vocabulary.binary_search_by(|(word, _)| word.as_str().cmp(part)).ok()?;
        Some(vocabulary[found].1).filter(|&uses| uses > 0)
    };
    let halves = word.char_indices().map(|(at, _)| word.split_at(at));
    let (_, (left, right)) =
        halves.filter_map(|halves| Some((uses(halves.0)?.min(uses(halves.1)?), halves))).max()?;
    Some(vec![left.to_owned(), right.to_owned()])
}
