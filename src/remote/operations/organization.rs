//! The Organization Card.

use std::sync::Arc;
use std::time::{Duration, Instant};

use itertools::Itertools;
use jiff::Timestamp;
use serde_json::{Value, json};

use super::Services;
use super::cards::Card;
use super::resource::{Evidence, Link, Resource};
use crate::error::{Code, Failure};
use crate::hub::{Links, Verified};
use crate::mcp::NOTICE;
use crate::remote::uri::Uri;
use crate::search::organizations::{self, Funder};
use crate::search::{Catalog, Gap, IndexError, Label, Matches, Query, Source, SourceKind, Wait};
use crate::standard::{Award, UNSTATED_CURRENCY};
use crate::text::{Clean, fence, instant, limits};

const MOST_LISTED: usize = 25;
const MOST_RELATED: usize = 10;
const VERIFIED_LIFETIME: Duration = Duration::from_secs(60);
const VERIFIED_PATIENCE: Duration = Duration::from_secs(3);

pub(super) struct Publishers {
    verified: Verified,
    as_of: Timestamp,
}

impl Services {
    pub(super) async fn organization(
        &self,
        slug: &str,
        now: Timestamp,
    ) -> Result<Resource, Failure> {
        let verified = self.verified().await;
        let read = |catalog: &Catalog, source| {
            let label = organizations::with_slug(slug, &catalog.labels()?.organizations);
            label
                .map(|label| self.card(catalog, label, verified.as_deref(), source, now))
                .transpose()
        };
        self.searcher.with_catalog(now, &Wait::for_a_call(&drop), read).await?.ok_or_else(|| {
            Code::NotFound.because("No public listing names that slug. Find it with organization.search or organization.resolve.")
        })
    }

    /// `None` when the Hub cannot say, which is not the same as "not verified".
    async fn verified(&self) -> Option<Arc<Publishers>> {
        let hub = self.searcher.hub()?;
        let mut cached = self.verified.lock().await;
        if cached.as_ref().is_none_or(|(since, _)| since.elapsed() > VERIFIED_LIFETIME) {
            let asked = tokio::time::timeout(VERIFIED_PATIENCE, hub.verified_publishers()).await;
            *cached = Some((
                Instant::now(),
                asked
                    .ok()
                    .and_then(Result::ok)
                    .map(|verified| Arc::new(Publishers { verified, as_of: Timestamp::now() })),
            ));
        }
        cached.as_ref()?.1.clone()
    }

    fn card(
        &self,
        catalog: &Catalog,
        label: &Label,
        publishers: Option<&Publishers>,
        source: Source,
        now: Timestamp,
    ) -> Result<Resource, IndexError> {
        let origin = self.searcher.origin();
        // In the default order, so that a list that is cut keeps what is open.
        let listed = |operates: bool| -> Result<Vec<Card>, IndexError> {
            let has_role = |number: usize| {
                let number = number as u32;
                label.records.binary_search(&number).is_ok()
                    && label.operated.binary_search(&number).is_ok() == operates
            };
            let mut matches =
                Matches::among(catalog, &Query::default(), Default::default(), now, has_role)?;
            matches
                .page(0, MOST_LISTED)
                .into_iter()
                .map(|number| Card::of_record(catalog, number, origin, now))
                .collect()
        };
        let roles = [("operates", listed(true)?), ("sponsors", listed(false)?)];
        let funder = Funder::of(catalog, label, now);
        let verified_at = publishers.map(|publishers| publishers.verified.get(&label.key));
        let data = json!({
            "slug": funder.slug,
            "name": funder.name,
            "verified": verified_at.map(|entry| entry.is_some()),
            "verifiedAt": verified_at.flatten().and_then(|at| at.map(instant)),
            "counts": { "operates": funder.operates, "sponsors": funder.sponsors, "open": funder.open },
            "fundingTypes": funder.funding_types,
            "awardRanges": funder.award_ranges,
            "operates": roles[0].1.iter().map(brief).collect_vec(),
            "sponsors": roles[1].1.iter().map(brief).collect_vec(),
        });

        let mut resource = Resource::new(
            &Uri::Organization(label.key.clone()),
            funder.name.clone(),
            data,
            Some(source),
        );
        resource.url = Links::organization(origin, funder.slug.as_str());
        resource.text = text(&funder, &roles, verified_at.map(|entry| entry.is_some()));
        let copy = if source.kind == SourceKind::Snapshot { "snapshot" } else { "hub_export" };
        resource.evidence.push(Evidence::new(
            "name, listings, counts and award ranges",
            copy,
            Some(resource.url.clone()),
            source.as_of,
        ));
        resource.evidence.extend(publishers.map(|publishers| {
            Evidence::new(
                "verified",
                "hub_publishers",
                Some(origin.at("/v1/publishers").into()),
                Some(publishers.as_of),
            )
        }));
        resource.gaps.extend(match verified_at {
            Some(Some(_)) => None,
            Some(None) => Some(Gap::new(
                "unverified",
                "The Hub has not verified this organization; others may have listed in its name.",
            )),
            None => Some(Gap::new(
                "verification_unknown",
                "The Hub could not be asked whether it has verified this organization.",
            )),
        });
        resource.gaps.extend(Gap::unreadable(catalog.summary.unreadable));
        let unlisted =
            label.records.len() - roles.iter().map(|(_, cards)| cards.len()).sum::<usize>();
        resource.gaps.extend(Gap::of_records(
            "listings_cut",
            unlisted,
            "not listed here; search with the organization filter.",
        ));
        for (role, cards) in &roles {
            resource.links.extend(cards.iter().filter_map(|card| {
                Some(Link::new(role, &Uri::parse(&card.uri).ok()?, card.title.clone()))
            }));
        }
        for related in organizations::related(&[label], &catalog.labels()?.organizations)
            .iter()
            .take(MOST_RELATED)
        {
            let uri = Uri::Organization(Clean::new(&related.key, limits::ID).to_string());
            resource.links.push(Link::new(
                "related",
                &uri,
                Clean::new(related.name(), limits::NAME),
            ));
        }
        Ok(resource)
    }
}

fn brief(card: &Card) -> Value {
    let mut brief = json!({ "uri": card.uri, "title": card.title });
    for name in ["fundingType", "availability", "applyBy", "awardSummary"] {
        brief[name] = card.facts.get(name).cloned().unwrap_or_default();
    }
    brief
}

fn text(funder: &Funder, roles: &[(&str, Vec<Card>)], verified: Option<bool>) -> String {
    let standing = match verified {
        Some(true) => "The Hub has verified it.",
        Some(false) => "The Hub has not verified it.",
        None => "Whether the Hub has verified it is unknown.",
    };
    let ranges = funder.award_ranges.iter().map(|range| {
        let currency = range.currency.as_ref().map_or(UNSTATED_CURRENCY, Clean::as_str);
        let range = Award::range(range.lowest, range.highest, Award::figure).unwrap_or_default();
        format!("awards: {range} {currency}")
    });
    let listings = roles.iter().flat_map(|(role, cards)| {
        cards.iter().map(move |card| {
            let facts = ["availability", "awardSummary"]
                .iter()
                .filter_map(|name| card.facts.get(*name)?.as_str())
                .join("; ");
            format!("{role}: {} ({facts}) {}", card.title, card.uri)
        })
    });
    let body =
        [format!("name: {}", funder.name)].into_iter().chain(ranges).chain(listings).join("\n");
    let Funder { operates, sponsors, open, .. } = funder;
    format!(
        "{NOTICE}\nIt operates {operates} and sponsors {sponsors}; {open} can be applied to now. {standing}\n{}",
        fence::enclose("organization", &body)
    )
}
