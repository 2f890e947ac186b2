//! The two tools, and the one path of every call: decode, authorize, admit, run, charge.

use std::sync::Arc;

use hyper::http::request::Parts;
use jiff::Timestamp;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ListToolsResult,
    PaginatedRequestParams, ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler};
use serde_json::Value;

use super::call::Context;
use super::operations::{self, Request, Services};
use crate::accounts::Meter;
use crate::error::{Code, Failure};
use crate::mcp::identity;
use crate::mcp::output::Answer;
use crate::search::Searcher;
use crate::text::fence;
use crate::text::redaction::redactor;

#[derive(Clone)]
pub struct Server(Arc<Services>);

impl Server {
    pub fn new(searcher: Arc<Searcher>, meter: Meter) -> Self {
        Self(Arc::new(Services::new(searcher, meter)))
    }

    async fn call(
        &self,
        request: Result<Request, Failure>,
        context: &Context,
    ) -> Result<Value, Failure> {
        let (meter, now) = (&self.0.meter, Timestamp::now());
        let operation = request.as_ref().ok().map(Request::operation);
        context.note(|outcome| outcome.operation = operation);
        let authorized = operation.map_or(Ok(()), |operation| context.authorize(operation));
        meter.admit(&context.caller, operation.filter(|_| authorized.is_ok()), now).await?;
        let request = authorized.and(request)?;
        let operation = request.operation();
        let result = self.0.run(request, &context.caller, now).await?;
        meter.charge(&context.caller, operation, Timestamp::now()).await?;
        Ok(result)
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(identity())
    }

    async fn list_tools(
        &self,
        _page: Option<PaginatedRequestParams>,
        _context: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(operations::tools()))
    }

    async fn call_tool(
        &self,
        call: CallToolRequestParams,
        rpc: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let context =
            rpc.extensions.get::<Parts>().and_then(|parts| parts.extensions.get::<Arc<Context>>());
        let context =
            context.ok_or_else(|| ErrorData::internal_error("The request has no caller.", None))?;
        let Some(request) = Request::decode(&call.name, call.arguments.unwrap_or_default()) else {
            return match self.0.meter.admit(&context.caller, None, Timestamp::now()).await {
                Ok(()) => Err(ErrorData::invalid_params(
                    "There is no such tool. Call search or fetch.",
                    None,
                )),
                Err(refusal) => Ok(CallToolResult::from(refusal).into()),
            };
        };
        let outcome = rpc.ct.run_until_cancelled(self.call(request, context)).await;
        let result: CallToolResult = match outcome.unwrap_or_else(|| Err(Failure::cancelled())) {
            Ok(mut structured) => {
                redactor().json(&mut structured);
                // ChatGPT reads the text, and wants it to be the same object.
                let answer = Answer { text: fence::escaped_json(&structured), structured };
                context.note(|outcome| outcome.is_finished = true);
                answer.with_server_info()
            }
            Err(failure) => {
                let failure = (failure.recoded(Code::InvalidInput, Code::InvalidArguments))
                    .recoded(Code::PolicyDenied, Code::ExecFailed);
                context.note(|outcome| outcome.failure = Some(failure.code));
                failure.into()
            }
        };
        Ok(result.into())
    }
}
