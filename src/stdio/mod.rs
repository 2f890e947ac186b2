//! The local MCP server, on standard input and output.

mod framing;
mod gate;
mod tools;
mod transport;

use std::io;
use std::sync::Arc;

use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ListToolsResult, PaginatedRequestParams, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};

use crate::hub::Hub;
use crate::mcp;
use crate::state::StateDir;
use gate::Gate;
use tools::{FetchTool, SearchTool};

/// Serves until input ends and every running call has been answered.
pub async fn serve(hub: Hub, state: StateDir) -> io::Result<()> {
    let hub = Arc::new(hub);
    let gate = Gate::new(state).with(SearchTool { hub: hub.clone() }).with(FetchTool { hub });
    let (transport, output) = transport::open()?;
    // An error here only means that the client left before its first request.
    if let Ok(service) = (Server { gate }).serve(transport).await {
        service.waiting().await?;
    }
    output.flushed().await;
    Ok(())
}

struct Server {
    gate: Gate,
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        mcp::server_config()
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
        Ok(self.gate.call(&request.name, arguments, context.ct.clone()).await.into())
    }
}
