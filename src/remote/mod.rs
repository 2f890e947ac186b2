//! The remote MCP server: Streamable HTTP, OAuth, and two read-only tools.

mod call;
mod cursor;
mod oauth;
mod operations;
mod server;
mod settings;
mod uri;
mod web;

use std::io;
use std::sync::Arc;

use serde_json::json;
use tokio::net::TcpListener;
use tokio_util::sync::CancellationToken;

pub use settings::{Options, Settings};
#[cfg(any(test, fuzzing))]
pub use {cursor::Cursor, operations::Request, operations::Services, uri::Uri};

use crate::accounts::Meter;
use crate::search::Searcher;
use crate::text::log;
use crate::{VERSION, process};

/// Serves until a signal comes, then finishes the requests in flight.
pub async fn serve(settings: Settings, searcher: Arc<Searcher>, meter: Meter) -> io::Result<()> {
    let stop = CancellationToken::new();
    process::cancel_on_signal(stop.clone())?;
    let listener = TcpListener::bind(settings.listen).await.map_err(|cause| {
        io::Error::other(format!("Cannot listen on {}: {cause}.", settings.listen))
    })?;
    let address = listener.local_addr()?;
    let site = web::Site::new(settings, address, server::Server::new(searcher, meter));
    log::event(
        "listening",
        json!({ "version": VERSION, "address": address, "url": site.endpoint, "anonymous": site.is_anonymous() }),
    );
    web::accept(listener, Arc::new(site), stop).await;
    log::event("stopped", json!({}));
    Ok(())
}
