//! The replies that we build ourselves.

use http_body_util::Full;
use hyper::body::Bytes;
use hyper::header::{ALLOW, CONTENT_TYPE, HeaderName, HeaderValue};
use hyper::{Method, Request, Response, StatusCode};
use serde_json::{Value, json};

pub type Reply = Response<Full<Bytes>>;

pub fn json(status: StatusCode, body: &Value) -> Reply {
    let mut reply = Response::new(body.to_string().into());
    *reply.status_mut() = status;
    reply.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static("application/json"));
    reply
}

/// In the shape of an OAuth error, which clients know how to show.
pub fn refusal(status: StatusCode, code: &str, description: &str) -> Box<Reply> {
    Box::new(json(status, &json!({ "error": code, "error_description": description })))
}

pub fn with_header(mut reply: Box<Reply>, name: HeaderName, value: &str) -> Box<Reply> {
    reply.headers_mut().extend(value.parse().ok().map(|value: HeaderValue| (name, value)));
    reply
}

pub fn only<B>(method: Method, request: &Request<B>) -> Result<(), Box<Reply>> {
    if request.method() == method {
        return Ok(());
    }
    let refused =
        refusal(StatusCode::METHOD_NOT_ALLOWED, "method_not_allowed", &format!("Use {method}."));
    Err(with_header(refused, ALLOW, method.as_str()))
}
