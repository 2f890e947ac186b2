//! OAuth as a resource server. We check tokens; we never mint one, or pass one on.

mod issuer;
mod keys;
mod token;

pub use issuer::Issuer;
pub use token::{Grant, TokenError, Verifier};
