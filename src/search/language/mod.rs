//! The words of listings and of questions.

pub mod glossary;
pub mod intent;
mod words;

pub use words::{
    is_denial, is_filler, is_unspaced, likeness, stem, stem_phrase, visit_words, words,
};
