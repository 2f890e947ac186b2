//! Text that someone else wrote: [`Foreign`] cannot be shown until it has become [`Clean`].

use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::fence;
use super::invisible::{is_invisible, shapes_neighbour};
use super::redaction::redactor;

/// A third party's string, as it arrived. It has no `Display` on purpose.
#[derive(Debug, Clone, Default, PartialEq, Eq, Deserialize)]
#[serde(transparent)]
pub struct Foreign(String);

impl Foreign {
    /// For comparing and parsing, never for output.
    pub fn unchecked(&self) -> &str {
        &self.0
    }

    pub fn clean(&self, limit: usize) -> Clean {
        Clean::new(&self.0, limit)
    }
}

impl From<&str> for Foreign {
    fn from(text: &str) -> Self {
        Self(text.to_owned())
    }
}

/// One bounded line that holds no invisible character, fence marker or key.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, JsonSchema)]
#[serde(transparent)]
pub struct Clean(String);

impl Clean {
    /// Keeps at most `limit` code points, the last of them `…` if anything was cut.
    pub fn new(text: &str, limit: usize) -> Self {
        if text.len() <= limit && is_plain(text) && !redactor().finds_key(text) {
            return Self(fence::defuse(text.to_owned()));
        }
        let visible = fence::defuse(visible_line(text));
        // Before the cut, which could otherwise leave part of a key unrecognised.
        Self(cut(&redactor().text(&visible), limit))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for Clean {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(formatter)
    }
}

/// Printable ASCII with single spaces inside it, as most names are.
fn is_plain(text: &str) -> bool {
    let mut before = b' ';
    let is_kept = |byte: u8| {
        let after_space = std::mem::replace(&mut before, byte) == b' ';
        byte.is_ascii_graphic() || (byte == b' ' && !after_space)
    };
    text.bytes().all(is_kept) && !text.ends_with(' ')
}

/// Turns each run of white space into one space, and drops what cannot be seen.
fn visible_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    let mut characters = text.chars().peekable();
    while let Some(character) = characters.next() {
        let before = line.chars().next_back();
        if character.is_whitespace() {
            if before.is_some_and(|before| before != ' ') {
                line.push(' ');
            }
        } else if !is_invisible(character)
            || shapes_neighbour(before, character, characters.peek().copied())
        {
            line.push(character);
        }
    }
    line.truncate(line.trim_end().len());
    line
}

fn cut(text: &str, limit: usize) -> String {
    if text.chars().nth(limit).is_none() {
        return text.to_owned();
    }
    let kept: String = text.chars().take(limit.saturating_sub(1)).collect();
    format!("{}…", kept.trim_end_matches('\u{200D}'))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::{HOSTILE_TEXT, seeded};

    #[test]
    fn emoji_and_ideographs_keep_their_shape() {
        for text in ["👩🏽‍💻 builders", "❤️‍🔥", "1️⃣", "葛\u{E0100}城 助成金", "🇯🇵"]
        {
            assert_eq!(Clean::new(text, 40).as_str(), text);
        }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn clean_text_is_bounded_visible_and_harmless(text in HOSTILE_TEXT, limit in 1..60_usize) {
            let clean = Clean::new(&text, limit).0;
            prop_assert!(clean.chars().count() <= limit);
            prop_assert!(!clean.chars().any(is_invisible), "{clean:?}");
            prop_assert!(!clean.contains(">>>") && !clean.contains("THIRD-PARTY-TEXT"), "{clean}");
            prop_assert!(!redactor().finds_key(&clean), "{clean}");
        }
    }
}
