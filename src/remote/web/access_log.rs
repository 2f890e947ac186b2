//! One line for each request, in words of our own: a path or an argument could hold a query or a token.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Instant;

use serde_json::json;

use crate::remote::call::Context;
use crate::text::log;

/// By nginx's convention, the client left before the answer.
const ABANDONED: u16 = 499;

/// Written on drop, which also happens when the client hangs up.
pub struct Entry {
    pub address: IpAddr,
    pub status: u16,
    pub context: Option<Arc<Context>>,
    started: Instant,
}

impl Entry {
    pub fn begin(address: IpAddr) -> Self {
        Self { address, status: ABANDONED, context: None, started: Instant::now() }
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        let outcome = self.context.as_deref().map(Context::outcome).unwrap_or_default();
        let details = json!({
            "status": self.status,
            "address": self.address,
            "account": outcome.account,
            "operation": outcome.operation,
            "code": outcome.failure.map(|code| code.as_str()),
            "durationMs": self.started.elapsed().as_micros() as f64 / 1000.0,
        });
        log::event("request", details);
    }
}
