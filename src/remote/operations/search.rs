//! The operations of `search`.

use jiff::Timestamp;
use serde_json::json;

use super::cards::Card;
use super::paging::{Found, Page, Span};
use super::tools::Search;
use super::{Services, filters};
use crate::accounts::Operation;
use crate::error::{Code, Failure};
use crate::search::organizations::{self, Identifier, Ranked, Resolution};
use crate::search::{Catalog, Gap, IndexError, Matches, Query, Sort, events};
use crate::text::{instant, limits};

impl Services {
    pub(super) async fn search(&self, search: &Search, now: Timestamp) -> Result<Page, Failure> {
        let span = Span::of(search, now)?;
        match search.operation {
            Operation::OpportunityQuery | Operation::OrganizationQuery => {
                self.query(search, span).await
            }
            _ if search.contract.is_some() => Err(Failure::invalid_argument(
                "/contract",
                "is only for opportunity.query and organization.query",
            )),
            Operation::OrganizationSearch => self.funders(search, &span).await,
            Operation::OrganizationResolve => self.resolve(search, &span).await,
            Operation::EventSearch => self.events(search, &span).await,
            _ => self.opportunities(search, &span).await,
        }
    }

    /// The one operation that the Hub's list can stand in for.
    async fn opportunities(&self, search: &Search, span: &Span) -> Result<Page, Failure> {
        let mut query =
            Query { q: search.query.clone(), ..filters::for_opportunities(&search.filters)? };
        let dates = filters::coherent(&query, span.now(), "/filters")?;
        let find = |catalog: &Catalog| {
            let mut matches = Matches::of(catalog, &query, dates, span.now())?;
            let data = if query.facets {
                json!({ "facets": matches.facets(catalog)? })
            } else {
                json!({})
            };
            Ok(Found { data, ..self.listings(catalog, matches, span)? })
        };
        let why = match (span.offset(), span.cursor.version) {
            (1.., None) => {
                Code::ExecFailed.because("It was so for the first page, and the pages must agree.")
            }
            (offset, _) => match self.page(span, find).await {
                Err(why) if offset == 0 && self.searcher.hub().is_some() => why,
                outcome => return outcome,
            },
        };
        if !span.offset().is_multiple_of(span.limit) {
            return Err(Failure::invalid_argument(
                "/limit",
                "must stay the same while pages come from the Hub's list",
            ));
        }
        (query.page, query.limit) = (Some(span.offset() / span.limit + 1), Some(span.limit));
        let listed =
            self.searcher.search_the_list(&query, span.now(), &why).await.map_err(|failure| {
                failure.relocated(|path| {
                    if path == "/q" { "/query".into() } else { format!("/filters{path}") }
                })
            })?;
        let cards =
            listed.items.iter().map(|row| Card::of_row(row, self.searcher.origin())).collect();
        Ok(span.page(
            Found { total: listed.total, cards, gaps: listed.gaps, data: json!({}) },
            listed.source,
            None,
        ))
    }

    pub(super) fn listings(
        &self,
        catalog: &Catalog,
        mut matches: Matches,
        span: &Span,
    ) -> Result<Found, IndexError> {
        let card = |number| Card::of_record(catalog, number, self.searcher.origin(), span.now());
        let cards = matches
            .page(span.offset(), span.limit)
            .into_iter()
            .map(card)
            .collect::<Result<_, _>>()?;
        Ok(Found { total: matches.total(), cards, gaps: matches.gaps, data: json!({}) })
    }

    async fn funders(&self, search: &Search, span: &Span) -> Result<Page, Failure> {
        let query = Query {
            q: search.query.clone(),
            sort: Some(Sort::Relevance),
            ..filters::for_funders(&search.filters)?
        };
        let dates = filters::coherent(&query, span.now(), "/filters")?;
        let find = |catalog: &Catalog| {
            let matches = Matches::of(catalog, &query, dates, span.now())?;
            let ranked = organizations::rank(catalog, &matches, query.q.as_deref(), span.now())?;
            Ok(self.organizations(catalog, &ranked, matches.gaps, span))
        };
        self.page(span, find).await
    }

    pub(super) fn organizations(
        &self,
        catalog: &Catalog,
        ranked: &[Ranked<'_>],
        gaps: Vec<Gap>,
        span: &Span,
    ) -> Found {
        let cards = span.of_all(ranked).map(|funder| {
            Card::of_organization(catalog, funder.label, self.searcher.origin(), span.now())
                .with("matching", funder.matching)
                .with("matchingOpen", funder.matching_open)
        });
        Found { total: ranked.len(), cards: cards.collect(), gaps, data: json!({}) }
    }

    async fn resolve(&self, search: &Search, span: &Span) -> Result<Page, Failure> {
        let kind = filters::identifier(&search.filters)?;
        let text = search
            .query
            .as_deref()
            .ok_or_else(|| Failure::invalid_argument("/query", "is required: the identifier"))?;
        let find = |catalog: &Catalog| {
            let known = &catalog.labels()?.organizations;
            let naming = |code, message, labels: &[&crate::search::Label]| {
                Gap::new(code, message).naming(labels.iter().map(|label| &label.key))
            };
            let (status, labels, gap) = match organizations::resolve(kind, text, known) {
                Resolution::Resolved(label) => {
                    let related = organizations::related(&[label], known);
                    let gap = naming(
                        "related_organizations",
                        "These other slugs seem to be of the same brand.",
                        &related,
                    );
                    ("resolved", vec![label], (!related.is_empty()).then_some(gap))
                }
                Resolution::Ambiguous(labels) => {
                    let message = "The identifier does not settle which is meant. Ask the user, or resolve by slug; do not pick one.";
                    ("ambiguous", labels, Some(Gap::new("needs_human", message)))
                }
                Resolution::NotFound(near) => {
                    let message = "No public listing names such an organization; any slugs here are the nearest.";
                    ("not_found", Vec::new(), Some(naming("not_found", message, &near)))
                }
            };
            let siteless = known.iter().filter(|label| label.websites.is_empty()).count();
            let unjudged =
                matches!((kind, status), (Identifier::Domain, "not_found")) && siteless > 0;
            let unjudged = unjudged.then(|| Gap {
                count: Some(siteless),
                ..Gap::new(
                    "website_unstated",
                    "Some organizations state no website; resolve by name.",
                )
            });
            let cards = span.of_all(&labels).map(|label| {
                Card::of_organization(catalog, label, self.searcher.origin(), span.now())
            });
            Ok(Found {
                total: labels.len(),
                cards: cards.collect(),
                gaps: [gap, unjudged, Gap::unreadable(catalog.summary.unreadable)]
                    .into_iter()
                    .flatten()
                    .collect(),
                data: json!({ "status": status }),
            })
        };
        self.page(span, find).await
    }

    async fn events(&self, search: &Search, span: &Span) -> Result<Page, Failure> {
        let (query, window) = filters::for_events(&search.filters)?;
        let query = Query { q: search.query.clone(), ..query };
        let (from, to) = window.bounds(span.now())?;
        let find = |catalog: &Catalog| {
            let matches = Matches::of(catalog, &query, Default::default(), span.now())?;
            let (events, undated) = events(catalog, &matches, from, to, &window.kind, span.now());
            let cards = span.of_all(&events).map(|event| {
                let listing = catalog.listing(event.record)?;
                let label = listing
                    .deadline_at(event.at, event.kind.purpose())
                    .map(|deadline| deadline.label.clean(limits::LABEL));
                let at = Timestamp::from_millisecond(event.at).ok().map(instant);
                let card =
                    Card::of_record(catalog, event.record, self.searcher.origin(), span.now())?;
                Ok(card.with("event", json!({ "kind": event.kind, "at": at, "label": label })))
            });
            let data =
                json!({ "from": instant(from), "to": (to < Timestamp::MAX).then(|| instant(to)) });
            let cards = cards.collect::<Result<_, IndexError>>()?;
            Ok(Found {
                total: events.len(),
                cards,
                gaps: matches.gaps.into_iter().chain(undated).collect(),
                data,
            })
        };
        self.page(span, find).await
    }
}
