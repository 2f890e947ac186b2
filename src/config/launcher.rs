//! How a person starts this very program, so that each printed command works as pasted.

use itertools::Itertools;

use super::BASE_VARIABLE;

#[derive(Debug, Clone)]
pub struct Launcher {
    /// The absolute path of the script that Node is running.
    script: String,
}

impl Launcher {
    pub fn new(script: String) -> Self {
        Self { script }
    }

    pub fn command(&self, arguments: &[&str]) -> String {
        ["node", &self.script].iter().chain(arguments).map(|word| quote(word)).join(" ")
    }

    /// For a command that asks the Hub: the person's terminal lacks the client's variables.
    pub fn command_at(&self, origin: &str, arguments: &[&str]) -> String {
        format!("{BASE_VARIABLE}={} {}", quote(origin), self.command(arguments))
    }
}

fn quote(word: &str) -> String {
    // Only NUL cannot be quoted, and no path holds one.
    shlex::try_quote(word).unwrap_or_default().into_owned()
}
