//! The Hub's whole public dataset: asking for it, and reading it a record at a time.

use std::fmt;
use std::io::{BufReader, Read};
use std::time::Duration;

use jiff::Timestamp;
use reqwest::header::IF_NONE_MATCH;
use reqwest::{Method, StatusCode};
use serde::Deserializer;
use serde::de::{DeserializeSeed, Error, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

use super::Hub;
use crate::error::{Code, Failure};
use crate::http::{self, BODY_CAP, BodyReader, HttpError};

const DEADLINE: Duration = Duration::from_secs(120);
const LARGEST_EXPORT: u64 = 256 << 20;

pub struct Export {
    /// `None` when the copy that was named is still current.
    pub body: Option<BodyReader>,
    pub etag: Option<String>,
    /// Both in seconds, as the reply's headers give them.
    pub max_age: Option<i64>,
    pub age: i64,
}

impl Hub {
    pub async fn export(&self, held_etag: Option<&str>) -> Result<Export, Failure> {
        let url = self.origin().at("/v1/export/opportunities.json");
        let mut request = self.http.request(Method::GET, url)?.timeout(DEADLINE);
        if let Some(etag) = held_etag {
            request = request.header(IF_NONE_MATCH, etag);
        }
        let response = request.send().await.map_err(HttpError::from)?;
        let header = |name| response.headers().get(name).and_then(|value| value.to_str().ok());
        let etag = header("etag").map(str::to_owned);
        let max_age = header("cache-control").map(|directives| max_age(directives).unwrap_or(0));
        let age = http::age(response.headers());
        let body = match response.status() {
            StatusCode::NOT_MODIFIED if held_etag.is_some() => None,
            StatusCode::OK
                if response.content_length().is_some_and(|length| length > LARGEST_EXPORT) =>
            {
                return Err(too_large());
            }
            StatusCode::OK => Some(BodyReader::new(response)),
            status => {
                return Err(Code::ExecFailed.because(format!(
                    "The Hub answered HTTP {} for its export.",
                    status.as_u16()
                )));
            }
        };
        Ok(Export { body, etag, max_age, age })
    }
}

fn max_age(cache_control: &str) -> Option<i64> {
    let lowercase = cache_control.to_lowercase();
    let mut directives = lowercase.split(',').map(str::trim);
    if directives.clone().any(|directive| matches!(directive, "no-cache" | "no-store")) {
        return None;
    }
    directives
        .find_map(|directive| directive.strip_prefix("max-age=")?.trim_matches('"').parse().ok())
}

fn too_large() -> Failure {
    Code::ExecFailed.because("The export is larger than 256 MiB.")
}

/// What an export says of itself.
#[derive(Default)]
pub struct Manifest {
    pub generated_at: Option<Timestamp>,
    stated_count: Option<u64>,
    pub count: u64,
}

/// Hands each record to `take`, which can stop the reading. One that is not JSON, or is larger
/// than a reply may be, comes as `Null`. Fails unless the export is whole.
pub fn read_export(
    source: impl Read,
    take: &mut dyn FnMut(Value) -> bool,
) -> Result<Manifest, Failure> {
    let mut source = source.take(LARGEST_EXPORT + 1);
    let mut json =
        serde_json::Deserializer::from_reader(BufReader::with_capacity(1 << 16, &mut source));
    let manifest =
        json.deserialize_map(Envelope(take)).and_then(|manifest| json.end().map(|()| manifest));
    let failed = |why: String| Code::ExecFailed.because(format!("The export {why}."));
    match manifest {
        _ if source.limit() == 0 => Err(too_large()),
        Ok(manifest) if manifest.stated_count == Some(manifest.count) => Ok(manifest),
        Ok(_) => Err(failed("lacks count and opportunities, or they disagree".into())),
        Err(cause) if cause.is_io() => {
            Err(failed(format!("could not be read to its end: {}", std::io::Error::from(cause))))
        }
        Err(cause) if cause.is_data() => Err(failed(
            "is not an object with count, a whole number, and opportunities, a list".into(),
        )),
        Err(cause) => Err(failed(format!("is cut short, or is not JSON in UTF-8: {cause}"))),
    }
}

struct Envelope<'a>(&'a mut dyn FnMut(Value) -> bool);

impl<'de> Visitor<'de> for Envelope<'_> {
    type Value = Manifest;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an export")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut members: A) -> Result<Manifest, A::Error> {
        let mut manifest = Manifest::default();
        let mut count = None;
        while let Some(name) = members.next_key::<String>()? {
            match name.as_str() {
                "opportunities" if count.is_none() => {
                    count = Some(members.next_value_seed(Records(self.0))?)
                }
                "count" => manifest.stated_count = members.next_value()?,
                "generatedAt" => {
                    let raw: Box<RawValue> = members.next_value()?;
                    manifest.generated_at = serde_json::from_str(raw.get()).ok();
                }
                _ => drop(members.next_value::<IgnoredAny>()?),
            }
        }
        Ok(Manifest { count: count.ok_or(A::Error::missing_field("opportunities"))?, ..manifest })
    }
}

struct Records<'a>(&'a mut dyn FnMut(Value) -> bool);

impl<'de> DeserializeSeed<'de> for Records<'_> {
    type Value = u64;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<u64, D::Error> {
        deserializer.deserialize_seq(self)
    }
}

impl<'de> Visitor<'de> for Records<'_> {
    type Value = u64;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("a list of records")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut records: A) -> Result<u64, A::Error> {
        let mut count = 0;
        // Raw first, so that one record's bad escape or deep nesting spoils no other.
        while let Some(raw) = records.next_element::<Box<RawValue>>()? {
            let record = Some(raw.get()).filter(|json| json.len() <= BODY_CAP);
            if !(self.0)(
                record.and_then(|json| serde_json::from_str(json).ok()).unwrap_or_default(),
            ) {
                return Err(A::Error::custom("stopped"));
            }
            count += 1;
        }
        Ok(count)
    }
}
