//! The five things that an approval is for, and the id that is their hash.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use crate::config::Origin;
use crate::text::sha256_hex;

const OPERATION: &str = "submit_opportunity";
/// Bound whatever revision the client negotiated, so that an approval survives a reconnection.
const PROTOCOL_VERSION: &str = "2026-07-28";

/// RFC 8785.
pub fn canonical(value: &Value) -> Vec<u8> {
    // It fails only on a number that is not finite, which a `Value` cannot hold.
    serde_json_canonicalizer::to_vec(value).unwrap_or_default()
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Binding {
    pub api_origin: String,
    pub key_fingerprint: String,
    pub operation: String,
    pub protocol_version: String,
    pub document_hash: String,
}

impl Binding {
    pub fn id(&self) -> ApprovalId {
        ApprovalId(sha256_hex(canonical(&json!(self))))
    }

    /// The parts in which `other` differs, in words and by their names in the files.
    pub fn changes(&self, other: &Self) -> Vec<&'static str> {
        [
            (self.api_origin != other.api_origin, "the destination (apiOrigin)"),
            (self.key_fingerprint != other.key_fingerprint, "the credential (keyFingerprint)"),
            (self.operation != other.operation, "the operation"),
            (self.protocol_version != other.protocol_version, "the protocol (protocolVersion)"),
            (self.document_hash != other.document_hash, "the document"),
        ]
        .into_iter()
        .filter_map(|(changed, part)| changed.then_some(part))
        .collect()
    }
}

/// 64 lowercase hexadecimal digits, and so safe as a file name.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct ApprovalId(String);

impl ApprovalId {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for ApprovalId {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let is_id = text.len() == 64 && text.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_id
            .then(|| Self(text.to_ascii_lowercase()))
            .ok_or("an approval id is 64 hexadecimal digits")
    }
}

impl TryFrom<String> for ApprovalId {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl fmt::Display for ApprovalId {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.0)
    }
}

/// A document together with the bytes that were hashed, which are the bytes that will be sent.
pub struct Sealed {
    document: Value,
    pub(super) bytes: Vec<u8>,
    binding: Binding,
}

impl Sealed {
    pub fn new(document: Value, origin: &Origin, key_fingerprint: String) -> Self {
        let bytes = canonical(&document);
        let binding = Binding {
            api_origin: origin.to_string(),
            key_fingerprint,
            operation: OPERATION.into(),
            protocol_version: PROTOCOL_VERSION.into(),
            document_hash: sha256_hex(&bytes),
        };
        Self { document, bytes, binding }
    }

    pub fn document(&self) -> &Value {
        &self.document
    }

    pub fn binding(&self) -> &Binding {
        &self.binding
    }

    pub fn listing_id(&self) -> &str {
        self.document["id"].as_str().unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::ApiKey;

    #[test]
    fn ids_are_those_of_version_0_1() {
        let vectors = [
            (
                r#"{"b":[3,1,{"z":null,"a":true}],"a":"x","B":{}}"#,
                "febe2297c2c69b1f3c0de3467a7f06d98818e80bc960e36ca8397364fb9afb6d",
            ),
            (
                r#"{"\uff5e":"助成金","😀":"𝄞","é":"a\u000a\u001f\"\\\/","z":"end"}"#,
                "4f0d89d1d6f69a72bf7f114d2834215862fb5bd13165289153f6037ff5d9ad9c",
            ),
            (
                r#"{"n":[1e21,1e20,1.0,-0,0.000001,1e-7,1.50E2,9007199254740993]}"#,
                "3a623f1e055723727a919f1c1f9d8ff706c9aa97741f074fcc34a20d8d1e7b6b",
            ),
        ];
        let key = ApiKey::new("rfph_test0000_vectorkey");
        let spellings = ["https://api.rfpsear.ch", "https://API.rfpsear.ch:443/"];
        for ((document, id), origin) in itertools::iproduct!(vectors, spellings) {
            let document = serde_json::from_str(document).unwrap();
            let sealed = Sealed::new(document, &Origin::parse(origin).unwrap(), key.fingerprint());
            assert_eq!(sealed.binding().id().as_str(), id);
        }
    }
}
