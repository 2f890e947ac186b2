//! Bearer tokens over HTTP: RFC 6750's challenges and RFC 9728's metadata.

use hyper::StatusCode;
use hyper::header::{AUTHORIZATION, HeaderMap, RETRY_AFTER, WWW_AUTHENTICATE};
use itertools::Itertools;
use serde_json::json;

use super::reply::{self, Reply};
use crate::accounts::Operation;
use crate::remote::oauth::{Grant, TokenError, Verifier};
use crate::remote::settings::ENDPOINT_PATH;

pub const METADATA_PATH: &str = "/.well-known/oauth-protected-resource";

pub struct Protection {
    verifier: Verifier,
    origin: String,
}

impl Protection {
    pub fn new(verifier: Verifier, origin: &str) -> Self {
        Self { verifier, origin: origin.to_owned() }
    }

    pub fn metadata(&self) -> Reply {
        let metadata = json!({
            "resource": format!("{}{ENDPOINT_PATH}", self.origin),
            "resource_name": "RFP Hub",
            "authorization_servers": [self.verifier.issuer()],
            "scopes_supported": Operation::SCOPES,
            "bearer_methods_supported": ["header"],
        });
        reply::json(StatusCode::OK, &metadata)
    }

    pub async fn authenticate(&self, headers: &HeaderMap) -> Result<Grant, Box<Reply>> {
        let challenge =
            |status, error, why: &str| self.challenge(status, error, why, &Operation::SCOPES);
        let malformed = || {
            challenge(
                StatusCode::BAD_REQUEST,
                Some("invalid_request"),
                "Send one Authorization header with one bearer token.",
            )
        };
        let header =
            headers.get_all(AUTHORIZATION).iter().at_most_one().map_err(|_| malformed())?;
        let header = header.map(|value| value.to_str()).transpose().map_err(|_| malformed())?;
        let mut parts = header.unwrap_or_default().split_ascii_whitespace();
        if !parts.next().is_some_and(|scheme| scheme.eq_ignore_ascii_case("bearer")) {
            return Err(challenge(
                StatusCode::UNAUTHORIZED,
                None,
                "Sign in, and send the access token.",
            ));
        }
        let token = parts.exactly_one().map_err(|_| malformed())?;
        self.verifier.verify(token).await.map_err(|error| match error {
            TokenError::Invalid(why) => challenge(
                StatusCode::UNAUTHORIZED,
                Some("invalid_token"),
                &format!("The token is refused: {why}."),
            ),
            // Not 401, which would send the user to sign in again for nothing.
            TokenError::IssuerUnreachable => {
                let why = "The issuer's keys cannot be fetched, so the token cannot be checked.";
                reply::with_header(
                    reply::refusal(StatusCode::SERVICE_UNAVAILABLE, "temporarily_unavailable", why),
                    RETRY_AFTER,
                    "10",
                )
            }
        })
    }

    pub fn insufficient(&self, scopes: &[&str]) -> Box<Reply> {
        self.challenge(
            StatusCode::FORBIDDEN,
            Some("insufficient_scope"),
            "This operation needs a scope that the token lacks.",
            scopes,
        )
    }

    fn challenge(
        &self,
        status: StatusCode,
        error: Option<&str>,
        why: &str,
        scopes: &[&str],
    ) -> Box<Reply> {
        let cause = error.map(|error| format!(r#", error="{error}", error_description="{why}""#));
        let challenge = format!(
            r#"Bearer resource_metadata="{}{METADATA_PATH}{ENDPOINT_PATH}", scope="{}"{}"#,
            self.origin,
            scopes.join(" "),
            cause.unwrap_or_default(),
        );
        reply::with_header(
            reply::refusal(status, error.unwrap_or("unauthorized"), why),
            WWW_AUTHENTICATE,
            &challenge,
        )
    }
}
