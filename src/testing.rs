//! What the unit and property tests share.

use proptest::test_runner::{Config, RngSeed};

/// Pieces of fence markers and keys, with the characters that could split or join them.
pub const HOSTILE_TEXT: &str = "(THIRD-|PARTY-|TEXT|>|>>|<<|r|fph_|abcd|\\\\|\"| |\r|\n|\u{1b}|\u{85}\
    |\u{200B}|\u{202E}|\u{2028}|\u{E0041}|\u{3164}|é|助){0,30}";

pub fn seeded() -> Config {
    Config {
        cases: 1000,
        rng_seed: RngSeed::Fixed(2),
        failure_persistence: None,
        ..Config::default()
    }
}
