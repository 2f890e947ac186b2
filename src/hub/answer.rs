//! What the Hub's reply means: a JSON value, or a failure with its code and the next step.

use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use serde_json::Value;

use crate::error::{Code, Failure};
use crate::http::{HttpError, Reply};
use crate::text::{Clean, limits};

const CHECK_BASE: &str = "If it lasts, check that RFPHUB_API_BASE names the Hub's API.";

/// The body of a successful reply. Its shape is still the caller's to check.
pub fn json(reply: &Reply) -> Result<Value, Failure> {
    let status = reply.status.as_u16();
    if reply.status.is_redirection() {
        return Err(Code::ExecFailed
            .because(format!(
                "The Hub answered with a redirect (HTTP {status}) that leaves the configured origin \
                 or does not end, so it was not followed. {CHECK_BASE}"
            ))
            .quoting(location(reply)));
    }
    let body = match serde_json::from_slice(&reply.body) {
        Ok(body) => body,
        Err(_) if reply.body.trim_ascii().is_empty() => Value::Null,
        Err(_) => {
            return Err(Code::ExecFailed.because(format!(
                "The Hub answered HTTP {status} with something other than JSON. Try again {}. {CHECK_BASE}",
                when_to_retry(reply)
            )));
        }
    };
    if reply.status.is_success() { Ok(body) } else { Err(refusal(reply, &body)) }
}

/// A 2xx whose body is not what was asked for.
pub fn unexpected(expected: &str) -> Failure {
    Code::ExecFailed.because(format!("The Hub's answer is not {expected}. Try again. {CHECK_BASE}"))
}

pub fn location(reply: &Reply) -> Option<Clean> {
    reply.header("location").map(|target| Clean::new(&format!("Location: {target}"), limits::LINE))
}

/// `Retry-After`, given in seconds or as a date.
pub fn retry_after(reply: &Reply, now: Timestamp) -> Option<Duration> {
    let value = reply.header("retry-after")?.trim();
    let seconds = value.parse::<f64>().ok().or_else(|| {
        let at = DateTimeParser::new().parse_timestamp(value).ok()?;
        Some(at.duration_since(now).as_secs_f64())
    })?;
    Duration::try_from_secs_f64(seconds.clamp(0.0, 86_400.0)).ok()
}

fn when_to_retry(reply: &Reply) -> String {
    let wait = retry_after(reply, Timestamp::now());
    wait.map_or("in a minute".into(), |wait| format!("in {} s", wait.as_secs().max(1)))
}

pub fn refusal(reply: &Reply, body: &Value) -> Failure {
    let status = reply.status.as_u16();
    if let (404, Some(successor)) = (status, body["mergedInto"]["id"].as_str()) {
        let title = body["mergedInto"]["title"].as_str().unwrap_or_default();
        let failure = Code::NotFound
            .because("That listing was merged into another (HTTP 404). Fetch the id below instead.")
            .quoting([
                Clean::new(&format!("id: {successor}"), 140),
                Clean::new(&format!("title: {title}"), 147),
            ]);
        return failure.succeeded_by(Clean::new(successor, limits::ID));
    }
    let (code, meaning) = match status {
        400 => (Code::InvalidInput, "refused the request as invalid. Correct what it names".into()),
        404 => (
            Code::NotFound,
            "has nothing public there. Ids are case-sensitive, and a listing under review is \
             hidden; take the id from a search. If a search fails too, check RFPHUB_API_BASE"
                .into(),
        ),
        401 | 403 | 409 => (Code::PolicyDenied, "denied the request. Act on its reason".into()),
        429 => {
            (Code::RateLimited, format!("is limiting requests. Try again {}", when_to_retry(reply)))
        }
        402..=499 => (Code::ExecFailed, "refused the request. Act on its reason".to_owned()),
        _ => (Code::ExecFailed, "failed. Try again later".to_owned()),
    };
    code.because(format!("The Hub (HTTP {status}) {meaning}.")).quoting(explanation(body))
}

/// The Hub's own words: its code and message, then each problem that it lists.
pub fn explanation(body: &Value) -> Vec<Clean> {
    let joined = |object: &Value, names: [&str; 2]| {
        let parts: Vec<&str> = names.iter().filter_map(|name| object.get(name)?.as_str()).collect();
        parts.join(": ")
    };
    let listed = |name: &str| body.get(name).and_then(Value::as_array).into_iter().flatten();
    let mut details: Vec<String> =
        listed("issues").map(|i| joined(i, ["path", "message"])).collect();
    if details.is_empty() {
        details = listed("errors").filter_map(Value::as_str).map(str::to_owned).collect();
    }
    std::iter::once(joined(body, ["error", "message"]))
        .chain(details)
        .filter(|line| !line.is_empty())
        .map(|line| Clean::new(&line, limits::LINE))
        .collect()
}

impl From<HttpError> for Failure {
    fn from(error: HttpError) -> Self {
        let remedy = match error {
            HttpError::NotConnected(_) => {
                "Check the network and RFPHUB_API_BASE. Behind a proxy, set HTTPS_PROXY, and \
                 NODE_EXTRA_CA_CERTS if it inspects TLS, in the client's env block."
            }
            HttpError::TimedOut | HttpError::Broken(_) => "Try again later.",
            HttpError::TooLarge => {
                "Narrow the request if it is a search; a single record that large cannot be read."
            }
        };
        Code::ExecFailed.because(format!("The Hub {error}. {remedy}")).quoting(error.cause())
    }
}
