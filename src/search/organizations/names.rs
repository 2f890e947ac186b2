//! Finding organizations by slug or name. One brand often has several slugs.

use itertools::Itertools;

use crate::search::Gap;
use crate::search::catalog::{Label, label_key};
use crate::search::language::words;
use crate::text::spelling::nearest;

/// What a name says of an organization's form, rather than of which one it is.
const FORMS: [&str; 14] = [
    "the",
    "foundation",
    "dao",
    "labs",
    "lab",
    "network",
    "protocol",
    "finance",
    "capital",
    "ventures",
    "fund",
    "grants",
    "inc",
    "collective",
];

/// The one with that slug, or else all with that name.
pub fn called<'a>(wanted: &str, known: &'a [Label]) -> Vec<&'a Label> {
    with_slug(wanted, known).map_or_else(|| named(wanted, known), |label| vec![label])
}

pub fn with_slug<'a>(slug: &str, known: &'a [Label]) -> Option<&'a Label> {
    let slug = slug.to_lowercase();
    known.binary_search_by_key(&&slug, |label| &label.key).ok().map(|at| &known[at])
}

pub fn named<'a>(name: &str, known: &'a [Label]) -> Vec<&'a Label> {
    let key = |name: &str| {
        label_key(name.strip_prefix("The ").or(name.strip_prefix("the ")).unwrap_or(name))
    };
    let wanted = key(name);
    known
        .iter()
        .filter(|label| label.names.iter().chain([&label.key]).any(|name| key(name) == wanted))
        .collect()
}

/// For a name that matched none.
pub fn near<'a>(wanted: &str, known: &'a [Label]) -> Vec<&'a Label> {
    let by_slug = nearest(wanted, known.iter().map(|label| label.key.as_str()))
        .into_iter()
        .filter_map(|slug| with_slug(slug, known));
    let names = nearest(wanted, known.iter().map(Label::name));
    let by_name =
        names.into_iter().filter_map(|name| known.iter().find(|label| label.name() == name));
    by_slug.chain(by_name.take(10)).unique_by(|label| &label.key).collect()
}

/// The others of the same brand, such as `optimism-foundation` for `optimism`.
pub fn related<'a>(found: &[&Label], known: &'a [Label]) -> Vec<&'a Label> {
    let same_brand =
        found.iter().flat_map(|label| of_brand(&brand(&label.key), known).collect_vec());
    same_brand
        .filter(|label| found.iter().all(|other| other.key != label.key))
        .unique_by(|label| &label.key)
        .collect()
}

/// For a name that [`called`] does not find.
pub fn unknown(wanted: &str, known: &[Label]) -> Gap {
    Gap::unknown_value("organization", near(wanted, known).iter().map(|label| &label.key))
}

pub fn of_brand<'a>(ours: &[String], known: &'a [Label]) -> impl Iterator<Item = &'a Label> {
    known.iter().filter(|label| ours.first().is_some_and(|word| label.key.contains(word))).filter(
        |label| {
            let theirs = brand(&label.key);
            !theirs.is_empty() && (ours.starts_with(&theirs) || theirs.starts_with(ours))
        },
    )
}

pub fn brand(name: &str) -> Vec<String> {
    words(name).into_iter().filter(|word| !FORMS.contains(&word.as_str())).collect()
}
