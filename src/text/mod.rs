//! Text that needs care: secrets, and whatever a third party wrote.

pub mod console;
pub mod fence;
mod foreign;
mod invisible;
mod key;
pub mod redaction;
pub mod spelling;

pub use foreign::{Clean, Foreign};
pub use key::ApiKey;

/// "1 record", "2 records".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `YYYY-MM-DDTHH:MM:SS.mmmZ`, the form of every instant that we write.
pub fn instant(at: jiff::Timestamp) -> String {
    format!("{at:.3}")
}
