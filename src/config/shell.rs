//! Writing a command line for a person to paste.

use itertools::Itertools;

/// PowerShell takes the typographic quotation marks for the plain ones.
const SINGLE_QUOTES: [char; 5] = ['\'', '‘', '’', '‚', '‛'];
const LIVE_IN_DOUBLE_QUOTES: [char; 6] = ['$', '`', '"', '“', '”', '„'];

#[derive(Debug, Clone, Copy)]
pub enum Shell {
    Posix,
    /// Both cmd and PowerShell. Where no spelling suits both, PowerShell's is written.
    Windows,
}

impl Shell {
    pub const NATIVE: Self = if cfg!(windows) { Self::Windows } else { Self::Posix };

    pub fn line(self, words: &[&str]) -> String {
        words.iter().map(|word| self.quote(word)).join(" ")
    }

    /// Sets the variable for this command alone.
    pub fn line_with_variable(self, name: &str, value: &str, words: &[&str]) -> String {
        let suits_cmd = |word: &&str| word.chars().all(|c| is_plain(c) || "@[]".contains(c));
        match self {
            Self::Posix => format!("{name}={} {}", self.quote(value), self.line(words)),
            // The two shells share no way to set a variable, but either can start the other.
            Self::Windows if words.iter().chain([&value]).all(suits_cmd) => {
                self.line(&["cmd", "/c", &format!("set {name}={value}&& {}", words.join(" "))])
            }
            // Only PowerShell has quotes that can nest inside double ones.
            Self::Windows => {
                let command = words.iter().map(|word| verbatim(word)).join(" ");
                let script = format!("Set-Item Env:{name} {}; & {command}", verbatim(value));
                self.line(&["powershell", "-NoProfile", "-Command", &script])
            }
        }
    }

    fn quote(self, word: &str) -> String {
        match self {
            // Only NUL cannot be quoted, and no path holds one.
            Self::Posix => shlex::try_quote(word).unwrap_or_default().into_owned(),
            Self::Windows if word.chars().all(is_plain) => word.to_owned(),
            Self::Windows if word.contains(LIVE_IN_DOUBLE_QUOTES) => verbatim(word),
            // A share's root ends in a backslash, which would escape the closing quote.
            Self::Windows if word.ends_with('\\') => format!("\"{word}.\""),
            Self::Windows => format!("\"{word}\""),
        }
    }
}

fn is_plain(character: char) -> bool {
    character.is_ascii_alphanumeric() || r"-_./\:".contains(character)
}

/// A PowerShell string in which nothing is expanded.
fn verbatim(word: &str) -> String {
    let doubled = |c| std::iter::repeat_n(c, if SINGLE_QUOTES.contains(&c) { 2 } else { 1 });
    format!("'{}'", word.chars().flat_map(doubled).collect::<String>())
}

#[cfg(test)]
mod tests {
    use super::Shell;

    #[test]
    fn windows_words_are_quoted_for_both_shells_where_they_can_be() {
        for (word, quoted) in [
            (r"C:\Users\mira\.rfphub", r"C:\Users\mira\.rfphub"),
            (r"C:\Mira's (old) & new", r#""C:\Mira's (old) & new""#),
            ("@scope/name@1.0.0", r#""@scope/name@1.0.0""#),
            (r"\\host\my share\", r#""\\host\my share\.""#),
            (r"C:\Mira's $HOME ’", r"'C:\Mira''s $HOME ’’'"),
        ] {
            assert_eq!(Shell::Windows.line(&[word]), quoted);
        }
    }

    #[test]
    fn a_variable_is_set_for_one_command() {
        let line = |shell: Shell, word| shell.line_with_variable("V", "http://h:1", &["run", word]);
        assert_eq!(line(Shell::Posix, "a b"), "V=http://h:1 run 'a b'");
        assert_eq!(line(Shell::Windows, "@a/b"), r#"cmd /c "set V=http://h:1&& run @a/b""#);
        assert_eq!(
            line(Shell::Windows, "a b"),
            r#"powershell -NoProfile -Command "Set-Item Env:V 'http://h:1'; & 'run' 'a b'""#
        );
    }
}
