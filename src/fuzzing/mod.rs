//! What must hold for any input to the parsers that we wrote. `npm run fuzz` searches for inputs
//! that break it, and the tests below replay `fuzz/seeds.json`, where each finding is kept.
#![allow(clippy::unwrap_used, reason = "a panic is how a target reports")]

mod world;

use jiff::Timestamp;
use serde_json::{Value, json};

use crate::approval::ApprovalId;
use crate::cli::Amount;
use crate::config::Origin;
use crate::mcp::arguments::Decoder;
use crate::mcp::schema;
use crate::remote::{Cursor, Request, Uri};
use crate::search::{Moment, Query};
use crate::state::budget;
use crate::stdio::framing;
use crate::text::redaction::redactor;
use crate::text::{Clean, fence, is_invisible};
use world::world;

const FENCE_END: &str = "THIRD-PARTY-TEXT>>>";

pub fn origin(input: &[u8]) {
    let Ok(origin) = Origin::parse(&String::from_utf8_lossy(input)) else { return };
    let canonical = origin.to_string();
    assert_eq!(Origin::parse(&canonical).unwrap().to_string(), canonical);
    assert!(origin.uses_tls() || origin.is_loopback());
    assert!(canonical.matches('/').count() == 2 && !canonical.contains(['@', '?', '#']));
    assert!(origin.holds(&origin.at("//elsewhere.example/v1")));
}

pub fn arguments(input: &[u8]) {
    static DECODER: Decoder = Decoder::new(schema::input::<Query>);
    framing::read(&mut &*input).unwrap();
    let text = String::from_utf8_lossy(input);
    if let Ok(amount) = Amount::parse(&text) {
        assert!(json!(amount).as_f64().unwrap() >= 0.0);
    }
    for moment in [Moment::parse, Moment::parse_past].iter().flat_map(|read| read(&text, now())) {
        assert!(moment.first <= moment.last);
    }
    let Ok(Value::Object(members)) = serde_json::from_slice(input) else { return };
    let local = DECODER.decode(members.clone()).and_then(|query| world().search(&query, now()));
    let remote =
        Request::decode("search", members).unwrap().and_then(|call| world().run(call, now()));
    for failure in [local.err(), remote.err()].into_iter().flatten() {
        let said = failure.to_string();
        assert!(said.encode_utf16().count() <= 4000 && !said.contains(FENCE_END), "{said}");
        assert!(!redactor().finds_key(&said), "{said}");
    }
}

pub fn query(input: &[u8]) {
    let q = String::from_utf8_lossy(input).chars().take(500).collect();
    let results = world().search(&Query { q: Some(q), ..Query::default() }, now()).unwrap();
    assert_eq!(results.items.len(), results.total);
    assert!(results.total > 0 || !results.gaps.is_empty(), "an empty result says why");
    let said = json!(results).to_string();
    assert!(!said.contains(FENCE_END) && !redactor().finds_key(&said), "{said}");
}

pub fn cursor_and_uri(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    if let Ok(uri) = Uri::parse(&text) {
        assert_eq!(Uri::parse(&uri.to_string()), Ok(uri));
    }
    // No fuzzer guesses the conditions' hash, which is a cursor's first 16 characters.
    let first = Cursor::start(&json!(["opportunity.search", null, {}, null]), now());
    for cursor in [text.to_string(), format!("{}{text}", &first.encode()[..16])] {
        let Ok(read) = first.resume(&cursor) else { continue };
        assert_eq!(first.resume(&read.encode()).unwrap(), read);
        let call = json!({ "cursor": read.onward(read.offset, Some(world().version())).encode() });
        let call = Request::decode("search", call.as_object().unwrap().clone()).unwrap();
        let _ = world().run(call.unwrap(), now());
    }
}

/// Whatever the files hold, nothing passes for a preview of another id, or for extra budget.
pub fn state_files(input: &[u8]) {
    let id: ApprovalId = "a".repeat(64).parse().unwrap();
    let state = world().state.open().unwrap();
    state.replace("policy-counters.json", input).unwrap();
    for shelf in ["pending", "approvals", "preview-warnings"] {
        state.child(shelf).unwrap().replace(&format!("{id}.json"), input).unwrap();
    }
    assert!(world().approvals.waiting(now()).unwrap().is_empty());
    assert!(world().approvals.review(&id, now()).is_err());
    for left in world().runtime.block_on(budget::left(&world().state, now())).into_iter().flatten()
    {
        assert!(left.this_minute <= 60 && left.today <= 5000);
        assert_eq!(left.refusal.is_some(), left.this_minute.min(left.today) == 0);
    }
}

pub fn fence_and_redaction(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let limit = usize::from(input.first().copied().unwrap_or(0)) + 1;
    let clean = Clean::new(&text, limit).to_string();
    assert!(clean.chars().count() <= limit && !clean.contains(char::is_control));

    let mut value = json!({ text.clone(): [text] });
    redactor().json(&mut value);
    let escaped = fence::escaped_json(&value);
    assert_eq!(serde_json::from_str::<Value>(&escaped).unwrap(), value);
    assert!(!escaped.contains(is_invisible));
    for body in [clean, escaped] {
        let fenced = fence::enclose("test", &body);
        assert_eq!(fenced.matches("THIRD-PARTY-TEXT").count(), 2, "{fenced}");
        assert_eq!(fenced.matches(">>>").count(), 1, "{fenced}");
        assert!(!redactor().finds_key(&fenced), "{fenced}");
    }
}

/// Fixed, so that a finding stays one.
fn now() -> Timestamp {
    Timestamp::constant(1_800_000_000, 0)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    type Target = (&'static str, fn(&[u8]));

    #[test]
    fn every_seed_and_finding_passes() {
        let targets: [Target; 6] = [
            ("origin", super::origin),
            ("arguments", super::arguments),
            ("query", super::query),
            ("cursor_and_uri", super::cursor_and_uri),
            ("state_files", super::state_files),
            ("fence_and_redaction", super::fence_and_redaction),
        ];
        let seeds: BTreeMap<&str, Vec<String>> =
            serde_json::from_str(include_str!("../../fuzz/seeds.json")).unwrap();
        assert_eq!(seeds.len(), targets.len());
        for (name, target) in targets {
            seeds[name].iter().for_each(|seed| target(seed.as_bytes()));
        }
    }
}
