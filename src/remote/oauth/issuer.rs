//! Asking an authorization server for its signing keys.

use std::time::Duration;

use jsonwebtoken::jwk::Jwk;
use reqwest::Method;
use serde::Deserialize;
use serde_json::Value;
use url::Url;

use crate::accounts::AccountId;
use crate::config::Origin;
use crate::http::{self, Http};

/// Hosted clients give an OAuth exchange 10 seconds in all.
const PATIENCE: Duration = Duration::from_secs(4);

pub struct Issuer {
    /// Compared as a string, never normalised: a trailing slash makes another issuer.
    pub identifier: String,
    url: Url,
}

impl Issuer {
    pub fn new(identifier: String) -> Result<Self, String> {
        let url = AccountId::issuer_url(&identifier)?;
        Ok(Self { identifier, url })
    }

    /// A key of a kind that we do not know is left out, and spoils no other.
    pub async fn keys(&self) -> Result<Vec<Jwk>, String> {
        let metadata = self.metadata().await?;
        let address = metadata["jwks_uri"].as_str().and_then(|uri| Url::parse(uri).ok());
        let set = get(address.ok_or("its metadata has no jwks_uri")?).await?.unwrap_or_default();
        let keys = set["keys"].as_array().ok_or("its jwks_uri serves no key set")?;
        Ok(keys.iter().filter_map(|key| Jwk::deserialize(key).ok()).collect())
    }

    /// RFC 8414, then both forms of OpenID Connect discovery.
    async fn metadata(&self) -> Result<Value, String> {
        let tenant = self.url.path().trim_end_matches('/');
        let mut paths = vec![
            format!("/.well-known/oauth-authorization-server{tenant}"),
            format!("/.well-known/openid-configuration{tenant}"),
            format!("{tenant}/.well-known/openid-configuration"),
        ];
        paths.dedup();
        for path in paths {
            let found =
                get(Origin::of(&self.url).map_err(|why| why.to_string())?.at(&path)).await?;
            if let Some(metadata) = found.filter(|metadata| {
                metadata["issuer"] == self.identifier && metadata["jwks_uri"].is_string()
            }) {
                return Ok(metadata);
            }
        }
        Err("it publishes no metadata with a jwks_uri whose issuer is exactly --issuer".into())
    }
}

/// `None` when the server answers, but not with JSON.
async fn get(url: Url) -> Result<Option<Value>, String> {
    let client = Http::new(Origin::of(&url).map_err(|why| format!("its jwks_uri {why}"))?);
    let reply =
        async { http::exchange(client.request(Method::GET, url)?.timeout(PATIENCE)).await }.await;
    let reply =
        reply.map_err(|error| format!("it {error}: {}", error.cause().unwrap_or_default()))?;
    Ok(serde_json::from_slice(&reply.body).ok().filter(|_| reply.status.is_success()))
}
