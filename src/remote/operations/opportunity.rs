//! Fetching one listing.

use itertools::Itertools;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::Services;
use super::cards::Card;
use super::resource::{Evidence, Link, Resource};
use crate::error::{Code, Failure};
use crate::hub::{Links, Record};
use crate::mcp::NOTICE;
use crate::remote::uri::Uri;
use crate::search::{Gap, Row, SourceKind};
use crate::standard::{Listing, member};
use crate::text::{Clean, fence, limits};

const PROSE: [&str; 4] = ["summary", "eligibility", "prerequisites", "description"];
/// The whole text is in `data`; this copy must leave room for it in a client's limit.
const LONGEST_PROSE: usize = 8000;
const MOST_LINKS: usize = 25;

impl Services {
    pub(super) async fn opportunity(&self, id: &str, now: Timestamp) -> Result<Resource, Failure> {
        let (Record { document, listing }, source) =
            self.searcher.record(id, now).await.map_err(|failure| {
                let uri = failure.successor.as_ref().map(|id| Uri::Opportunity(id.to_string()));
                // The id's form was checked with the URI, so the caller is not to blame for a 400.
                (failure.recoded(Code::InvalidInput, Code::ExecFailed))
                    .quoting(uri.map(|uri| Clean::new(&format!("uri: {uri}"), limits::PATH)))
            })?;
        let origin = self.searcher.origin();
        let row = Row::of(&listing, origin, now);
        let provenance = &document["source"];
        let is_verified = provenance["verifiedAgainstSource"] == true;
        let served_by = if source.kind == SourceKind::Hub { "hub" } else { "snapshot" };
        let mut evidence = vec![
            Evidence::new(
                "the record as served",
                served_by,
                Some(Links::record(origin, row.id.as_str())),
                source.as_of,
            ),
            Evidence::new(
                "what the record says, as last edited",
                "publisher",
                row.source_url.clone(),
                member(&document, "updatedAt"),
            ),
            Evidence::new(
                "availability and applyBy, from its status and dates",
                "derived",
                None,
                Some(now),
            ),
        ];
        evidence.extend(is_verified.then(|| {
            Evidence::new(
                "that it matches its source page",
                "hub_verification",
                None,
                member(provenance, "verifiedAt"),
            )
        }));
        let unverified = Gap::new(
            "unverified",
            "The Hub has not confirmed this record against its source page.",
        );
        let silent = Gap::new(
            "eligibility_unstated",
            "The record does not say who may apply. Do not infer it.",
        );

        let text = text(&document, &row);
        let mut links = links(&listing);
        let links_cut = (links.len() > MOST_LINKS).then(|| Gap {
            count: Some(links.drain(MOST_LINKS..).count()),
            ..Gap::new("links_cut", "Some organizations have no link here; data names them all.")
        });
        let gaps = [
            (!is_verified).then_some(unverified),
            document["eligibility"]
                .as_str()
                .is_none_or(|text| text.trim().is_empty())
                .then_some(silent),
            links_cut,
        ];
        let data = json!({ "availability": row.availability, "applyBy": row.apply_by, "applyUrl": row.apply_url, "opportunity": document });
        let mut resource =
            Resource::new(&Uri::Opportunity(id.into()), row.title.clone(), data, Some(source));
        resource.url = Card::url_of(&row, origin);
        resource.gaps = gaps.into_iter().flatten().collect();
        (resource.text, resource.evidence, resource.links) = (text, evidence, links);
        Ok(resource)
    }
}

fn text(document: &Value, row: &Row) -> String {
    let facts = [
        ("title", Some(row.title.to_string())),
        ("type", Some(row.funding_type.to_string())),
        ("operators", Some(row.organizations.iter().map(|operator| &operator.name).join(", "))),
        ("availability", Some(row.availability.as_ref().to_owned())),
        ("apply by", row.apply_by.as_ref().map(Clean::to_string)),
        ("award", row.award_summary.clone()),
        ("pool", row.pool_summary.clone()),
    ];
    let prose = PROSE.map(|name| {
        (name, document[name].as_str().map(|text| Clean::new(text, LONGEST_PROSE).to_string()))
    });
    let lines = facts
        .into_iter()
        .chain(prose)
        .filter_map(|(name, value)| Some(format!("{name}: {}", value?)))
        .join("\n");
    format!("{NOTICE}\n{}", fence::enclose("opportunity", &lines))
}

fn links(listing: &Listing) -> Vec<Link> {
    let roles = [("operator", &listing.operators), ("sponsor", &listing.sponsors)];
    let parties = roles
        .into_iter()
        .flat_map(|(role, parties)| parties.iter().map(move |party| (role, party)));
    let link = |(role, party): (&'static str, &crate::standard::Organization)| {
        Link::new(
            role,
            &Uri::Organization(party.slug.clean(limits::ID).as_str().to_lowercase()),
            party.name.clean(limits::NAME),
        )
    };
    parties.filter(|(_, party)| !party.slug.unchecked().is_empty()).map(link).collect()
}
