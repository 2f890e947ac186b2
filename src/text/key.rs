//! The API key, in a type that cannot be printed or serialized.

use std::fmt;

use reqwest::header::HeaderValue;

use super::redaction::Redactor;
use super::sha256_hex;

#[derive(Clone)]
pub struct ApiKey(String);

impl ApiKey {
    pub fn new(secret: &str) -> Self {
        Self(secret.to_owned())
    }

    pub fn fits_in_a_header(&self) -> bool {
        self.0.bytes().all(|byte| byte.is_ascii_graphic())
    }

    /// Tells keys apart without revealing any part of one.
    pub fn fingerprint(&self) -> String {
        sha256_hex(&self.0)[..8].to_owned()
    }

    pub fn bearer(&self) -> HeaderValue {
        let mut value = HeaderValue::try_from(format!("Bearer {}", self.0))
            .unwrap_or(HeaderValue::from_static(""));
        value.set_sensitive(true);
        value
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
