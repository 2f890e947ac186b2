//! Canonical `rfphub://` URIs: all that `fetch` takes.

use std::fmt;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};

use crate::accounts::Operation;
use crate::hub::check_id;

const FORMS: &str = "must be rfphub://opportunities/<id>, rfphub://organizations/<slug>, \
    rfphub://account/usage or rfphub://account/credits; take it from a search result";
/// All but the characters of the Standard's ids.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'.').remove(b'_').remove(b':').remove(b'-');

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Uri {
    Opportunity(String),
    Organization(String),
    /// Always the caller's own: there is no way to name another account.
    Usage,
    Credits,
}

impl Uri {
    pub fn parse(text: &str) -> Result<Self, String> {
        let parts = text.strip_prefix("rfphub://").and_then(|rest| rest.split_once('/'));
        let (collection, escaped) = parts.ok_or(FORMS)?;
        let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"._:-%".contains(&byte);
        let name = percent_decode_str(escaped).decode_utf8().ok();
        let name = name.filter(|name| escaped.bytes().all(is_plain) && !name.contains(['/', '\\']));
        let name = name.ok_or(FORMS)?;
        match (collection, escaped) {
            ("account", "usage") => Ok(Self::Usage),
            ("account", "credits") => Ok(Self::Credits),
            _ if name.chars().all(|c| c == '.') || name.contains(char::is_control) => {
                Err(FORMS.into())
            }
            ("opportunities", _) => check_id(&name).map(|()| Self::Opportunity(name.into())),
            ("organizations", _) => Ok(Self::Organization(name.to_lowercase())),
            _ => Err(FORMS.into()),
        }
    }

    pub fn operation(&self) -> Operation {
        match self {
            Self::Opportunity(_) => Operation::OpportunityGet,
            Self::Organization(_) => Operation::OrganizationCard,
            Self::Usage => Operation::AccountUsage,
            Self::Credits => Operation::AccountCredits,
        }
    }
}

impl fmt::Display for Uri {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (collection, name) = match self {
            Self::Opportunity(id) => ("opportunities", id.as_str()),
            Self::Organization(slug) => ("organizations", slug.as_str()),
            Self::Usage => ("account", "usage"),
            Self::Credits => ("account", "credits"),
        };
        write!(formatter, "rfphub://{collection}/{}", utf8_percent_encode(name, ESCAPED))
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
        fn the_uri_of_an_id_names_that_id(id in "[a-z]{1,5}:[a-zA-Z0-9._:% ?#é助-]{1,20}") {
            let uri = Uri::Opportunity(id);
            prop_assert_eq!(Uri::parse(&uri.to_string()), Ok(uri));
        }
    }
}
