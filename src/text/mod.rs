//! Text that needs care: secrets, and whatever a third party wrote.

pub mod console;
pub mod fence;
mod foreign;
mod invisible;
pub mod json;
mod key;
pub mod limits;
pub mod log;
pub mod redaction;
pub mod spelling;

use std::io::{self, Read};

use sha2::{Digest, Sha256};

pub use foreign::{Clean, Foreign};
pub use invisible::is_invisible;
pub use key::ApiKey;

/// "1 record", "2 records".
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// `YYYY-MM-DDTHH:MM:SS.mmmZ`, the form of every instant that we write.
pub fn instant(at: jiff::Timestamp) -> String {
    format!("{at:.3}")
}

/// SHA-256 in lowercase hexadecimal.
pub fn sha256_hex(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha256::digest(bytes))
}

/// Reads a file as an editor saved it: UTF-8, or UTF-16 with a byte-order mark.
pub fn as_utf8(saved: impl Read) -> impl Read {
    encoding_rs_io::DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(saved)
}

/// A whole file as UTF-8, unless it is larger than anything that a person would write.
pub fn read_saved(saved: impl Read) -> io::Result<Vec<u8>> {
    const LARGEST_FILE: u64 = 10 << 20;

    let mut content = Vec::new();
    if as_utf8(saved).take(LARGEST_FILE + 1).read_to_end(&mut content)? as u64 > LARGEST_FILE {
        return Err(io::Error::other("it is larger than 10 MiB"));
    }
    Ok(content)
}
