//! The definitions of `search` and `fetch`, and the decoding of their arguments.

use rmcp::model::{Tool, ToolAnnotations};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use strum::VariantArray;

use super::paging::Page;
use super::resource::Resource;
use super::{contract, filters};
use crate::accounts::Operation;
use crate::error::Failure;
use crate::mcp::arguments::{Decoder, is_unset};
use crate::mcp::schema::{self, Object};
use crate::remote::uri::Uri;
use crate::search::LARGEST_PAGE;

pub const LONGEST_QUERY: usize = 500;
const SEARCH: &str = "Search Ethereum-ecosystem funding on the RFP Hub. Choose one operation; it is never \
    guessed from the words. opportunity.search (default): grants, hackathons, bounties, accelerators, VC \
    funds and RFPs. organization.search: funders, by name or by what they fund. organization.resolve: one \
    funder by slug, name or domain; if ambiguous, ask the user. event.search: openings, deadlines and \
    hackathon dates in a window. opportunity.query, organization.query: a typed contract. Read gaps, and \
    pass a result's id to fetch before recommending it.";
const FETCH: &str = "Read one resource by the id that search gave: rfphub://opportunities/<id> (the whole, \
    current listing), rfphub://organizations/<slug> (the Organization Card), rfphub://account/usage or \
    rfphub://account/credits. Takes no web URL.";

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Search {
    /// Words, a name or a question; for organization.resolve, the identifier.
    #[schemars(length(max = LONGEST_QUERY))]
    pub query: Option<String>,
    #[serde(default = "opportunity_search")]
    #[schemars(schema_with = "search_operations")]
    pub operation: Operation,
    #[serde(default)]
    pub filters: Object,
    pub contract: Option<Object>,
    /// Default 10.
    #[schemars(range(min = 1, max = LARGEST_PAGE))]
    pub limit: Option<usize>,
    /// meta.cursor of the page before, with the same conditions.
    #[schemars(length(max = 200))]
    pub cursor: Option<String>,
}

/// ChatGPT sends only `query`.
fn opportunity_search() -> Operation {
    Operation::OpportunitySearch
}

fn search_operations(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
    let searches: Vec<_> =
        Operation::VARIANTS.iter().filter(|operation| operation.is_search()).collect();
    schemars::json_schema!({ "type": "string", "enum": searches })
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Fetch {
    /// A canonical rfphub:// URI.
    #[schemars(length(max = 1000))]
    id: String,
}

pub enum Request {
    Search(Box<Search>),
    Fetch(Uri),
}

impl Request {
    /// `None` for a tool that does not exist.
    pub fn decode(tool: &str, arguments: Object) -> Option<Result<Self, Failure>> {
        static SEARCH: Decoder = Decoder::new(schema::input::<Search>);
        static FETCH: Decoder = Decoder::new(schema::input::<Fetch>);
        let uri = |Fetch { id }| {
            Uri::parse(&id).map(Self::Fetch).map_err(|why| Failure::invalid_argument("/id", why))
        };
        match tool {
            "search" => Some(
                SEARCH.decode(arguments).map(|search: Search| Self::Search(search.tidied().into())),
            ),
            "fetch" => Some(FETCH.decode(arguments).and_then(uri)),
            _ => None,
        }
    }

    pub fn operation(&self) -> Operation {
        match self {
            Self::Search(search) => search.operation,
            Self::Fetch(uri) => uri.operation(),
        }
    }
}

pub fn tools() -> Vec<Tool> {
    let mut search = schema::input::<Search>();
    search["properties"]["filters"] = filters::published();
    search["properties"]["contract"] = contract::published();
    let tool = |name, title, description, input: Object, output: Object| {
        Tool::new(name, description, input)
            .with_title(title)
            .with_raw_output_schema(output.into())
            .with_annotations(
                ToolAnnotations::new().read_only(true).destructive(false).open_world(true),
            )
    };
    vec![
        tool("search", "Search funding", SEARCH, search, schema::output::<Page>()),
        tool(
            "fetch",
            "Fetch a listing or a funder",
            FETCH,
            schema::input::<Fetch>(),
            schema::output::<Resource>(),
        ),
    ]
}

impl Search {
    /// Some clients fill in every published member, with nothing.
    fn tidied(mut self) -> Self {
        self.filters.retain(|name, value| {
            !((is_unset(value) || *value == json!([])) && filters::is_published(name))
        });
        self.contract = self.contract.filter(|contract| !contract.values().all(is_unset));
        self
    }

    /// What a cursor is bound to. The page size may change between pages.
    pub fn conditions(&self) -> Value {
        json!([self.operation, self.query, self.filters, self.contract])
    }
}
