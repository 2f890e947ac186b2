//! Parsing JSON from a caller, whose values cost far more in memory than in bytes.

use serde::de::Error;
use serde_json::Value;

/// More than the largest document that the Hub takes can hold.
const MOST_VALUES: usize = 200_000;
/// serde_json reads the string under this name as more JSON, beyond every limit.
const RESERVED_NAME: &str = "$serde_json::private::RawValue";

pub fn parse(text: &[u8]) -> serde_json::Result<Value> {
    screen(text).map_err(serde_json::Error::custom)?;
    serde_json::from_slice(text)
}

fn screen(text: &[u8]) -> Result<(), &'static str> {
    let (mut values, mut opened, mut last_string) = (0, None, 0..0);
    let mut bytes = text.iter().enumerate();
    while let Some((at, byte)) = bytes.next() {
        match (byte, opened) {
            (b'\\', _) => drop(bytes.next()),
            (b'"', None) => opened = Some(at),
            (b'"', Some(start)) => (last_string, opened) = (start..at + 1, None),
            // Each value but the outermost follows one of these.
            (b',' | b'[' | b'{', None) => values += 1,
            (b':', None) if is_reserved(&text[std::mem::take(&mut last_string)]) => {
                return Err("it has a member whose name the parser reserves");
            }
            _ => {}
        }
    }
    if values > MOST_VALUES { Err("it has more than 200,000 values") } else { Ok(()) }
}

fn is_reserved(quoted: &[u8]) -> bool {
    quoted.len() > RESERVED_NAME.len()
        && serde_json::from_slice::<String>(quoted).is_ok_and(|name| name == RESERVED_NAME)
}
