//! One POST to the MCP endpoint: within its limits, through rmcp, and redacted on the way out.

use std::sync::Arc;
use std::time::Duration;

use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::body::{Body, Bytes, Incoming};
use hyper::header::{CACHE_CONTROL, CONTENT_LENGTH, HeaderValue};
use hyper::{Request, Response, StatusCode};
use rmcp::transport::streamable_http_server::session::never::NeverSessionManager;
use rmcp::transport::streamable_http_server::{StreamableHttpServerConfig, StreamableHttpService};
use tokio::time::timeout;

use super::reply::{self, Reply};
use crate::mcp::output::finish_frame;
use crate::remote::call::Context;
use crate::remote::server::Server;
use crate::text::redaction::redactor;
use crate::text::{Clean, limits};

const LARGEST_BODY: usize = 64 << 10;
const BODY_PATIENCE: Duration = Duration::from_secs(10);
/// Above the longest that a call can take: the wait for a catalog, then the Hub with a retry.
pub const CALL_PATIENCE: Duration = Duration::from_secs(65);

pub struct Endpoint(StreamableHttpService<Server, NeverSessionManager>);

impl Endpoint {
    pub fn new(server: Server) -> Self {
        // `Peers` has checked Host and Origin by now, ahead of the token.
        let config = StreamableHttpServerConfig::default()
            .with_legacy_session_mode(false)
            .with_json_response(true)
            .disable_allowed_hosts();
        Self(StreamableHttpService::new(move || Ok(server.clone()), Arc::default(), config))
    }

    pub async fn exchange(
        &self,
        request: Request<Incoming>,
        context: Arc<Context>,
    ) -> Result<Reply, Box<Reply>> {
        let (mut parts, body) = request.into_parts();
        let body = read(body).await?;
        parts.extensions.insert(context.clone());
        let answer = async {
            let (mut parts, body) =
                self.0.handle(Request::from_parts(parts, Full::new(body))).await.into_parts();
            let Ok(body) = body.collect().await;
            parts.headers.remove(CONTENT_LENGTH);
            parts.headers.insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
            Response::from_parts(
                parts,
                finished(body.to_bytes(), context.outcome().is_finished).into(),
            )
        };
        timeout(CALL_PATIENCE, answer).await.map_err(|_| {
            reply::refusal(StatusCode::GATEWAY_TIMEOUT, "timeout", "The call took too long.")
        })
    }
}

async fn read(body: Incoming) -> Result<Bytes, Box<Reply>> {
    let too_large =
        || reply::refusal(StatusCode::PAYLOAD_TOO_LARGE, "too_large", "A request may have 64 KiB.");
    if body.size_hint().lower() > LARGEST_BODY as u64 {
        return Err(too_large());
    }
    match timeout(BODY_PATIENCE, Limited::new(body, LARGEST_BODY).collect()).await {
        Ok(Ok(body)) => Ok(body.to_bytes()),
        Ok(Err(error)) if error.is::<LengthLimitError>() => Err(too_large()),
        Ok(Err(_)) => Err(reply::refusal(
            StatusCode::BAD_REQUEST,
            "invalid_request",
            "The request's body broke off.",
        )),
        Err(_) => Err(reply::refusal(
            StatusCode::REQUEST_TIMEOUT,
            "timeout",
            "A request's body must arrive within 10 s.",
        )),
    }
}

/// No tool here streams, so a body is one JSON frame, or a sentence of rmcp's that may repeat input.
fn finished(body: Bytes, has_finished_result: bool) -> Bytes {
    // Around such a result there is only the request's id, and that is the caller's to choose.
    if has_finished_result && str::from_utf8(&body).is_ok_and(|frame| !redactor().finds_key(frame))
    {
        return body;
    }
    match serde_json::from_slice(&body) {
        Ok(mut frame) => {
            finish_frame(&mut frame);
            serde_json::to_string(&frame).unwrap_or_default().into()
        }
        Err(_) => Clean::new(&String::from_utf8_lossy(&body), limits::LINE).to_string().into(),
    }
}
