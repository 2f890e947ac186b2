//! How a command ends.

use std::io;

use crate::config::ConfigError;
use crate::error::Failure;
use crate::state::StateError;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Exit(pub u8);

impl Exit {
    pub const SUCCESS: Self = Self(0);
    pub const FAILED: Self = Self(1);
    /// The command line, the configuration or an input file cannot be used.
    pub const UNUSABLE: Self = Self(2);

    pub fn saying(self, message: impl ToString) -> Stop {
        Stop { exit: self, message: Some(message.to_string()) }
    }
}

/// An early end, with what stderr should say.
#[derive(Debug)]
pub struct Stop {
    pub exit: Exit,
    pub message: Option<String>,
}

impl Stop {
    pub fn in_plain_words(failure: Failure) -> Self {
        Exit::FAILED.saying(failure.for_a_person())
    }
}

pub type Outcome = Result<Exit, Stop>;

impl From<ConfigError> for Stop {
    fn from(error: ConfigError) -> Self {
        Exit::UNUSABLE.saying(error)
    }
}

impl From<StateError> for Stop {
    fn from(error: StateError) -> Self {
        Exit::UNUSABLE.saying(error)
    }
}

impl From<Failure> for Stop {
    fn from(failure: Failure) -> Self {
        Exit::FAILED.saying(failure)
    }
}

impl From<io::Error> for Stop {
    fn from(error: io::Error) -> Self {
        Exit::FAILED.saying(error)
    }
}
