//! The API key, in a type that cannot be printed or serialized.

use std::fmt;

use super::redaction::Redactor;

#[derive(Clone)]
pub struct ApiKey(String);

impl ApiKey {
    pub fn new(secret: &str) -> Self {
        Self(secret.to_owned())
    }

    pub fn fits_in_a_header(&self) -> bool {
        self.0.bytes().all(|byte| byte.is_ascii_graphic())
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
