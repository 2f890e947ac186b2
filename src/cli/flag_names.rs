//! Messages below the doors name a tool's arguments. In a terminal, those are flags.

use std::sync::LazyLock;

use itertools::Itertools;
use regex::{Captures, Regex};

use super::exit::{Exit, Stop};
use crate::error::{Code, Failure};

/// A name that is also an English word counts only where a message tells the reader to use it.
const ARGUMENT: &str = "(?-u)\\b(?:\
    (?<list>availability|sort) \\[?(?<values>\"[a-zA-Z\", ]+\")\\]?|\
    (?<name>m(?:in|ax)(?:Award|Budget)|postedAfter|facets|limit)\\b|\
    (?<verb>set|drop|see|as|to|of|knows|,) (?<word>currency|online|organization|ecosystem|category|availability)\\b)";

/// `message` is our own voice, so nothing of a publisher's is rewritten.
pub fn in_message(message: &str) -> String {
    let rewrite = |found: &Captures<'_>| match (found.name("list"), found.name("name")) {
        (Some(list), _) => {
            format!("--{} {}", list.as_str(), found["values"].replace(['"', ' '], ""))
        }
        (_, Some(name)) => flag(name.as_str()),
        _ => format!("{} {}", &found["verb"], flag(&found["word"])),
    };
    static PATTERN: LazyLock<Option<Regex>> = LazyLock::new(|| Regex::new(ARGUMENT).ok());
    PATTERN.as_ref().map_or(message.into(), |pattern| pattern.replace_all(message, rewrite).into())
}

pub fn stop(mut failure: Failure) -> Stop {
    if failure.code != Code::InvalidInput || failure.problems().is_empty() {
        failure.message = in_message(&failure.message);
        return Stop::in_plain_words(failure);
    }
    let mut lines = failure.problems().iter().map(|problem| {
        let argument = problem.path.as_str().split('/').nth(1).unwrap_or_default();
        format!("{}: {}", flag(argument), problem.message)
    });
    Exit::UNUSABLE.saying(lines.join("\n"))
}

pub fn flag(argument: &str) -> String {
    match argument {
        "q" => "the query".into(),
        "limit" => "--all or --limit".into(),
        "fundingType" => "--type".into(),
        _ => argument.chars().fold("--".to_owned(), |mut flag, letter| {
            flag.extend(letter.is_ascii_uppercase().then_some('-'));
            flag.push(letter.to_ascii_lowercase());
            flag
        }),
    }
}
