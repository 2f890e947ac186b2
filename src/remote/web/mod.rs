//! The HTTP side: connections, routes, and the checks before a request reaches MCP.

mod bearer;
mod connections;
mod endpoint;
mod peers;
mod reply;

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;
use std::time::Instant;

use hyper::body::Incoming;
use hyper::{Method, Request, StatusCode};
use serde_json::json;

pub use connections::accept;

use super::call::Record;
use super::oauth::Verifier;
use super::server::Server;
use super::settings::{ENDPOINT_PATH, Settings};
use crate::text::console;
use bearer::{METADATA_PATH, Protection};
use endpoint::Endpoint;
use peers::Peers;
use reply::Reply;

pub struct Site {
    pub endpoint: String,
    peers: Peers,
    protection: Option<Protection>,
    mcp: Endpoint,
}

impl Site {
    pub fn new(settings: Settings, address: SocketAddr, server: Server) -> Self {
        let origin =
            settings.public.as_ref().map_or(format!("http://{address}"), ToString::to_string);
        let endpoint = format!("{origin}{ENDPOINT_PATH}");
        let audience = settings.audience.unwrap_or(endpoint.clone());
        Self {
            peers: Peers::new(settings.public, address, settings.trusted_proxies),
            protection: settings
                .issuer
                .map(|issuer| Protection::new(Verifier::new(issuer, audience), &origin)),
            mcp: Endpoint::new(server),
            endpoint,
        }
    }

    pub fn is_anonymous(&self) -> bool {
        self.protection.is_none()
    }

    /// Logs only words of our own: a path, a header or an argument could hold a query or a token.
    async fn answer(self: Arc<Self>, request: Request<Incoming>, peer: IpAddr) -> Reply {
        if request.uri().path() == "/healthz"
            && matches!(*request.method(), Method::GET | Method::HEAD)
        {
            return reply::json(StatusCode::OK, &json!({ "status": "ok" }));
        }
        let started = Instant::now();
        let address = self.peers.client_address(peer, request.headers());
        let (reply, record) = match self.route(request, address).await {
            Ok((reply, record)) => (reply, record),
            Err(refusal) => (*refusal, Record::default()),
        };
        console::log(
            "request",
            json!({
                "status": reply.status().as_u16(),
                "address": address,
                "account": record.account,
                "operation": record.operation,
                "code": record.failure.map(|code| code.as_str()),
                "durationMs": started.elapsed().as_micros() as f64 / 1000.0,
            }),
        );
        reply
    }

    async fn route(
        &self,
        request: Request<Incoming>,
        address: IpAddr,
    ) -> Result<(Reply, Record), Box<Reply>> {
        self.peers
            .check(&request)
            .map_err(|why| reply::refusal(StatusCode::FORBIDDEN, "forbidden", why))?;
        let path = request.uri().path();
        if let (Some(protection), Some("" | ENDPOINT_PATH)) =
            (&self.protection, path.strip_prefix(METADATA_PATH))
        {
            reply::only(Method::GET, &request)?;
            return Ok((protection.metadata(), Record::default()));
        }
        if path != ENDPOINT_PATH {
            return Err(reply::refusal(
                StatusCode::NOT_FOUND,
                "not_found",
                "The MCP endpoint is /api/mcp.",
            ));
        }
        let grant = match &self.protection {
            Some(protection) => Some(protection.authenticate(request.headers()).await?),
            None => None,
        };
        reply::only(Method::POST, &request)?;
        let (reply, record) = self.mcp.exchange(request, grant, address).await?;
        match (&self.protection, &record.missing_scopes) {
            (Some(protection), Some(scopes)) => Ok((*protection.insufficient(scopes), record)),
            _ => Ok((reply, record)),
        }
    }
}
