//! The only way to stdout and stderr outside the protocol. Everything is redacted on the way.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering};

use super::redaction::redactor;

/// Writes to stdout, adding nothing. A closed pipe is an error here, never a panic.
pub fn write(text: &str) -> io::Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(redactor().text(text).as_bytes())?;
    stdout.flush()
}

/// Writes a line to stderr under the program's name.
pub fn warn(message: &str) {
    let line = format!("rfphub-mcp: {}\n", redactor().text(message));
    // There is nowhere left to report that stderr is closed.
    let _ = io::stderr().write_all(line.as_bytes());
}

/// A line of our own on stderr that is rewritten in place, and wiped on drop.
#[derive(Default)]
pub struct StatusLine(AtomicUsize);

impl StatusLine {
    pub fn show(&self, text: &str) {
        self.0.fetch_max(text.len(), Ordering::Relaxed);
        let _ = write!(io::stderr(), "\r{text}");
    }
}

impl Drop for StatusLine {
    fn drop(&mut self) {
        if let width @ 1.. = *self.0.get_mut() {
            let _ = write!(io::stderr(), "\r{:width$}\r", "");
        }
    }
}
