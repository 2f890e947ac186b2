//! Who an account is: an issuer and a subject, both compared as plain strings.

use url::Url;

use crate::config::Origin;

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct AccountId {
    pub issuer: String,
    pub subject: String,
}

impl AccountId {
    /// OpenID Connect's bound, and what both databases can store.
    pub fn is_subject(text: &str) -> bool {
        (1..=255).contains(&text.len()) && !text.contains('\0')
    }

    pub fn issuer_url(text: &str) -> Result<Url, String> {
        let url = Url::parse(text).map_err(|_| "is not an absolute URL")?;
        // Keys fetched in clear text could be anyone's, so the Hub's rule for origins holds too.
        Origin::of(&url).map_err(|why| why.to_string())?;
        let has_extras = url.query().or(url.fragment()).is_some() || url.authority().contains('@');
        if has_extras || text.contains(char::is_whitespace) {
            return Err("may have no query, fragment, user name, password or space".into());
        }
        Ok(url)
    }
}
