//! Where the Hub is: a scheme, host and port, in one canonical spelling.

use std::fmt;

use url::{Host, Url};

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Refusal {
    #[error("is not an absolute http or https URL")]
    NotHttp,
    #[error("holds a user name or password, which would show in diagnostics")]
    Credentials,
    #[error("has a path, query or fragment, but an approval binds only the origin")]
    MoreThanOrigin,
    #[error("uses plain http, which is allowed only for 127.0.0.1, [::1] and localhost; use https")]
    ClearText,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Origin {
    root: Url,
    canonical: String,
}

impl Origin {
    pub fn parse(text: &str) -> Result<Self, Refusal> {
        let url = Url::parse(text).map_err(|_| Refusal::NotHttp)?;
        let is_set = |part: Option<&str>| part.is_some_and(|part| !part.is_empty());
        if !matches!(url.scheme(), "http" | "https") {
            Err(Refusal::NotHttp)
        } else if !url.username().is_empty() || url.password().is_some() {
            Err(Refusal::Credentials)
        } else if url.path() != "/" || is_set(url.query()) || is_set(url.fragment()) {
            Err(Refusal::MoreThanOrigin)
        } else if url.scheme() == "http"
            && !matches!(url.host_str(), Some("127.0.0.1" | "[::1]" | "localhost"))
        {
            Err(Refusal::ClearText)
        } else {
            Ok(Self { canonical: url.origin().ascii_serialization(), root: url })
        }
    }

    pub fn of(url: &Url) -> Result<Self, Refusal> {
        Self::parse(&url.origin().ascii_serialization())
    }

    /// The URL of `path`, which is already percent-encoded.
    pub fn at(&self, path: &str) -> Url {
        let mut url = self.root.clone();
        url.set_path(path);
        url.set_query(None);
        url.set_fragment(None);
        url
    }

    pub fn holds(&self, url: &Url) -> bool {
        url.origin() == self.root.origin()
    }

    pub fn uses_tls(&self) -> bool {
        self.root.scheme() == "https"
    }

    pub fn is_loopback(&self) -> bool {
        is_loopback(&self.root)
    }
}

pub fn is_loopback(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(address)) => address.is_loopback(),
        Some(Host::Ipv6(address)) => address.is_loopback(),
        Some(Host::Domain(name)) => name == "localhost",
        None => false,
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(&self.canonical)
    }
}
