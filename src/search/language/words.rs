//! Splitting text into words, and telling which words are forms of one another.

use std::collections::HashSet;
use std::sync::LazyLock;

use frostem::{Algorithm, Stemmer};
use icu_properties::CodePointMapData;
use icu_properties::props::Script;
use itertools::Itertools;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use crate::text::is_invisible;

/// Longer than any word; what exceeds it is a hash or an address, and its start identifies it.
const LONGEST_WORD: usize = 48;

pub fn words(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    visit_words(text, |word| words.push(word.to_owned()));
    words
}

/// Calls `visit` with each word, in lowercase and without accents. Punctuation only separates. In
/// a script without spaces, each character is a word.
pub fn visit_words(text: &str, mut visit: impl FnMut(&str)) {
    let mut word = String::new();
    let mut take = |character: char| {
        let stands_alone = is_unspaced(character);
        let continues = !stands_alone
            && (character.is_alphanumeric()
                || (!character.is_ascii() && is_combining_mark(character)));
        if continues && word.len() < LONGEST_WORD {
            word.push(character);
        } else if !continues && !word.is_empty() {
            visit(&word);
            word.clear();
        }
        if stands_alone {
            visit(character.encode_utf8(&mut [0; 4]));
        }
    };
    for piece in text.split_inclusive(' ') {
        if is_grouped_number(piece) {
            piece.chars().filter(|character| *character != ',').for_each(&mut take);
        } else if piece.is_ascii() {
            piece.bytes().for_each(|byte| take(byte.to_ascii_lowercase().into()));
        } else {
            folded(piece).chars().for_each(&mut take);
        }
    }
    take(' ');
}

/// Such as `$1,000,000.`, which is one word.
fn is_grouped_number(piece: &str) -> bool {
    let digits = || piece.trim_matches(|character: char| !character.is_alphanumeric());
    let is_group = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    piece.contains(',')
        && digits().split(',').all(is_group)
        && digits().split(',').skip(1).all(|group| group.len() == 3)
}

fn folded(text: &str) -> String {
    // Latin, Greek and Cyrillic accents; Hebrew points; Arabic vowel marks and the stretching stroke.
    let is_accent = |character: &char| matches!(character, '\u{300}'..='\u{36F}' | '\u{5B0}'..='\u{5BD}' | '\u{640}' | '\u{64B}'..='\u{655}');
    let is_seen = |character: &char| character.is_whitespace() || !is_invisible(*character);
    let bare =
        text.nfkd().flat_map(char::to_lowercase).filter(|c| !is_accent(c)).filter(is_seen).nfc();
    bare.fold(String::new(), |mut folded, character| {
        // Letters that people type without their stroke, though Unicode does not decompose them.
        match character {
            'ß' => folded.push_str("ss"),
            'æ' => folded.push_str("ae"),
            'œ' => folded.push_str("oe"),
            'ø' => folded.push('o'),
            'ł' => folded.push('l'),
            'đ' => folded.push('d'),
            'ı' => folded.push('i'),
            'ς' => folded.push('σ'),
            other => folded.push(other),
        }
        folded
    })
}

/// Korean has spaces, but joins particles to its words, so it is searched the same way.
pub fn is_unspaced(character: char) -> bool {
    const SCRIPTS: [Script; 8] = [
        Script::Han,
        Script::Hiragana,
        Script::Katakana,
        Script::Hangul,
        Script::Thai,
        Script::Lao,
        Script::Khmer,
        Script::Myanmar,
    ];
    const LONG_VOWEL: char = 'ー';
    !character.is_ascii()
        && (character == LONG_VOWEL
            || SCRIPTS.contains(&CodePointMapData::<Script>::new().get(character)))
}

pub fn stem(word: &str) -> String {
    // The stemmer would take the `s` of a short abbreviation, such as ENS or DNS, for a plural.
    if word.len() <= 3 || !word.is_ascii() {
        return word.to_owned();
    }
    Stemmer::new(Algorithm::English).stem(word).into_owned()
}

/// The key under which a word, or several separated by single spaces, is indexed.
pub fn stem_phrase(phrase: &str) -> String {
    phrase.split(' ').map(stem).join(" ")
}

/// How far two forms with one stem mean the same. A stem alone joins `optimism` and `optimize`.
pub fn likeness(left: &str, right: &str) -> f32 {
    const PLURALS: [&str; 6] = ["", "s", "es", "y", "ies", "e"];
    const INFLECTIONS: [&str; 8] = ["ing", "ed", "d", "er", "ers", "r", "rs", "ment"];

    let word_likeness = |(left, right): (&str, &str)| {
        let shared = left.bytes().zip(right.bytes()).take_while(|(l, r)| l == r).count();
        let endings = [left, right].map(|word| word.get(shared..).unwrap_or(word));
        if endings.iter().all(|ending| PLURALS.contains(ending)) {
            1.0
        } else if endings
            .iter()
            .any(|ending| PLURALS.contains(ending) || INFLECTIONS.contains(ending))
        {
            0.8
        } else {
            0.4
        }
    };
    left.split(' ').zip(right.split(' ')).map(word_likeness).product()
}

/// A word that holds a sentence together, and says nothing about what is wanted.
pub fn is_filler(word: &str) -> bool {
    static FILLER: LazyLock<HashSet<&str>> =
        LazyLock::new(|| include_str!("filler.txt").split_ascii_whitespace().collect());
    FILLER.contains(word) || matches!(word, "s" | "t" | "m" | "d" | "re" | "ve" | "ll" | "don")
}

/// A word that denies the next one.
pub fn is_denial(word: &str) -> bool {
    matches!(word, "no" | "non" | "without")
}
