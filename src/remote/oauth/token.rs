//! Checking a JWT access token: signature, algorithm, issuer, audience and time.

use std::sync::Arc;

use jsonwebtoken::errors::ErrorKind;
use jsonwebtoken::{Algorithm, Validation};
use serde_json::Value;

use super::Issuer;
use super::keys::KeyRing;
use crate::accounts::AccountId;
use crate::schema_check::strings;

const CLOCK_SKEW_SECONDS: u64 = 5;

#[derive(Debug, Clone, Copy)]
pub enum TokenError {
    /// The reason goes into a header, so it is ours and never the token's.
    Invalid(&'static str),
    IssuerUnreachable,
}

pub struct Grant {
    pub account: AccountId,
    pub scopes: Vec<String>,
}

pub struct Verifier {
    keys: Arc<KeyRing>,
    audience: String,
}

impl Verifier {
    pub fn new(issuer: Issuer, audience: String) -> Self {
        Self { keys: KeyRing::new(issuer).into(), audience }
    }

    pub fn issuer(&self) -> &str {
        &self.keys.issuer.identifier
    }

    pub async fn verify(&self, token: &str) -> Result<Grant, TokenError> {
        let header = jsonwebtoken::decode_header(token)
            .map_err(|_| TokenError::Invalid("it is not a signed JWT"))?;
        // With a shared secret, anyone who can read the issuer's public key could sign.
        if matches!(header.alg, Algorithm::HS256 | Algorithm::HS384 | Algorithm::HS512) {
            return Err(TokenError::Invalid("its algorithm is not asymmetric"));
        }
        let kind = header.typ.as_deref().unwrap_or("jwt").to_lowercase();
        if !matches!(kind.trim_start_matches("application/"), "at+jwt" | "jwt" | "bearer") {
            return Err(TokenError::Invalid("it is not an access token"));
        }
        let mut rules = Validation::new(header.alg);
        rules.set_audience(&[&self.audience]);
        rules.set_required_spec_claims(&["exp", "iss", "aud", "sub"]);
        (rules.validate_nbf, rules.leeway) = (true, CLOCK_SKEW_SECONDS);

        // Without a key id, only a signature that fits no key shows that the keys have changed.
        let rounds = if header.kid.is_some() { &[false][..] } else { &[false, true] };
        for &is_doubted in rounds {
            for key in self.keys.candidates(&header, is_doubted).await? {
                match jsonwebtoken::decode::<Value>(token, &key.decoding, &rules) {
                    Ok(verified) => return self.grant(&verified.claims),
                    Err(error) => explain(error.kind())?,
                }
            }
        }
        Err(TokenError::Invalid("its signature or its claims are not valid"))
    }

    fn grant(&self, claims: &Value) -> Result<Grant, TokenError> {
        // Here, because the library would also take a list that holds it.
        if claims["iss"] != self.issuer() {
            return Err(TokenError::Invalid("it is from another issuer"));
        }
        if claims.get("cnf").is_some() {
            return Err(TokenError::Invalid("it is bound to a key, and so is no bearer token"));
        }
        let subject = claims["sub"]
            .as_str()
            .filter(|subject| AccountId::is_subject(subject))
            .ok_or(TokenError::Invalid("it has no usable subject"))?;
        let scopes = strings(claims.get("scope").or(claims.get("scp")));
        Ok(Grant {
            account: AccountId { issuer: self.issuer().to_owned(), subject: subject.to_owned() },
            scopes: scopes.iter().flat_map(|list| list.split(' ')).map(String::from).collect(),
        })
    }
}

/// `Ok` when another key may yet fit. Claims are judged only once the signature holds.
fn explain(error: &ErrorKind) -> Result<(), TokenError> {
    Err(TokenError::Invalid(match error {
        ErrorKind::ExpiredSignature => "it has expired",
        ErrorKind::ImmatureSignature => "it is not valid yet",
        ErrorKind::InvalidAudience => "it is for another audience",
        ErrorKind::MissingRequiredClaim(_) => "it lacks exp, iss, aud or sub",
        _ => return Ok(()),
    }))
}
