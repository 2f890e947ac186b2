//! Replaces whatever looks like an API key in text that is about to leave the process.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::{LazyLock, OnceLock};

use memchr::memmem::{self, Finder};
use serde_json::Value;

const MARKER: &str = "[REDACTED-RFPHUB-KEY]";
const KEY_PREFIX: &str = "rfph_";
const SHORTEST_KEY_BODY: usize = 4;
/// A shorter configured value would match ordinary words.
const SHORTEST_LITERAL: usize = 8;

/// Process-wide, because the panic hook and every bounded string need it.
static INSTALLED: OnceLock<Redactor> = OnceLock::new();
static PREFIX_FINDER: LazyLock<Finder<'_>> = LazyLock::new(|| Finder::new(KEY_PREFIX));
static SHAPE_ONLY: Redactor = Redactor { literal: None };

/// Finds key-shaped strings, and the configured key whatever its shape.
pub struct Redactor {
    literal: Option<String>,
}

pub fn redactor() -> &'static Redactor {
    INSTALLED.get().unwrap_or(&SHAPE_ONLY)
}

impl Redactor {
    pub(super) fn knowing(secret: &str) -> Self {
        Self { literal: (secret.len() >= SHORTEST_LITERAL).then(|| secret.to_owned()) }
    }

    /// Makes this the process's redactor. The key is read once, so the first one stays.
    pub fn install(self) {
        INSTALLED.get_or_init(|| self);
    }

    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let keys = self.keys_in(text);
        if keys.is_empty() {
            return Cow::Borrowed(text);
        }
        let mut redacted = String::with_capacity(text.len());
        let mut copied = 0;
        for key in keys {
            if key.start >= copied {
                redacted.push_str(&text[copied..key.start]);
                redacted.push_str(MARKER);
            }
            copied = copied.max(key.end);
        }
        redacted.push_str(&text[copied..]);
        Cow::Owned(redacted)
    }

    /// Redacts every string and member name in place.
    pub fn json(&self, value: &mut Value) {
        match value {
            Value::String(text) => {
                if let Cow::Owned(redacted) = self.text(text) {
                    *text = redacted;
                }
            }
            Value::Array(items) => items.iter_mut().for_each(|item| self.json(item)),
            Value::Object(members) => {
                if members.keys().any(|name| self.finds_key(name)) {
                    *members = std::mem::take(members)
                        .into_iter()
                        .map(|(name, member)| (self.text(&name).into_owned(), member))
                        .collect();
                }
                members.values_mut().for_each(|member| self.json(member));
            }
            _ => {}
        }
    }

    pub fn finds_key(&self, text: &str) -> bool {
        !self.keys_in(text).is_empty()
    }

    /// Byte ranges of keys, by their start. They may overlap.
    fn keys_in(&self, text: &str) -> Vec<Range<usize>> {
        let mut keys = key_shapes(text);
        if let Some(literal) = &self.literal {
            let starts = memmem::find_iter(text.as_bytes(), literal);
            keys.extend(starts.map(|start| start..start + literal.len()));
            keys.sort_by_key(|key| key.start);
        }
        keys
    }
}

/// Matches of `rfph_[A-Za-z0-9_-]{4,}`, without the cost of compiling a regex at start-up.
fn key_shapes(text: &str) -> Vec<Range<usize>> {
    let mut keys = Vec::new();
    let mut from = 0;
    while let Some(offset) = PREFIX_FINDER.find(&text.as_bytes()[from..]) {
        let start = from + offset;
        let body = text[start + KEY_PREFIX.len()..]
            .bytes()
            .take_while(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-'))
            .count();
        from = start + KEY_PREFIX.len() + body;
        if body >= SHORTEST_KEY_BODY {
            keys.push(start..from);
        }
    }
    keys
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn agrees_with_the_specified_pattern(text in "(rfph_|rfph|[a_ é-]){0,24}") {
            let pattern = regex::Regex::new("rfph_[A-Za-z0-9_-]{4,}").unwrap();
            prop_assert_eq!(SHAPE_ONLY.text(&text), pattern.replace_all(&text, MARKER));
        }

        #[test]
        fn a_configured_key_of_any_shape_never_survives(
            text in "(rfph_|s3cret\\.t0ken|s3cret|[a .]){0,12}",
        ) {
            let redacted = Redactor::knowing("s3cret.t0ken").text(&text);
            prop_assert!(!redacted.contains("t0ken"), "{redacted}");
        }
    }
}
