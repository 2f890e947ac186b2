//! How many code points of each kind of third-party string are shown.

pub const ID: usize = 128;
pub const TITLE: usize = 140;
pub const NAME: usize = 80;
pub const LABEL: usize = 40;
/// A sentence or a URL.
pub const LINE: usize = 300;
pub const PATH: usize = 400;
