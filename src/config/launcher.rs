//! How a person starts this very program, so that each printed command works as pasted.

use super::BASE_VARIABLE;
use super::shell::Shell;
use crate::VERSION;

const PACKAGE: &str = "@the-rfp-hub/mcp";

#[derive(Debug, Clone)]
pub struct Launcher {
    words: Vec<String>,
}

impl Launcher {
    /// For an install from a registry, whose own path is in a cache that npm may clear.
    pub fn package() -> Self {
        Self { words: vec!["npx".into(), "-y".into(), format!("{PACKAGE}@{VERSION}")] }
    }

    /// For a build from source, which no registry has. `path` is the script that Node is running.
    pub fn script(path: &str) -> Self {
        Self { words: vec!["node".into(), path.into()] }
    }

    pub fn command(&self, arguments: &[&str]) -> String {
        Shell::NATIVE.line(&self.with(arguments))
    }

    /// For a command that asks the Hub: the person's terminal lacks the client's variables.
    pub fn command_at(&self, origin: &str, arguments: &[&str]) -> String {
        Shell::NATIVE.line_with_variable(BASE_VARIABLE, origin, &self.with(arguments))
    }

    fn with<'a>(&'a self, arguments: &[&'a str]) -> Vec<&'a str> {
        self.words.iter().map(String::as_str).chain(arguments.iter().copied()).collect()
    }
}
