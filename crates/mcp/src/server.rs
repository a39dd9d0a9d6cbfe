//! The protocol, and the connection to the daemon.

use std::{
    cell::RefCell,
    collections::HashSet,
    fs,
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use agentboard_client::{Client, variable};
use agentboard_model::{Context, Error, Result, VERSION, conductor::CONDUCTOR_VARIABLE};
use agentboard_os::{
    lock::Lock,
    signals::{Signal, Signals},
};
use parking_lot::Mutex;
use rmcp::{
    ErrorData, RoleServer, ServerHandler, ServiceExt,
    model::{
        CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
        ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool, ToolAnnotations,
    },
    service::RequestContext,
};
use serde_json::Value;

use crate::{
    INSTRUCTIONS,
    tool::{Answer, Effect, Entry},
};

const MAX_WARNINGS: usize = 5;

thread_local! {
    /// Those of the call that this thread is making.
    static WARNINGS: RefCell<Vec<String>> = RefCell::default();
}

#[derive(Clone, Default)]
struct Server {
    tools: Arc<Vec<Entry>>,
    /// Tells this agent's claims from those of another of its kind.
    mark: String,
    board: Arc<Mutex<Option<Arc<Client>>>>,
    presence: Arc<OnceLock<Option<(Lock, PathBuf)>>>,
    /// The warnings that the agent has had.
    told: Arc<Mutex<HashSet<String>>>,
}

/// Returns when the agent has gone. With `only_in_session` it has no tools unless that is one of our sessions'.
pub fn serve(only_in_session: bool) -> Result<()> {
    serve_tools(match variable(CONDUCTOR_VARIABLE) {
        _ if only_in_session && !is_in_session() => Vec::new(),
        Some(_) => crate::conducting::tools(),
        None => crate::tools(),
    })
}

pub(crate) fn serve_tools(tools: Vec<Entry>) -> Result<()> {
    let server = Server { tools: tools.into(), mark: agentboard_os::random_hex(3), ..Server::default() };
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().context("start the server")?;
    let served = runtime.block_on(server.clone().run());
    // It may be stuck reading its input.
    runtime.shutdown_background();
    // A session's claims last as long as the session.
    let released =
        server.board.lock().take().filter(|_| !is_in_session()).map(|board| board.release_claims());
    if let (Some(Ok(())), Some(Some((_, path)))) = (released, server.presence.get()) {
        let _ = fs::remove_file(path);
    }
    served
}

fn is_in_session() -> bool {
    variable("AGENTBOARD_SESSION").and(variable("AGENTBOARD_TOKEN")).is_some()
}

impl Server {
    async fn run(self) -> Result<()> {
        let mut ending = Signals::listen(&[Signal::Terminate, Signal::Interrupt, Signal::Hangup])
            .context("listen for signals")?;
        let serving = async {
            let service = self.serve(rmcp::transport::stdio()).await.map_err(|cause| {
                Error::usage(format!("No MCP client has connected: {cause}."))
                    .hint("This command is for an agent's CLI to run. `agentboard agent connect NAME` sets that up.")
            })?;
            let _ = service.waiting().await;
            Ok(())
        };
        tokio::select! {
            served = serving => served,
            _ = ending.next() => Ok(()),
        }
    }

    /// The daemon may have been restarted at another address since the last call.
    fn board(&self, agent: &str) -> Result<Arc<Client>> {
        let mut kept = self.board.lock();
        if let Some(board) = kept.as_ref().filter(|board| board.daemon().is_ok()) {
            return Ok(board.clone());
        }
        let board = Client::connect(|warning| WARNINGS.with_borrow_mut(|all| all.push(warning)))?;
        let board = board.for_agent(&format!("{agent:.40} {}", self.mark));
        if !is_in_session() {
            self.presence.get_or_init(|| board.show_presence());
        }
        Ok(kept.insert(Arc::new(board)).clone())
    }

    fn call(&self, tool: &Entry, arguments: Value, agent: &str) -> CallToolResult {
        let answer = self.board(agent).and_then(|board| (tool.call)(arguments, &board));
        let warnings =
            WARNINGS.take().into_iter().filter(|it| self.told.lock().insert(it.clone())).take(MAX_WARNINGS);
        match answer {
            Ok(Answer(texts)) => {
                CallToolResult::success(texts.into_iter().chain(warnings).map(ContentBlock::text).collect())
            }
            Err(error) => CallToolResult::error(vec![ContentBlock::text(error.to_string())]),
        }
    }
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        let mut info = ServerConfig::new(ServerCapabilities::builder().enable_tools().build());
        info.instructions = (!self.tools.is_empty()).then(|| INSTRUCTIONS.into());
        info.with_server_info(Implementation::new("agentboard", VERSION))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let described = |tool: &Entry| {
            let hints = ToolAnnotations::new().read_only(tool.effect == Effect::Reads);
            Tool::new(tool.name, tool.description.clone(), tool.schema.clone())
                .annotate(hints.destructive(tool.effect == Effect::Deletes))
        };
        Ok(ListToolsResult::with_all_items(self.tools.iter().map(described).collect()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let index = self.tools.iter().position(|tool| tool.name == request.name);
        let index = index.ok_or_else(|| {
            ErrorData::invalid_params(format!("There is no tool `{}`.", request.name), None)
        })?;
        let (server, agent) =
            (self.clone(), context.client_info().map_or("agent".into(), |client| client.name));
        let call =
            move || server.call(&server.tools[index], request.arguments.unwrap_or_default().into(), &agent);
        let result = tokio::task::spawn_blocking(call).await;
        result.map(Into::into).map_err(|cause| ErrorData::internal_error(cause.to_string(), None))
    }
}
