//! The typed contracts `opportunity_query.v1` and `organization_query.v1`.

mod funders;
mod plan;
mod values;

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use super::paging::{Found, Page, Span};
use super::tools::Search;
use super::{Services, filters};
use crate::accounts::Operation;
use crate::error::Failure;
use crate::mcp::arguments::Decoder;
use crate::mcp::schema::{self, Object};
use crate::search::{Catalog, Gap, IndexError, LARGEST_PAGE, Matches, organizations};
use plan::Plan;

const VERSIONS: [&str; 2] = ["opportunity_query.v1", "organization_query.v1"];
const GRAMMAR: &str = "{contract_version, raw_request?, predicates: [{type, metric?, operator, value}], \
    requested_output?: {limit, sort: [{type, metric?, direction}]}}. Predicates, all of which must hold: \
    funding_type, status, availability, ecosystem, category, organization (eq, in, neq, not_in); text \
    (matches); online (eq); financial_metric with metric award (gte, gt, lte, lt, eq) or budget (gte, gt) (value \
    {amount, currency, unit: absolute|thousand|million|billion}); date with metric apply_by \
    (gte, gt, lte, lt, eq) or posted_at (gte, gt). An organization matches through its listings, and also takes count with metric \
    listings or open_listings. Sort listings by relevance, financial_metric award, or date with metric \
    apply_by, next_deadline, opens_at, posted_at, updated_at or created_at; organizations by relevance, name or count. \
    Anything else comes back as a gap, unapplied.";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Contract {
    version: String,
    value: Terms,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Terms {
    contract_version: Option<String>,
    /// The user's own words, for the record. Never interpreted.
    #[schemars(length(max = 2000))]
    #[expect(dead_code, reason = "the server never guesses from wording")]
    raw_request: Option<String>,
    #[schemars(length(max = 20))]
    predicates: Vec<Clause>,
    #[serde(default)]
    requested_output: RequestedOutput,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct RequestedOutput {
    #[schemars(range(min = 1, max = LARGEST_PAGE))]
    limit: Option<usize>,
    #[schemars(length(max = 5))]
    sort: Vec<Clause>,
}

/// A predicate or a sort key. Open, because one of a type that we lack is a gap and not an error.
#[derive(Deserialize, JsonSchema)]
struct Clause {
    #[serde(rename = "type")]
    #[schemars(length(min = 1, max = 64))]
    kind: String,
    #[schemars(length(max = 64))]
    metric: Option<String>,
    #[serde(flatten)]
    rest: Object,
}

pub fn published() -> Value {
    json!({
        "type": "object",
        "description": "For opportunity.query and organization.query only.",
        "properties": {
            "version": { "type": "string", "enum": VERSIONS },
            "value": { "type": "object", "description": GRAMMAR },
        },
        "required": ["version", "value"],
    })
}

fn read(search: &Search) -> Result<Terms, Failure> {
    static CONTRACT: Decoder = Decoder::new(schema::input::<Contract>);
    let refuse = |path, why: &str| Err(Failure::invalid_argument(path, why));
    let version = VERSIONS[usize::from(search.operation == Operation::OrganizationQuery)];
    let Some(contract) = search.contract.clone() else {
        return refuse("/contract", &format!("is required, with version {version}"));
    };
    let Contract { version: stated, value } =
        CONTRACT.decode(contract).map_err(|failure| failure.under("/contract"))?;
    if !search.filters.is_empty() {
        refuse("/filters", "is not for this operation; give each condition as a predicate")
    } else if search.query.is_some() {
        refuse(
            "/query",
            "is not for this operation; use a text predicate, or raw_request for the record",
        )
    } else if stated != version {
        refuse("/contract/version", &format!("must be {version}"))
    } else if value.contract_version.as_ref().is_some_and(|inner| inner != version) {
        refuse("/contract/value/contract_version", &format!("must be {version}"))
    } else if search
        .limit
        .zip(value.requested_output.limit)
        .is_some_and(|(outer, inner)| outer != inner)
    {
        refuse("/limit", "contradicts requested_output.limit; give one of them")
    } else {
        Ok(value)
    }
}

impl Services {
    pub(super) async fn query(&self, search: &Search, mut span: Span) -> Result<Page, Failure> {
        let terms = read(search)?;
        span.limit = terms.requested_output.limit.unwrap_or(span.limit);
        let of_organizations = search.operation == Operation::OrganizationQuery;
        let plan = Plan::new(&terms, of_organizations, span.now())?;
        let dates = filters::coherent(&plan.query, span.now(), "/contract/value/predicates")?;
        let find = |catalog: &Catalog| -> Result<Found, IndexError> {
            let (among, mut gaps) = plan.candidates(catalog, span.now())?;
            let matches =
                Matches::among(catalog, &plan.query, dates, span.now(), |number| among[number])?;
            let found = if of_organizations {
                let mut ranked =
                    organizations::rank(catalog, &matches, plan.query.q.as_deref(), span.now())?;
                let known = &catalog.labels()?.organizations;
                plan.funders.arrange(&mut ranked, known);
                gaps.extend(plan.funders.unknown_names(known));
                self.organizations(catalog, &ranked, matches.gaps, &span)
            } else {
                self.listings(catalog, matches, &span)?
            };
            if !plan.unsupported.is_empty() {
                let message = "The data cannot answer these parts of the contract. They were NOT applied: the results may not satisfy them.";
                gaps.insert(0, Gap::new("unsupported", message).naming(&plan.unsupported));
            }
            gaps.extend(found.gaps);
            let data = json!({ "status": if plan.unsupported.is_empty() { "complete" } else { "partial" } });
            Ok(Found { gaps, data, ..found })
        };
        self.page(&span, find).await
    }
}
