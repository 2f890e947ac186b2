//! The outgoing client: one origin, trusted roots, proxies, a deadline and a size cap.

use std::error::Error;
use std::io::{self, BufRead, Read};
use std::sync::OnceLock;
use std::time::Duration;

use hyper_util::client::proxy::matcher::Matcher;
use reqwest::header::{ACCEPT, HeaderMap, HeaderValue};
use reqwest::{Certificate, Client, Method, RequestBuilder, Response, StatusCode, redirect};
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use tokio::runtime::Handle;
use url::Url;

use crate::VERSION;
use crate::config::Origin;
use crate::text::{Clean, console, limits};

/// Covers headers and body. Fixed, so that no setting lets a stalled peer hold a call for longer.
pub const DEADLINE: Duration = Duration::from_secs(20);
pub const BODY_CAP: usize = 1 << 20;
const MOST_REDIRECTS: usize = 3;
const EXTRA_ROOTS_VARIABLE: &str = "NODE_EXTRA_CA_CERTS";

#[derive(Debug, thiserror::Error)]
pub enum HttpError {
    #[error("could not be reached")]
    NotConnected(Clean),
    #[error("did not finish its answer within the deadline ({} seconds, more for the export)", DEADLINE.as_secs())]
    TimedOut,
    #[error("broke off its answer")]
    Broken(Clean),
    #[error("answered with more than the 1 MB that a reply may have")]
    TooLarge,
}

impl HttpError {
    /// The system's own words, which may repeat what a peer or its certificate said.
    pub fn cause(&self) -> Option<Clean> {
        match self {
            Self::NotConnected(cause) | Self::Broken(cause) => Some(cause.clone()),
            Self::TimedOut | Self::TooLarge => None,
        }
    }
}

impl From<reqwest::Error> for HttpError {
    fn from(error: reqwest::Error) -> Self {
        let error = error.without_url();
        if error.is_connect() || error.is_builder() {
            Self::NotConnected(innermost(&error))
        } else if error.is_timeout() {
            Self::TimedOut
        } else {
            Self::Broken(innermost(&error))
        }
    }
}

pub fn innermost(error: &(dyn Error + 'static)) -> Clean {
    let chain = std::iter::successors(Some(error), |&error| error.source());
    Clean::new(&chain.last().unwrap_or(error).to_string(), 300)
}

pub struct Reply {
    pub status: StatusCode,
    pub headers: HeaderMap,
    pub body: Vec<u8>,
}

impl Reply {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

/// How many seconds a reply has spent in caches.
pub fn age(headers: &HeaderMap) -> i64 {
    let stated = headers.get("age").and_then(|age| age.to_str().ok()?.trim().parse::<f64>().ok());
    stated.map_or(0, |seconds| i64::from(seconds as u32))
}

pub struct Http {
    origin: Origin,
    /// Built at first use: loading the trust store takes milliseconds, and can fail.
    client: OnceLock<Client>,
}

impl Http {
    pub fn new(origin: Origin) -> Self {
        Self { origin, client: OnceLock::new() }
    }

    pub fn origin(&self) -> &Origin {
        &self.origin
    }

    pub fn request(&self, method: Method, url: Url) -> Result<RequestBuilder, HttpError> {
        let client = match self.client.get() {
            Some(client) => client,
            None => {
                let built = self.build_client(self.redirects_within_origin())?;
                self.client.get_or_init(|| built)
            }
        };
        Ok(client.request(method, url))
    }

    /// On a connection of its own: one from a pool could be found dead only after the request had
    /// left, which would make a certain failure an uncertain one.
    pub fn post_once(&self, url: Url) -> Result<RequestBuilder, HttpError> {
        Ok(self.build_client(redirect::Policy::none())?.post(url))
    }

    fn redirects_within_origin(&self) -> redirect::Policy {
        let origin = self.origin.clone();
        redirect::Policy::custom(move |attempt| {
            if origin.holds(attempt.url()) && attempt.previous().len() <= MOST_REDIRECTS {
                attempt.follow()
            } else {
                attempt.stop()
            }
        })
    }

    fn build_client(&self, redirects: redirect::Policy) -> Result<Client, HttpError> {
        let mut builder = Client::builder()
            .user_agent(format!("rfphub-mcp/{VERSION}"))
            .default_headers(HeaderMap::from_iter([(
                ACCEPT,
                HeaderValue::from_static("application/json"),
            )]))
            .timeout(DEADLINE)
            .redirect(redirects)
            .referer(false)
            .retry(reqwest::retry::never());
        // Plain http is loopback only, so whatever does pass a proxy is inside a TLS tunnel.
        if self.origin.is_loopback() {
            builder = builder.no_proxy();
        }
        builder = if self.origin.uses_tls() {
            builder.tls_certs_merge(
                extra_roots().iter().filter_map(|root| Certificate::from_der(root).ok()),
            )
        } else {
            builder.tls_certs_only([])
        };
        Ok(builder.build()?)
    }
}

/// Sends a request and reads its whole reply, giving up as soon as it passes the cap.
pub async fn exchange(request: RequestBuilder) -> Result<Reply, HttpError> {
    let mut response = request.send().await?;
    if response.content_length().is_some_and(|length| length > BODY_CAP as u64) {
        return Err(HttpError::TooLarge);
    }
    let mut body = Vec::new();
    while let Some(chunk) = response.chunk().await? {
        if body.len() + chunk.len() > BODY_CAP {
            return Err(HttpError::TooLarge);
        }
        body.extend_from_slice(&chunk);
    }
    Ok(Reply { status: response.status(), headers: std::mem::take(response.headers_mut()), body })
}

/// A body for a blocking thread to read as it arrives.
pub struct BodyReader {
    response: Response,
    runtime: Handle,
    chunk: io::Cursor<Vec<u8>>,
}

impl BodyReader {
    pub fn new(response: Response) -> Self {
        Self { response, runtime: Handle::current(), chunk: io::Cursor::default() }
    }
}

impl Read for BodyReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.chunk.fill_buf()?.is_empty() {
            let next = self.runtime.block_on(self.response.chunk());
            match next
                .map_err(|error| io::Error::other(format!("the Hub {}", HttpError::from(error))))?
            {
                Some(chunk) => self.chunk = io::Cursor::new(chunk.into()),
                None => break,
            }
        }
        self.chunk.read(buffer)
    }
}

/// Like Node, warns about a file that cannot be used and goes on with the system's roots.
pub fn extra_roots() -> Vec<CertificateDer<'static>> {
    read_extra_roots().inspect_err(|why| console::warn(why)).unwrap_or_default()
}

pub fn read_extra_roots() -> Result<Vec<CertificateDer<'static>>, String> {
    let Some(path) = std::env::var_os(EXTRA_ROOTS_VARIABLE).filter(|path| !path.is_empty()) else {
        return Ok(Vec::new());
    };
    let ignored = |cause: &str| format!("{EXTRA_ROOTS_VARIABLE} is ignored: {cause}");
    match CertificateDer::pem_file_iter(path).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Ok(roots) if roots.is_empty() => Err(ignored("its file holds no certificate")),
        read => read.map_err(|error| ignored(innermost(&error).as_str())),
    }
}

/// The host and port of the proxy that the client would use, by the client's own rules.
pub fn proxy_for(origin: &Origin) -> Option<Clean> {
    let target = origin.to_string().parse().ok().filter(|_| !origin.is_loopback())?;
    let proxy = Matcher::from_system().intercept(&target)?;
    let address = proxy.uri().authority()?.as_str().rsplit('@').next()?;
    Some(Clean::new(address, limits::LINE))
}
