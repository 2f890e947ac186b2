//! What the Hub would refuse beyond the Standard, so that nobody is asked to approve it.

use serde_json::Value;
use url::Url;

use crate::approval::canonical;
use crate::config::is_loopback;
use crate::error::Problem;
use crate::hub::LONGEST_ID;
use crate::standard::{at, matching};
use crate::text::Clean;
use crate::text::redaction::redactor;
use crate::text::spelling::trimmed;

/// The Hub also stops `summary` at 1,000 units, which the Standard's 500 characters never reach.
const LONGEST_TEXTS: [(&str, usize); 2] = [("title", 256), ("description", 50_000)];
const MOST_ENTRIES: usize = 100;
const LARGEST_BODY: usize = 256 << 10;
/// As deep as it can be inside a request, and less than it can be inside its preview's file.
const DEEPEST: usize = 124;
const LARGEST_EXACT_NUMBER: f64 = 9_007_199_254_740_991.0;
const LINK_HOLDERS: [&str; 3] = ["", "/operatingOrganizations/*", "/sponsoringOrganizations/*"];
const LINKS: [&str; 4] = ["/website", "/logoUrl", "/bannerUrl", "/socialLinks/*/url"];

pub fn keys(document: &Value) -> Vec<Problem> {
    let is_key = |value: &Value| value.as_str().is_some_and(|text| redactor().finds_key(text));
    everywhere(document, &is_key, "holds something shaped like an API key")
}

pub fn problems(document: &Value) -> Vec<Problem> {
    let has_nul = |value: &Value| value.as_str().is_some_and(|text| text.contains('\0'));
    let is_inexact = |value: &Value| value.as_f64().is_some_and(|n| n.abs() > LARGEST_EXACT_NUMBER);
    [
        sizes(document),
        identity(document).into_iter().flatten().collect(),
        (depth(document) > DEEPEST)
            .then(|| Problem::at("", "is nested more than 124 levels deep"))
            .into_iter()
            .collect(),
        insecure_links(document),
        unstorable_instants(document),
        everywhere(document, &has_nul, "must not hold a NUL character, which the Hub cannot store"),
        everywhere(
            document,
            &is_inexact,
            "must be at most 9007199254740991, or it would be rounded",
        ),
    ]
    .concat()
}

/// The namespace that the Hub files a document under.
pub fn namespace(document: &Value) -> Option<&str> {
    let publisher = document["source"]["publisher"].as_str().map(trimmed);
    publisher
        .filter(|name| !name.is_empty())
        .or(document["operatingOrganizations"][0]["slug"].as_str())
}

fn everywhere(document: &Value, test: &dyn Fn(&Value) -> bool, message: &str) -> Vec<Problem> {
    matching(document, test).iter().map(|path| Problem::at(path, message)).collect()
}

fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(members) => 1 + members.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}

fn sizes(document: &Value) -> Vec<Problem> {
    let too_many = |path: &str, size: usize, limit: usize, unit: &str| {
        (size > limit)
            .then(|| Problem::at(path, format!("has {size} {unit}; the Hub takes at most {limit}")))
    };
    let texts = LONGEST_TEXTS.into_iter().filter_map(|(name, limit)| {
        too_many(
            &format!("/{name}"),
            document[name].as_str()?.encode_utf16().count(),
            limit,
            "UTF-16 units",
        )
    });
    // The Hub counts the top level alone.
    let arrays = document.as_object().into_iter().flatten().filter_map(|(name, member)| {
        too_many(&format!("/{name}"), member.as_array()?.len(), MOST_ENTRIES, "entries")
    });
    texts
        .chain(arrays)
        .chain(too_many("", canonical(document).len(), LARGEST_BODY, "bytes"))
        .collect()
}

fn identity(document: &Value) -> [Option<Problem>; 3] {
    let (id, namespace) = (document["id"].as_str(), namespace(document));
    let operators = at(document, "/operatingOrganizations/*/slug");
    let operating =
        namespace.filter(|namespace| operators.iter().any(|(_, slug)| slug == namespace));
    [
        (namespace.is_some() && operating.is_none()).then(|| {
            Problem::at(
                "/source/publisher",
                "must be the slug of an operating organization, or be left out",
            )
        }),
        id.zip(operating)
            .filter(|(id, namespace)| is_slug(namespace) && !is_within(id, namespace))
            .map(|(_, namespace)| {
                let form = format!("{}:<name>", Clean::new(namespace, LONGEST_ID));
                Problem::at(
                    "/id",
                    format!(
                        "must be {form}, after source.publisher or else the first operator's slug"
                    ),
                )
            }),
        id.filter(|id| id.len() > LONGEST_ID).map(|_| {
            Problem::at(
                "/id",
                format!("must be at most {LONGEST_ID} characters, or it could never be fetched"),
            )
        }),
    ]
}

/// A slug that is not one has its own problem, and the id should not be bent to fit it.
fn is_slug(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'-'))
}

pub fn is_within(id: &str, namespace: &str) -> bool {
    id.split_once(':').is_some_and(|(prefix, name)| prefix == namespace && !name.is_empty())
}

fn insecure_links(document: &Value) -> Vec<Problem> {
    let held =
        LINK_HOLDERS.into_iter().flat_map(|holder| LINKS.map(|link| format!("{holder}{link}")));
    held.chain(["/applicationUrl", "/source/snapshotUrl"].map(String::from))
        .flat_map(|pattern| at(document, &pattern))
        .filter(|(_, link)| link.as_str().is_some_and(|link| !is_secure(link)))
        .map(|(path, _)| Problem::at(&path, "must start with https://"))
        .collect()
}

fn is_secure(link: &str) -> bool {
    let lowercase = link.to_ascii_lowercase();
    lowercase.starts_with("https://")
        || (lowercase.starts_with("http://") && Url::parse(link).is_ok_and(|url| is_loopback(&url)))
}

/// These pass the Hub's validation, and then fail in its database.
fn unstorable_instants(document: &Value) -> Vec<Problem> {
    let is_unstorable =
        |text: &str| text.contains(":60") || text.starts_with("0000-") || !text.is_ascii();
    ["opensAt", "postedAt"]
        .into_iter()
        .filter(|name| document[name].as_str().is_some_and(is_unstorable))
        .map(|name| {
            Problem::at(
                &format!("/{name}"),
                "must not have second 60, year 0000 or an unusual space, which the Hub cannot store",
            )
        })
        .collect()
}
