//! The API key, in a type that cannot be printed or serialized.

use std::fmt;

use super::redaction::Redactor;

#[derive(Clone)]
pub struct ApiKey(String);

impl ApiKey {
    /// `None` when the text could not travel in a header, and so cannot be a key.
    pub fn new(secret: &str) -> Option<Self> {
        secret.bytes().all(|byte| byte.is_ascii_graphic()).then(|| Self(secret.to_owned()))
    }

    pub fn redactor(&self) -> Redactor {
        Redactor::knowing(&self.0)
    }
}

impl fmt::Debug for ApiKey {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("ApiKey(…)")
    }
}
