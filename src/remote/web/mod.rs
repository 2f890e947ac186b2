//! The HTTP side: connections, routes, and the checks before a request reaches MCP.

mod access_log;
mod bearer;
mod connections;
mod endpoint;
mod peers;
mod reply;

use std::net::{IpAddr, SocketAddr};
use std::sync::Arc;

use hyper::body::Incoming;
use hyper::{Method, Request, StatusCode};
use serde_json::json;

pub use connections::accept;

use super::call::Context;
use super::oauth::Verifier;
use super::server::Server;
use super::settings::{ENDPOINT_PATH, Settings};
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

    async fn answer(self: Arc<Self>, request: Request<Incoming>, peer: IpAddr) -> Reply {
        if request.uri().path() == "/healthz"
            && matches!(*request.method(), Method::GET | Method::HEAD)
        {
            return reply::json(StatusCode::OK, &json!({ "status": "ok" }));
        }
        let mut entry =
            access_log::Entry::begin(self.peers.client_address(peer, request.headers()));
        let reply = self.route(request, &mut entry).await.unwrap_or_else(|refusal| *refusal);
        entry.status = reply.status().as_u16();
        reply
    }

    async fn route(
        &self,
        request: Request<Incoming>,
        entry: &mut access_log::Entry,
    ) -> Result<Reply, Box<Reply>> {
        self.peers
            .check(&request)
            .map_err(|why| reply::refusal(StatusCode::FORBIDDEN, "forbidden", why))?;
        let path = request.uri().path();
        if let (Some(protection), Some("" | ENDPOINT_PATH)) =
            (&self.protection, path.strip_prefix(METADATA_PATH))
        {
            reply::only(Method::GET, &request)?;
            return Ok(protection.metadata());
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
        let context = entry.context.insert(Arc::new(Context::new(grant, entry.address)));
        let reply = self.mcp.exchange(request, context.clone()).await?;
        match (&self.protection, context.outcome().missing_scopes) {
            (Some(protection), Some(scopes)) => Err(protection.insufficient(&scopes)),
            _ => Ok(reply),
        }
    }
}
