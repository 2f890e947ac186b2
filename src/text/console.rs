//! The only way to stdout and stderr outside the protocol. Everything is redacted on the way.

use std::io::{self, Write};

use jiff::Timestamp;
use serde_json::{Value, json};

use super::redaction::redactor;

/// Writes to stdout, adding nothing. A closed pipe is an error here, never a panic.
pub fn write(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(redactor().text(text).as_bytes())?;
    stdout.flush()
}

/// Writes one JSON line to stderr. `details` is an object, and holds nothing that a caller sent.
pub fn log(event: &str, details: Value) {
    let mut line = json!({ "at": super::instant(Timestamp::now()), "event": event });
    if let (Some(line), Value::Object(details)) = (line.as_object_mut(), details) {
        line.extend(details.into_iter().filter(|(_, value)| !value.is_null()));
    }
    redactor().json(&mut line);
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Writes a line to stderr under the program's name.
pub fn warn(message: &str) {
    let line = format!("rfphub-mcp: {}\n", redactor().text(message));
    // There is nowhere left to report that stderr is closed.
    let _ = io::stderr().write_all(line.as_bytes());
}
