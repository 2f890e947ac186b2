//! The issuer's keys, cached so that they survive its rotations and its outages.

use std::sync::{Arc, PoisonError, RwLock};
use std::time::{Duration, Instant};

use jsonwebtoken::jwk::{Jwk, PublicKeyUse};
use jsonwebtoken::{Algorithm, DecodingKey, Header};
use serde_json::json;
use tokio::sync::{Mutex, OwnedMutexGuard};

use super::{Issuer, TokenError};
use crate::text::log;

/// A key that the issuer withdraws stops working within this time.
const MAX_AGE: Duration = Duration::from_secs(600);
/// Anyone can send an unknown key id, and must not be able to flood the issuer through us.
const BETWEEN_REFETCHES: Duration = Duration::from_secs(60);
/// With no key at all nothing works, so the issuer is tried sooner.
const BETWEEN_FIRST_TRIES: Duration = Duration::from_secs(2);

pub struct Key {
    jwk: Jwk,
    pub decoding: DecodingKey,
}

impl Key {
    fn could_have_signed(&self, header: &Header) -> bool {
        let stated = &self.jwk.common;
        let algorithm = stated.key_algorithm.map(|name| name.to_string().parse::<Algorithm>().ok());
        (header.kid.is_none() || header.kid == stated.key_id)
            && stated
                .public_key_use
                .as_ref()
                .is_none_or(|purpose| *purpose == PublicKeyUse::Signature)
            && algorithm.is_none_or(|algorithm| algorithm == Some(header.alg))
    }
}

#[derive(Default)]
struct Cached {
    keys: Vec<Arc<Key>>,
    fetched: Option<Instant>,
}

#[derive(Default)]
struct Attempts {
    not_before: Option<Instant>,
    last_failed: bool,
}

pub struct KeyRing {
    pub issuer: Issuer,
    cached: RwLock<Cached>,
    attempts: Arc<Mutex<Attempts>>,
}

impl KeyRing {
    pub fn new(issuer: Issuer) -> Self {
        Self { issuer, cached: RwLock::default(), attempts: Arc::default() }
    }

    /// With `is_doubted`, cached keys count as stale, since they have just failed to verify.
    pub async fn candidates(
        self: &Arc<Self>,
        header: &Header,
        is_doubted: bool,
    ) -> Result<Vec<Arc<Key>>, TokenError> {
        let (known, fetched) = self.look_up(header);
        let can_serve = !known.is_empty() && !is_doubted;
        if can_serve && fetched.is_some_and(|at| at.elapsed() < MAX_AGE) {
            return Ok(known);
        }
        let attempts = match self.attempts.clone().try_lock_owned() {
            Ok(attempts) => attempts,
            // Another request is renewing the keys, and the old one serves meanwhile.
            Err(_) if can_serve => return Ok(known),
            Err(_) => self.attempts.clone().lock_owned().await,
        };
        let is_due = self.look_up(header).1 == fetched
            && attempts.not_before.is_none_or(|at| at <= Instant::now());
        let has_failed = if is_due {
            // A task of its own, so that a client which hangs up cannot waste the minute's try.
            !tokio::spawn(self.clone().renew(attempts, fetched.is_none())).await.unwrap_or(false)
        } else {
            attempts.last_failed
        };
        match self.look_up(header).0 {
            keys if !keys.is_empty() => Ok(keys),
            _ if has_failed => Err(TokenError::IssuerUnreachable),
            _ => {
                Err(TokenError::Invalid("it is signed with a key that the issuer does not publish"))
            }
        }
    }

    async fn renew(
        self: Arc<Self>,
        mut attempts: OwnedMutexGuard<Attempts>,
        is_first: bool,
    ) -> bool {
        let succeeded = self.fetch().await;
        let pause = match (is_first, succeeded) {
            // The first fetch is no refetch: a rotation just after it is noticed at once.
            (true, true) => Duration::ZERO,
            (true, false) => BETWEEN_FIRST_TRIES,
            (false, _) => BETWEEN_REFETCHES,
        };
        *attempts = Attempts { not_before: Some(Instant::now() + pause), last_failed: !succeeded };
        succeeded
    }

    fn look_up(&self, header: &Header) -> (Vec<Arc<Key>>, Option<Instant>) {
        let cached = self.cached.read().unwrap_or_else(PoisonError::into_inner);
        (
            cached.keys.iter().filter(|key| key.could_have_signed(header)).cloned().collect(),
            cached.fetched,
        )
    }

    async fn fetch(&self) -> bool {
        let fetched = self
            .issuer
            .keys()
            .await
            .inspect_err(|why| log::event("issuer_failed", json!({ "cause": why })));
        let Ok(jwks) = fetched else { return false };
        let keys = jwks.into_iter().filter_map(|jwk| {
            Some(Arc::new(Key { decoding: DecodingKey::from_jwk(&jwk).ok()?, jwk }))
        });
        *self.cached.write().unwrap_or_else(PoisonError::into_inner) =
            Cached { keys: keys.collect(), fetched: Some(Instant::now()) };
        true
    }
}
