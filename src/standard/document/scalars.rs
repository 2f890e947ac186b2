//! Constrained values. A `$comment` ends the sentence "must be …" in an error.

use schemars::JsonSchema;

#[derive(JsonSchema)]
#[schemars(extend("$comment" = "made of letters, digits and . _ : -"))]
pub struct Id(#[schemars(length(min = 1, max = 128), pattern("^[A-Za-z0-9._:-]+$"))] String);

#[derive(JsonSchema)]
#[schemars(extend("$comment" = "made of lowercase letters, digits and -"))]
pub struct Slug(#[schemars(pattern("^[a-z0-9-]+$"))] String);

#[derive(JsonSchema)]
pub struct Name(#[schemars(length(min = 1))] String);

#[derive(Default, JsonSchema)]
#[schemars(extend(
    "format" = "uri",
    "$comment" = "an absolute URL in ASCII, with anything else percent-encoded",
))]
pub struct Uri(String);

#[derive(JsonSchema)]
#[schemars(extend("format" = "email", "$comment" = "an email address"))]
pub struct Email(String);

#[derive(JsonSchema)]
#[schemars(extend(
    "format" = "date-time",
    "$comment" = "a date and time in UTC that ends in Z, such as 2027-03-01T23:59:59Z",
))]
pub struct Instant(#[schemars(pattern("Z$"))] String);

#[derive(Default, JsonSchema)]
pub struct Amount(#[schemars(range(min = 0))] f64);

#[derive(JsonSchema)]
#[schemars(extend("uniqueItems" = true))]
pub struct Set<T>(Vec<T>);

impl<T> Default for Set<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}
