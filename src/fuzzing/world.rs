//! What the targets run against: a small snapshot and a scratch state directory, with no network.

use std::net::Ipv4Addr;
use std::sync::{Arc, LazyLock};

use jiff::Timestamp;
use serde_json::{Value, json};
use tokio::runtime::{Builder, Runtime};

use crate::accounts::{Caller, Meter, Policy};
use crate::approval::Approvals;
use crate::config::{Launcher, Origin};
use crate::error::Failure;
use crate::hub::Hub;
use crate::remote::{Request, Services};
use crate::search::{Query, Results, Searcher, Wait};
use crate::state::StateDir;

pub struct World {
    pub state: StateDir,
    pub approvals: Approvals,
    searcher: Arc<Searcher>,
    services: Services,
    pub runtime: Runtime,
}

pub fn world() -> &'static World {
    static WORLD: LazyLock<World> = LazyLock::new(World::new);
    &WORLD
}

impl World {
    fn new() -> Self {
        let state = StateDir::new(tempfile::tempdir().unwrap().keep());
        let directory = state.open().unwrap();
        directory.replace("export.json", export().to_string().as_bytes()).unwrap();
        let hub = Arc::new(Hub::new(Origin::parse("http://127.0.0.1:9").unwrap()));
        let snapshot = Some(directory.join("export.json"));
        let searcher = Arc::new(Searcher::new(hub, state.clone(), snapshot));
        Self {
            approvals: Approvals::new(state.clone(), Launcher::package()),
            services: Services::new(searcher.clone(), Meter::new(Policy::default(), None)),
            runtime: Builder::new_current_thread().enable_time().build().unwrap(),
            state,
            searcher,
        }
    }

    pub fn search(&self, query: &Query, now: Timestamp) -> Result<Results, Failure> {
        self.runtime.block_on(self.searcher.search(query, now, &Wait::for_a_call(&drop)))
    }

    pub fn run(&self, request: Request, now: Timestamp) -> Result<Value, Failure> {
        let caller = Caller::Anonymous(Ipv4Addr::LOCALHOST.into());
        self.runtime.block_on(self.services.run(request, &caller, now))
    }

    pub fn version(&self) -> u32 {
        let (now, waiting) = (Timestamp::now(), Wait::for_a_call(&drop));
        let read =
            self.searcher.with_catalog(now, &waiting, |catalog, _| Ok(catalog.summary.version));
        self.runtime.block_on(read).unwrap()
    }
}

fn export() -> Value {
    let record = |(kind, title, text): (&str, &str, &str)| {
        json!({
            "id": format!("lantern:{kind}"), "fundingType": kind, "title": title, "status": "open",
            "description": text, "ecosystems": ["Ethereum"], "categories": ["Developer Tools"],
            "operatingOrganizations": [{ "name": "Lantern", "slug": "lantern", "website": "https://lantern.example" }],
            "fundingInfo": { "currency": "USD", "maxAward": title.len() * 1000 },
            "deadlines": [{ "deadlineType": "fixed", "label": "application", "date": "2027-03-01T00:00:00Z" }],
        })
    };
    let records = [
        ("grant", "Lantern Privacy Grants", "Zero-knowledge proofs and developer tooling. No KYC."),
        (
            "hackathon",
            "Café Hack 東京",
            "オンラインのハッカソン for students, with Layer 2 prizes.",
        ),
        ("bounty", "Moth Pool Bug Bounty", "Smart contract security for liquid staking."),
    ];
    json!({ "count": records.len(), "opportunities": records.map(record) })
}
