//! Funders: finding them by name or by what they fund, and summing up what they offer.

mod funder;
mod names;
mod resolve;

pub use funder::{Funder, Ranked, rank};
pub use names::{called, related, unknown, with_slug};
pub use resolve::{Identifier, Resolution, resolve};
