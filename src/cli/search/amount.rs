//! Amounts as people type them: `50k`, `1.5M`, `50,000`.

use serde::Serialize;
use unicode_normalization::UnicodeNormalization;

const UNREADABLE: &str = "write an amount such as 50000, 50k or 1.5M, and its unit as --currency";
const AMBIGUOUS: &str = "it is ambiguous, since that mark can start decimals or group thousands; \
    write it without grouping, such as 1500 or 1.5";

#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(transparent)]
pub struct Amount {
    value: f64,
    #[serde(skip)]
    pub has_dollar_sign: bool,
}

impl Amount {
    pub fn parse(typed: &str) -> Result<Self, &'static str> {
        let text = typed.nfkc().collect::<String>().to_lowercase();
        let bare = text.trim().trim_start_matches('$');
        let (digits, scale) = bare.split_at(bare.find(char::is_alphabetic).unwrap_or(bare.len()));
        let exponent = match scale {
            "" => 0,
            "k" | "thousand" => 3,
            "m" | "mn" | "million" => 6,
            "b" | "bn" | "billion" => 9,
            _ => return Err(UNREADABLE),
        };
        // An unquoted `$50k` or `$50,000` reaches us as `0k` or `0,000`.
        if bare != "0" && bare.starts_with('0') && digits.trim().trim_matches(['0', ',']).is_empty()
        {
            return Err("it reads as zero; a shell takes $5 for a variable, so leave out the $");
        }
        // As one literal, so that 1.1k is exactly 1100.
        let literal = format!("{}e{exponent}", plain(digits.trim(), exponent > 0)?);
        let value = literal.parse().ok().filter(|value: &f64| value.is_finite());
        Ok(Self { value: value.ok_or(UNREADABLE)?, has_dollar_sign: text.contains('$') })
    }
}

/// The digits without grouping, and with a point before the decimals.
fn plain(digits: &str, is_scaled: bool) -> Result<String, &'static str> {
    let marks: String = digits.chars().filter(|mark| !mark.is_ascii_digit()).collect();
    let groups: Vec<&str> = digits.split(|mark: char| !mark.is_ascii_digit()).collect();
    let Some((last, before)) = groups.split_last() else { return Err(UNREADABLE) };
    let starts_thousands = |first: &str| (1..=3).contains(&first.len()) && !first.starts_with('0');
    // India groups by two above the first thousand.
    let is_grouped = |groups: &[&str], marks: &str| match groups {
        [first, middle @ .., last] => {
            starts_thousands(first)
                && middle.iter().all(|group| matches!(group.len(), 2 | 3))
                && last.len() == 3
                && [',', '.', ' ', '_', '\'', '’']
                    .iter()
                    .any(|&mark| marks.chars().all(|used| used == mark))
        }
        _ => true,
    };
    if is_grouped(&groups, &marks) {
        let could_be_decimal = marks == "." || (marks == "," && is_scaled);
        return if could_be_decimal { Err(AMBIGUOUS) } else { Ok(groups.concat()) };
    }
    let grouping = ['.', ',']
        .into_iter()
        .find_map(|point| marks.strip_suffix(point).filter(|grouping| !grouping.contains(point)));
    match grouping {
        Some(grouping) if is_grouped(before, grouping) => Ok(format!("{}.{last}", before.concat())),
        _ => Err(UNREADABLE),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn grouping_never_changes_an_amount(
            [millions, thousands, units] in prop::array::uniform3(1..1000_u32),
            mark in "[,. _']",
        ) {
            let typed = format!("{millions}{mark}{thousands:03}{mark}{units:03}");
            let meant = millions * 1_000_000 + thousands * 1000 + units;
            prop_assert_eq!(Amount::parse(&typed).unwrap().value, f64::from(meant));
        }
    }
}
