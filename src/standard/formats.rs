//! The three formats, drawn where the Hub's validator draws them. The library's own follow the
//! RFCs more closely, and so would refuse what the Hub accepts, and the reverse.

use std::net::Ipv6Addr;

use jiff::civil::Date;

use crate::schema_check::Format;
use crate::text::spelling::is_space;

pub const FORMATS: &[Format] = &[("date-time", is_instant), ("uri", is_uri), ("email", is_email)];

/// The Standard also demands UTC, so an offset needs no reading here.
fn is_instant(text: &str) -> bool {
    let Some((date, time)) = text.split_once(|c: char| matches!(c, 'T' | 't') || is_space(c))
    else {
        return false;
    };
    let Some(time) = time.strip_suffix('Z') else { return false };
    let (clock, fraction) = time.split_once('.').unwrap_or((time, "0"));
    let shape = |text: &str| text.replace(|c: char| c.is_ascii_digit(), "0");
    let part = |range| clock.get(range).unwrap_or_default();
    shape(date) == "0000-00-00"
        && shape(clock) == "00:00:00"
        && made_of(fraction, |byte| byte.is_ascii_digit())
        && date.parse::<Date>().is_ok()
        && (clock == "23:59:60" || (part(0..2) < "24" && part(3..5) < "60" && part(6..8) < "60"))
}

fn is_uri(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once(':') else { return false };
    let (rest, fragment) = rest.split_once('#').unwrap_or((rest, ""));
    let (hierarchy, query) = rest.split_once('?').unwrap_or((rest, ""));
    scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && made_of(scheme, |byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte))
        && !hierarchy.is_empty()
        && [&without_ipv6_host(hierarchy), query, fragment].into_iter().all(is_escaped)
}

/// Brackets may stand only around the host.
fn without_ipv6_host(hierarchy: &str) -> String {
    let stripped = || {
        let (before, rest) = hierarchy.strip_prefix("//")?.split_once('[')?;
        let (address, after) = rest.split_once(']')?;
        let port = after.split('/').next()?;
        let is_host = before.is_empty()
            || before.strip_suffix('@').is_some_and(|user| !user.contains(['@', '/']));
        let has_port =
            port.strip_prefix(':').is_some_and(|port| port.bytes().all(|b| b.is_ascii_digit()));
        (is_host && (port.is_empty() || has_port) && address.parse::<Ipv6Addr>().is_ok())
            .then(|| format!("{before}{after}"))
    };
    stripped().unwrap_or_else(|| hierarchy.to_owned())
}

fn is_escaped(part: &str) -> bool {
    let is_escape = |after: &str| after.bytes().take(2).filter(u8::is_ascii_hexdigit).count() == 2;
    part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-._~!$&'()*+,;=:@/?%".contains(&byte))
        && part.split('%').skip(1).all(is_escape)
}

fn is_email(text: &str) -> bool {
    let Some((mailbox, domain)) = text.split_once('@') else { return false };
    let is_atom =
        |atom| made_of(atom, |b| b.is_ascii_alphanumeric() || b"!#$%&'*+/=?^_`{|}~-".contains(&b));
    let is_label = |label: &str| {
        made_of(label, |byte| byte.is_ascii_alphanumeric() || byte == b'-')
            && label.trim_matches('-') == label
    };
    mailbox.split('.').all(is_atom) && domain.contains('.') && domain.split('.').all(is_label)
}

fn made_of(text: &str, allowed: fn(u8) -> bool) -> bool {
    !text.is_empty() && text.bytes().all(allowed)
}
