//! The flags of `serve`, and the combinations that are unsafe. Doc comments are the help text.

use std::net::{IpAddr, SocketAddr, ToSocketAddrs};

use ipnet::IpNet;
use url::Url;

use super::oauth::Issuer;
use crate::config::Origin;

pub const ENDPOINT_PATH: &str = "/api/mcp";

#[derive(clap::Args)]
pub struct Options {
    /// The address to listen on
    #[arg(long, value_name = "HOST:PORT", default_value = "127.0.0.1:8787", value_parser = address)]
    listen: SocketAddr,
    /// The https URL at which clients reach this server, with or without /api/mcp
    #[arg(long, value_name = "URL")]
    public_url: Option<String>,
    /// The OAuth issuer whose JWT access tokens are accepted, exactly as in their iss
    #[arg(long, value_name = "URL")]
    issuer: Option<String>,
    /// The aud that tokens must have [default: the endpoint's URL]
    #[arg(long, requires = "issuer", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    audience: Option<String>,
    /// Serve beyond loopback with no sign-in, limited by address
    #[arg(long, conflicts_with = "issuer")]
    anonymous: bool,
    /// A proxy whose X-Forwarded-For is believed; may be repeated
    #[arg(long, value_name = "IP|CIDR", value_parser = network)]
    trusted_proxy: Vec<IpNet>,
}

fn address(text: &str) -> Result<SocketAddr, &'static str> {
    let mut found: Vec<SocketAddr> = text.to_socket_addrs().into_iter().flatten().collect();
    found.sort_by_key(SocketAddr::is_ipv6);
    found.first().copied().ok_or("give a host and a port, such as 127.0.0.1:8787")
}

fn network(text: &str) -> Result<IpNet, &'static str> {
    text.parse()
        .or_else(|_| text.parse::<IpAddr>().map(IpNet::from))
        .map_err(|_| "give an IP address or a CIDR range")
}

pub struct Settings {
    pub(super) listen: SocketAddr,
    pub(super) public: Option<Origin>,
    pub(super) issuer: Option<Issuer>,
    pub(super) audience: Option<String>,
    pub(super) trusted_proxies: Vec<IpNet>,
}

impl Settings {
    pub fn new(options: Options) -> Result<Self, String> {
        let public = options.public_url.as_deref().map(public_origin).transpose()?;
        let listens_widely = !options.listen.ip().is_loopback();
        let is_exposed =
            listens_widely || public.as_ref().is_some_and(|origin| !origin.is_loopback());
        if is_exposed && options.issuer.is_none() && !options.anonymous {
            return Err(
                "Beyond loopback, serve needs --issuer, or --anonymous to do without sign-in."
                    .into(),
            );
        }
        if listens_widely && options.issuer.is_some() && public.is_none() {
            return Err("With --issuer beyond loopback, serve needs --public-url: tokens are issued for it.".into());
        }
        Ok(Self {
            listen: options.listen,
            public,
            issuer: options
                .issuer
                .map(Issuer::new)
                .transpose()
                .map_err(|why| format!("--issuer {why}."))?,
            audience: options.audience,
            trusted_proxies: options.trusted_proxy,
        })
    }

    pub fn has_accounts(&self) -> bool {
        self.issuer.is_some()
    }
}

fn public_origin(text: &str) -> Result<Origin, String> {
    let bare = text.trim().trim_end_matches('/');
    let bare = bare.strip_suffix(ENDPOINT_PATH).unwrap_or(bare);
    if Url::parse(bare)
        .is_ok_and(|url| url.path() != "/" || url.query().is_some() || url.fragment().is_some())
    {
        return Err(format!("--public-url may have no query, and no path but {ENDPOINT_PATH}."));
    }
    Origin::parse(bare).map_err(|why| format!("--public-url {why}."))
}
