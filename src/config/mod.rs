//! The two environment variables and the state directory, read once at start.

mod launcher;
mod origin;
mod paths;
mod shell;

pub use launcher::Launcher;
pub use origin::{Origin, is_loopback};
pub use paths::{absolute_path, state_path};

use crate::text::spelling::trimmed;
use crate::text::{ApiKey, console};

const BASE_VARIABLE: &str = "RFPHUB_API_BASE";
const KEY_VARIABLE: &str = "RFPHUB_API_KEY";
const DEFAULT_BASE: &str = "https://api.rfpsear.ch";

/// No message repeats a variable's value, which may hold a password.
#[derive(Debug, thiserror::Error)]
pub enum ConfigError {
    #[error("{BASE_VARIABLE} {0}. Set it to an origin such as {DEFAULT_BASE}, or unset it.")]
    Base(#[from] origin::Refusal),
    #[error(
        "{BASE_VARIABLE} holds a placeholder that the client did not fill in, so it is unknown \
         where {KEY_VARIABLE} may be sent. Set it to the Hub's origin."
    )]
    PlaceholderBaseWithKey,
    #[error("The path of {flag} {why}. Pass {flag} with an absolute path.")]
    Path { flag: &'static str, why: &'static str },
}

/// The key, if a real one is set.
pub fn api_key() -> Option<ApiKey> {
    let key = key_from(&variable(KEY_VARIABLE)?);
    if key.is_none() {
        console::warn(&format!(
            "{KEY_VARIABLE} holds a placeholder or characters that no key has, so submitting is off."
        ));
    }
    key
}

/// Whether the variable holds anything, usable or not.
pub fn is_key_set() -> bool {
    variable(KEY_VARIABLE).is_some()
}

/// From here on the text is redacted from all output, even if it cannot be a key.
pub fn key_from(text: &str) -> Option<ApiKey> {
    let text = trimmed(text);
    if text.is_empty() || is_placeholder(text) {
        return None;
    }
    let key = ApiKey::new(text);
    key.redactor().install();
    key.fits_in_a_header().then_some(key)
}

pub fn origin(key: Option<&ApiKey>) -> Result<Origin, ConfigError> {
    let base = match variable(BASE_VARIABLE) {
        Some(base) if is_placeholder(&base) && key.is_some() => {
            return Err(ConfigError::PlaceholderBaseWithKey);
        }
        Some(base) if is_placeholder(&base) => {
            console::warn(&format!("{BASE_VARIABLE} holds a placeholder, so the default is used."));
            None
        }
        base => base,
    };
    Ok(Origin::parse(base.as_deref().unwrap_or(DEFAULT_BASE))?)
}

/// A variable's trimmed value. Blank means unset.
fn variable(name: &str) -> Option<String> {
    let value = trimmed(&std::env::var_os(name)?.to_string_lossy()).to_owned();
    (!value.is_empty()).then_some(value)
}

/// A whole value that a client's configuration should have replaced, such as `${API_KEY}`.
fn is_placeholder(value: &str) -> bool {
    [("$", ""), ("%", "%"), ("{{", "}}"), ("<", ">")]
        .iter()
        .any(|(open, close)| value.starts_with(open) && value.ends_with(close))
        || value == "rfph_..."
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_default_is_the_public_hub_in_its_canonical_spelling() {
        let origin = super::Origin::parse(super::DEFAULT_BASE).unwrap();
        assert_eq!(origin.to_string(), "https://api.rfpsear.ch");
    }
}
