//! Who is asking, and whether they meant to ask us.

use std::net::{IpAddr, SocketAddr};

use hyper::Request;
use hyper::header::{HOST, HeaderMap, ORIGIN};
use ipnet::IpNet;
use itertools::Itertools;
use url::{Host, Url};

use crate::config::{Origin, is_loopback};

pub struct Peers {
    public: Option<Origin>,
    public_host: Option<String>,
    listens_widely: bool,
    trusted_proxies: Vec<IpNet>,
}

impl Peers {
    pub fn new(public: Option<Origin>, listen: SocketAddr, trusted_proxies: Vec<IpNet>) -> Self {
        let public_host =
            public.as_ref().and_then(|origin| origin.at("/").host_str().map(String::from));
        Self { public, public_host, listens_widely: !listen.ip().is_loopback(), trusted_proxies }
    }

    /// Stops a web page from reaching us through a name that it has pointed at our address.
    pub fn check<B>(&self, request: &Request<B>) -> Result<(), &'static str> {
        let host = request
            .headers()
            .get_all(HOST)
            .iter()
            .exactly_one()
            .ok()
            .and_then(|host| host.to_str().ok());
        let host = host.filter(|host| !host.contains(['@', '/', '\\', '?', '#']));
        if !host
            .and_then(|host| Url::parse(&format!("http://{host}")).ok())
            .is_some_and(|url| self.is_our_host(&url))
        {
            return Err("This Host is not served here. The operator sets it with --public-url.");
        }
        let mut origins = request
            .headers()
            .get_all(ORIGIN)
            .iter()
            .map(|origin| Url::parse(origin.to_str().ok()?).ok());
        if !origins.all(|origin| origin.is_some_and(|origin| self.is_our_origin(&origin))) {
            return Err("This Origin is not allowed.");
        }
        Ok(())
    }

    fn is_our_host(&self, url: &Url) -> bool {
        let is_address = !matches!(url.host(), Some(Host::Domain(_)));
        is_loopback(url)
            || url.host_str() == self.public_host.as_deref()
            || (self.listens_widely && is_address)
    }

    fn is_our_origin(&self, url: &Url) -> bool {
        match &self.public {
            Some(public) if !public.is_loopback() => public.holds(url),
            _ => is_loopback(url),
        }
    }

    /// The nearest address that is not a trusted proxy's. Anything further left is hearsay.
    pub fn client_address(&self, peer: IpAddr, headers: &HeaderMap) -> IpAddr {
        let lists =
            headers.get_all("x-forwarded-for").iter().map(|list| list.to_str().unwrap_or_default());
        let mut forwarded = lists.flat_map(|list| list.split(',')).rev().map(str::trim);
        let parse = |entry: &str| {
            entry
                .parse()
                .or_else(|_| entry.parse::<SocketAddr>().map(|with_port| with_port.ip()))
                .ok()
        };
        let mut client = peer.to_canonical();
        while self.trusted_proxies.iter().any(|proxy| proxy.contains(&client))
            && let Some(further) = forwarded.next().and_then(parse)
        {
            client = IpAddr::to_canonical(&further);
        }
        client
    }
}
