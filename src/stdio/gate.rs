//! The one path of every tool call: decode and validate, budget, run, audit.
//!
//! Redaction comes after it, in the transport, where it also covers rmcp's own frames.

use std::panic::AssertUnwindSafe;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use jiff::Timestamp;
use rmcp::model::{CallToolResult, Tool as Definition, ToolAnnotations};
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio_util::sync::CancellationToken;

use super::progress::Progress;
use crate::error::{Code, Failure};
use crate::mcp::arguments::Decoder;
use crate::mcp::output::Answer;
use crate::mcp::schema::{self, Object};
use crate::state::budget::{self, Kind};
use crate::state::{StateDir, audit};
use crate::submission::may_have_landed;

pub trait Tool: Send + Sync + 'static {
    const NAME: &'static str;
    const TITLE: &'static str;
    const DESCRIPTION: &'static str;
    const WRITES: bool = false;
    type Input: DeserializeOwned + JsonSchema + Send;
    type Output: Serialize + JsonSchema;

    fn published_input() -> Object {
        schema::input::<Self::Input>()
    }

    /// Refuses what the schema cannot, before a read spends any budget.
    fn check(&self, _input: &Self::Input, _now: Timestamp) -> Result<(), Failure> {
        Ok(())
    }

    fn run(
        &self,
        input: Self::Input,
        call: &mut Call,
    ) -> impl Future<Output = Result<Answer<Self::Output>, Failure>> + Send;
}

/// One call in progress.
pub struct Call {
    pub now: Timestamp,
    /// What the audit log will call it.
    pub kind: Kind,
    pub progress: Progress,
    cancelled: CancellationToken,
}

impl Call {
    pub fn is_cancelled(&self) -> bool {
        self.cancelled.is_cancelled()
    }

    /// Cancelling drops `work`, and with it any request and its connection.
    pub async fn unless_cancelled<T>(
        &self,
        work: impl Future<Output = Result<T, Failure>>,
    ) -> Result<T, Failure> {
        unless_cancelled(&self.cancelled, work).await
    }
}

async fn unless_cancelled<T>(
    token: &CancellationToken,
    work: impl Future<Output = Result<T, Failure>>,
) -> Result<T, Failure> {
    token.run_until_cancelled(work).await.unwrap_or_else(|| Err(Failure::cancelled()))
}

pub struct Gate {
    state: StateDir,
    tools: Vec<Box<dyn Gated>>,
}

impl Gate {
    pub fn new(state: StateDir) -> Self {
        Self { state, tools: Vec::new() }
    }

    pub fn with<T: Tool>(mut self, tool: T) -> Self {
        self.tools
            .push(Box::new(Registered { tool, decoder: Decoder::new(schema::input::<T::Input>) }));
        self
    }

    pub fn definitions(&self) -> Vec<Definition> {
        self.tools.iter().map(|tool| tool.definition()).collect()
    }

    pub async fn call(
        &self,
        name: &str,
        arguments: Object,
        progress: Progress,
        cancelled: CancellationToken,
    ) -> CallToolResult {
        let mut call = Call { now: Timestamp::now(), kind: Kind::Read, progress, cancelled };
        let entry = audit::Entry::begin(name, &arguments, call.now);
        let outcome = match self.tools.iter().find(|tool| tool.name() == name) {
            Some(tool) => AssertUnwindSafe(tool.pass(arguments, &self.state, &mut call))
                .catch_unwind()
                .await
                .unwrap_or_else(|_| Err(crashed(call.kind))),
            None => Err(self.not_found()),
        };
        let outcome =
            outcome.map_err(|failure| failure.recoded(Code::NotFound, Code::InvalidInput));
        entry.finish(&self.state, call.kind, outcome.as_ref().err().map(|failure| failure.code));
        outcome.unwrap_or_else(Into::into)
    }

    fn not_found(&self) -> Failure {
        let names: Vec<&str> = self.tools.iter().map(|tool| tool.name()).collect();
        Code::ToolNotFound
            .because(format!("There is no such tool. Call one of: {}. Submitting needs RFPHUB_API_KEY in the server's environment.", names.join(", ")))
    }
}

fn crashed(kind: Kind) -> Failure {
    let failure = match kind {
        Kind::Commit => may_have_landed("this server hit a fault"),
        _ => Code::ExecFailed.because("The call hit a fault in this server.").unsent(),
    };
    failure.adding("Report it with the server's stderr.")
}

/// A [`Tool`] without its types, so that several fit in one list.
trait Gated: Send + Sync {
    fn name(&self) -> &'static str;
    fn definition(&self) -> Definition;
    fn pass<'a>(
        &'a self,
        arguments: Object,
        state: &'a StateDir,
        call: &'a mut Call,
    ) -> BoxFuture<'a, Result<CallToolResult, Failure>>;
}

struct Registered<T> {
    tool: T,
    decoder: Decoder,
}

impl<T: Tool> Registered<T> {
    /// Bad arguments cost nothing.
    async fn read(
        &self,
        arguments: Object,
        state: &StateDir,
        call: &mut Call,
    ) -> Result<CallToolResult, Failure> {
        let input = self.decoder.decode(arguments)?;
        self.tool.check(&input, call.now)?;
        let cancelled = call.cancelled.clone();
        let work = async {
            budget::spend(state, Kind::Read, call.now).await?;
            Ok(self.tool.run(input, call).await?.into())
        };
        unless_cancelled(&cancelled, work).await
    }

    /// Every call costs an attempt, but a spent budget never hides what is wrong with the arguments.
    async fn write(
        &self,
        arguments: Object,
        state: &StateDir,
        call: &mut Call,
    ) -> Result<CallToolResult, Failure> {
        call.kind = Kind::Attempt;
        let attempt = budget::spend(state, Kind::Attempt, call.now).await;
        let input = self.decoder.decode(arguments).map_err(Failure::unsent)?;
        call.kind = Kind::Preview;
        attempt.map_err(Failure::unsent)?;
        match self.tool.run(input, call).await {
            Ok(answer) => Ok(answer.into()),
            Err(failure) if call.kind == Kind::Commit => Err(failure),
            Err(failure) => Err(failure.unsent()),
        }
    }
}

impl<T: Tool> Gated for Registered<T> {
    fn name(&self) -> &'static str {
        T::NAME
    }

    fn definition(&self) -> Definition {
        let hints = ToolAnnotations::new().read_only(!T::WRITES).open_world(true);
        Definition::new(T::NAME, T::DESCRIPTION, T::published_input())
            .with_title(T::TITLE)
            .with_raw_output_schema(schema::output::<T::Output>().into())
            .with_annotations(if T::WRITES {
                hints.destructive(false).idempotent(false)
            } else {
                hints
            })
    }

    fn pass<'a>(
        &'a self,
        arguments: Object,
        state: &'a StateDir,
        call: &'a mut Call,
    ) -> BoxFuture<'a, Result<CallToolResult, Failure>> {
        if T::WRITES {
            self.write(arguments, state, call).boxed()
        } else {
            self.read(arguments, state, call).boxed()
        }
    }
}

#[cfg(test)]
mod tests {
    use serde::Deserialize;
    use serde_json::json;

    use super::*;

    struct Fragile;

    #[derive(Deserialize, Serialize, JsonSchema)]
    struct Switch {
        panic: bool,
    }

    impl Tool for Fragile {
        const NAME: &'static str = "fragile";
        const TITLE: &'static str = "Fragile";
        const DESCRIPTION: &'static str = "Panics on request.";
        type Input = Switch;
        type Output = Switch;

        async fn run(&self, input: Switch, _: &mut Call) -> Result<Answer<Switch>, Failure> {
            assert!(!input.panic, "asked to panic");
            Ok(Answer { text: "calm".into(), structured: input })
        }
    }

    #[tokio::test]
    async fn a_panic_fails_its_own_call_is_audited_and_spares_the_next() {
        let scratch = tempfile::tempdir().unwrap();
        let state = StateDir::new(scratch.path().into());
        let gate = Gate::new(state).with(Fragile);
        let text_after = async |panic: bool| {
            let arguments = Object::from_iter([("panic".into(), json!(panic))]);
            let result = gate
                .call("fragile", arguments, Progress::default(), CancellationToken::new())
                .await;
            json!(result)["content"][0]["text"].as_str().unwrap().to_owned()
        };

        assert!(text_after(true).await.starts_with("[exec_failed]"));
        assert_eq!(text_after(false).await, "calm");
        let log = std::fs::read_to_string(scratch.path().join("audit.log")).unwrap();
        assert!(log.lines().next().unwrap().contains(r#""status":"exec_failed""#));
    }
}
