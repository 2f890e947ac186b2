//! Parsing JSON from a caller, whose values cost far more in memory than in bytes.

use serde::de::Error;
use serde_json::Value;

/// More than the largest document that the Hub takes can hold.
const MOST_VALUES: usize = 200_000;

pub fn parse(text: &[u8]) -> serde_json::Result<Value> {
    if text.len() > MOST_VALUES && count_values(text) > MOST_VALUES {
        return Err(Error::custom("it has more than 200,000 values"));
    }
    serde_json::from_slice(text)
}

/// Each value but the outermost follows one of these marks, outside a string.
fn count_values(text: &[u8]) -> usize {
    let (mut count, mut in_string, mut bytes) = (0, false, text.iter());
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => drop(bytes.next()),
            b'"' => in_string = !in_string,
            b',' | b'[' | b'{' if !in_string => count += 1,
            _ => {}
        }
    }
    count
}
