//! Where a search goes on. It holds all that any replica needs, so it needs no store.
//!
//! It is not signed: a forged one only asks for public rows at another offset or instant.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};

use crate::approval::canonical;
use crate::error::Failure;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cursor {
    conditions: [u8; 12],
    /// The catalog's version. `None` when the pages come from the Hub's list.
    pub version: Option<u32>,
    /// The first page's instant, so that no deadline passes between two pages.
    pub instant: Timestamp,
    pub offset: u32,
}

impl Cursor {
    pub fn start(conditions: &Value, now: Timestamp) -> Self {
        let hash = Sha256::digest(canonical(conditions));
        Self {
            conditions: std::array::from_fn(|at| hash[at]),
            version: None,
            instant: now,
            offset: 0,
        }
    }

    /// Reads `text` as a continuation of the search that `self` starts.
    pub fn resume(self, text: &str) -> Result<Self, Failure> {
        let bytes = URL_SAFE_NO_PAD.decode(text).unwrap_or_default();
        let why = match postcard::take_from_bytes::<Self>(&bytes) {
            Ok((cursor, [])) if cursor.conditions != self.conditions => {
                "belongs to other conditions; repeat the first page's operation, query, filters and contract"
            }
            Ok((cursor, [])) if cursor.offset > 0 => return Ok(cursor),
            _ => "is not a cursor; pass meta.cursor exactly as it came",
        };
        Err(Failure::invalid_argument("/cursor", why))
    }

    pub fn onward(self, offset: u32, version: Option<u32>) -> Self {
        Self { offset, version, ..self }
    }

    pub fn encode(&self) -> String {
        URL_SAFE_NO_PAD.encode(postcard::to_stdvec(self).unwrap_or_default())
    }
}
