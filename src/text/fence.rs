//! The lines that mark third-party text off from our own, and that no input can imitate.

use std::fmt::Write;

use serde_json::Value;

use super::invisible::is_invisible;

const NAME: &str = "THIRD-PARTY-TEXT";

/// Fences `body`, which is made of [`Clean`](super::Clean) strings or is [`escaped_json`].
pub fn enclose(label: &str, body: &str) -> String {
    format!("<<<{NAME} {label}\n{body}\n{NAME}>>>")
}

/// Rewrites both halves of a marker, so that a look-alike spelling of the name closes nothing.
pub(super) fn defuse(text: String) -> String {
    // Each marker has one of these, and few names do.
    if memchr::memchr3(b'<', b'>', b'X', text.as_bytes()).is_none() {
        return text;
    }
    replace_markers(text, ["THIRD PARTY TEXT", "‹‹‹", "›››"])
}

/// Until none is left, since the name's last letter can begin it again.
fn replace_markers(mut text: String, replacements: [&str; 3]) -> String {
    for (marker, replacement) in [NAME, "<<<", ">>>"].into_iter().zip(replacements) {
        while text.contains(marker) {
            text = text.replace(marker, replacement);
        }
    }
    text
}

/// Compact JSON that parses to `value`, with invisible characters and markers as `\u` escapes.
pub fn escaped_json(value: &Value) -> String {
    // Not by `Display`, which passes each small piece through a formatter.
    escape(&serde_json::to_string(value).unwrap_or_default())
}

pub fn escaped_pretty_json(value: &Value) -> String {
    escape(&format!("{value:#}"))
}

/// A string as it would stand between the quotes of [`escaped_json`].
pub fn escaped(text: &str) -> String {
    let quoted = escaped_json(&text.into());
    quoted[1..quoted.len() - 1].to_owned()
}

fn escape(json: &str) -> String {
    let mut escaped = String::with_capacity(json.len() + 64);
    let mut rest = json;
    // Inside a string, JSON has already escaped every other invisible character of ASCII.
    while let Some(at) = rest.bytes().position(|byte| byte == b'\\' || byte >= 0x7F) {
        escaped.push_str(&rest[..at]);
        let mut characters = rest[at..].chars();
        match characters.next() {
            Some('\\') => match characters.next() {
                // `\r` before `fph_` would read as a key, and redacting that would break the JSON.
                Some('r') => escaped.push_str("\\u000d"),
                next => escaped.extend(['\\'].into_iter().chain(next)),
            },
            Some(character) if is_invisible(character) => {
                for unit in character.encode_utf16(&mut [0; 2]) {
                    let _ = write!(escaped, "\\u{unit:04x}");
                }
            }
            visible => escaped.extend(visible),
        }
        rest = characters.as_str();
    }
    escaped.push_str(rest);
    replace_markers(
        escaped,
        ["THIRD\\u002dPARTY\\u002dTEXT", "\\u003c\\u003c\\u003c", "\\u003e\\u003e\\u003e"],
    )
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use serde_json::json;

    use super::*;
    use crate::testing::{HOSTILE_TEXT, seeded};

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn escaped_json_keeps_the_value_and_shows_no_marker(text in HOSTILE_TEXT) {
            let value = json!({ &text: [&text] });
            let escaped = escaped_json(&value);
            prop_assert_eq!(serde_json::from_str::<Value>(&escaped).unwrap(), value);
            prop_assert!(!escaped.chars().any(is_invisible));
            prop_assert!(!escaped.contains(NAME) && !escaped.contains(">>>"), "{escaped}");
        }
    }
}
