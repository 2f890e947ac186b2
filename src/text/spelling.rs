//! Telling what was meant from what was typed.

/// Trims as JavaScript, and so the Hub, does: a byte-order mark counts as space.
pub fn trimmed(text: &str) -> &str {
    text.trim_matches(is_space)
}

pub fn is_space(character: char) -> bool {
    (character.is_whitespace() && character != '\u{85}') || character == '\u{FEFF}'
}

/// Lowercase letters and digits alone: `VC Fund`, `vc-fund` and `vc_fund` are one spelling.
pub fn squash(text: &str) -> String {
    text.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// The candidates that `typed` could be a slip or a part of, likeliest first.
pub fn nearest<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Vec<&'a str> {
    const LEAST_LIKENESS: f64 = 0.6;
    const SHORTEST_PART: usize = 3;
    const LONGEST_COMPARED: usize = 100;

    let typed: String = squash(typed).chars().take(LONGEST_COMPARED).collect();
    let is_part = |part: &str, whole: &str| part.len() >= SHORTEST_PART && whole.contains(part);
    let mut alike: Vec<(f64, &str)> = candidates
        .into_iter()
        .filter_map(|candidate| {
            let spelling = squash(candidate);
            let likeness = strsim::normalized_damerau_levenshtein(&typed, &spelling);
            let related = is_part(&typed, &spelling) || is_part(&spelling, &typed);
            (related || likeness >= LEAST_LIKENESS).then_some((likeness, candidate))
        })
        .collect();
    alike.sort_by(|left, right| right.0.total_cmp(&left.0));
    alike.into_iter().map(|(_, candidate)| candidate).collect()
}
