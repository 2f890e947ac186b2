//! From an identifier to one organization, or to an honest "several" or "none".

use schemars::JsonSchema;
use serde::Deserialize;
use url::Url;

use super::names::{brand, named, near, of_brand, with_slug};
use crate::search::catalog::Label;
use crate::search::language::words;

#[derive(Debug, Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Identifier {
    Slug,
    Name,
    Domain,
}

pub enum Resolution<'a> {
    Resolved(&'a Label),
    /// Even one candidate, if it matches only in part. A person chooses.
    Ambiguous(Vec<&'a Label>),
    /// With the nearest spellings.
    NotFound(Vec<&'a Label>),
}

pub fn resolve<'a>(kind: Identifier, text: &str, known: &'a [Label]) -> Resolution<'a> {
    let (exact, partial) = match kind {
        Identifier::Slug => (with_slug(text, known).into_iter().collect(), Vec::new()),
        Identifier::Name => by_name(text, known),
        Identifier::Domain => by_domain(text, known),
    };
    let mut candidates = exact.clone();
    candidates.extend(
        partial.into_iter().filter(|label| exact.iter().all(|other| other.key != label.key)),
    );
    match (exact.as_slice(), candidates.len()) {
        ([only], 1) => Resolution::Resolved(only),
        (_, 0) => Resolution::NotFound(near(text, known)),
        _ => Resolution::Ambiguous(candidates),
    }
}

/// "Optimism" could be any organization of that brand; "Optimism Foundation" says which.
fn by_name<'a>(name: &str, known: &'a [Label]) -> (Vec<&'a Label>, Vec<&'a Label>) {
    let exact = named(name, known);
    let says_which = !exact.is_empty()
        && words(name).iter().filter(|word| *word != "the").count() > brand(name).len();
    let partial = if says_which { Vec::new() } else { of_brand(&brand(name), known).collect() };
    (exact, partial)
}

fn by_domain<'a>(text: &str, known: &'a [Label]) -> (Vec<&'a Label>, Vec<&'a Label>) {
    let Some((wanted, _)) = site(text).or_else(|| site(&format!("https://{text}"))) else {
        return Default::default();
    };
    let sites = |label: &'a Label| label.websites.iter().filter_map(|website| site(website));
    // A page on a shared host, such as a code forge, does not make that host the organization's.
    let owns = |label: &&'a Label| {
        let is_branded = brand(&label.key).first().is_some_and(|word| wanted.contains(word));
        sites(label).any(|(host, is_root)| host == wanted && (is_root || is_branded))
    };
    let is_below = |host: &str, parent: &str| {
        host.strip_suffix(parent).is_some_and(|rest| rest.ends_with('.') && parent.contains('.'))
    };
    let is_near = |label: &&'a Label| {
        sites(label)
            .any(|(host, _)| host == wanted || is_below(&host, &wanted) || is_below(&wanted, &host))
    };
    let owners: Vec<&Label> = known.iter().filter(owns).collect();
    let others =
        if owners.is_empty() { known.iter().filter(is_near).collect() } else { Vec::new() };
    (owners, others)
}

/// A link's host without `www.`, and whether the link is to its root.
fn site(link: &str) -> Option<(String, bool)> {
    let url = Url::parse(link).ok()?;
    let host = url.host_str()?.trim_end_matches('.');
    Some((host.strip_prefix("www.").unwrap_or(host).to_owned(), url.path() == "/"))
}
