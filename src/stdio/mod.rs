//! The local MCP server, on standard input and output.

pub mod framing;
mod gate;
mod progress;
mod tools;
mod transport;

use std::io;
use std::pin::pin;
use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ListToolsResult, PaginatedRequestParams,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use tokio_util::sync::CancellationToken;

use crate::search::Searcher;
use crate::state::StateDir;
use crate::submission::Submitter;
use crate::{mcp, process};
use gate::Gate;
use progress::Progress;
use tools::{FetchTool, SearchTool, SubmitTool};

/// Serves until input ends or a signal comes, and every running call has been answered. Returns
/// the number of that signal.
pub async fn serve(
    searcher: Arc<Searcher>,
    state: StateDir,
    submitter: Option<Submitter>,
) -> io::Result<Option<u8>> {
    let mut gate = Gate::new(state)
        .with(SearchTool { searcher: searcher.clone() })
        .with(FetchTool { searcher });
    let stop = CancellationToken::new();
    let mut signalled = None;
    // Without the write tool there is nothing to finish, and a signal may kill at once.
    if let Some(submitter) = submitter {
        gate = gate.with(SubmitTool { submitter });
        signalled = Some(process::cancel_on_signal(stop.clone())?);
    }
    let (transport, output) = transport::open(stop.clone())?;
    // An error here only means that the client left before its first request.
    if let Ok(service) = (Server { gate, stop: stop.clone() }).serve(transport).await {
        service.waiting().await?;
    }
    output.flushed().await;
    match signalled {
        Some(signal) if stop.is_cancelled() => Ok(Some(signal.await?)),
        _ => Ok(None),
    }
}

struct Server {
    gate: Gate,
    stop: CancellationToken,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let capabilities = ServerCapabilities::builder().enable_tools().enable_tool_list_changed();
        ServerConfig::new(capabilities.build()).with_server_info(mcp::identity())
    }

    async fn list_tools(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.gate.definitions()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let arguments = request.arguments.unwrap_or_default();
        let mut call = pin!(self.gate.call(
            &request.name,
            arguments,
            Progress::of(&context),
            context.ct.clone()
        ));
        // Stopping cancels the call, which a commit that has begun ignores.
        if let Some(result) = self.stop.run_until_cancelled(&mut call).await {
            return Ok(result.into());
        }
        context.ct.cancel();
        Ok(call.await.into())
    }
}
