//! Stand-ins for the chat services, written from their published APIs. Each refuses a wrong token, a message that is
//! too long, and one that comes too soon.

mod listening;
mod posting;

use std::{collections::HashMap, sync::Arc, time::Instant};

use axum::{
    Router,
    routing::{any, get, post},
};
use parking_lot::{Condvar, Mutex};
use serde_json::Value;
use tokio::sync::watch;

use crate::{PATIENCE, World};

/// Of every bot and every webhook.
pub const CHAT_TOKEN: &str = "made-up-chat-token";
/// The id of the chat that the bots are in.
pub const CHAT: &str = "100";

pub struct Chats {
    url: String,
    shared: Arc<Shared>,
    _server: tokio::runtime::Runtime,
}

#[derive(Default)]
struct Shared {
    services: Mutex<HashMap<String, Service>>,
    posted: Condvar,
    /// Something has been said, or the connections are to end.
    news: watch::Sender<()>,
}

#[derive(Default)]
struct Service {
    posts: Vec<Value>,
    not_before: Option<Instant>,
    /// The statuses with which it answers the next posts.
    failures: Vec<u16>,
    /// The rules that the client has broken.
    faults: Vec<String>,
    /// Each message, with its author.
    said: Vec<(String, String)>,
    /// How many of those the client has acknowledged.
    taken: usize,
    /// Rises to end the connections.
    era: u32,
    /// How each connection has begun.
    openings: Vec<&'static str>,
}

impl Chats {
    /// The world gets the secrets `CHAT_TOKEN` and, for each webhook, its service's name in capitals.
    pub fn start(world: &mut World) -> Self {
        let shared = Arc::<Shared>::default();
        let router = Router::new()
            .route("/hooks/{service}/{token}", post(posting::webhook))
            .route("/telegram/{bot}/sendMessage", post(posting::telegram))
            .route("/telegram/{bot}/getUpdates", post(listening::telegram))
            .route("/slack/chat.postMessage", post(posting::slack))
            .route("/slack/apps.connections.open", post(listening::address))
            .route("/slack/socket", any(listening::slack))
            .route("/discord/channels/{chat}/messages", post(posting::discord))
            .route("/discord/gateway/bot", get(listening::address))
            .route("/discord/socket/", any(listening::discord))
            .with_state(shared.clone());
        let server =
            tokio::runtime::Builder::new_multi_thread().worker_threads(1).enable_all().build().unwrap();
        let listener = server.block_on(tokio::net::TcpListener::bind("127.0.0.1:0")).unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        server.spawn(async { axum::serve(listener, router).await });
        let hooks = ["slack", "discord", "teams", "google_chat"]
            .map(|it| (it.to_uppercase(), format!("{url}/hooks/{it}/{CHAT_TOKEN}")));
        for (name, value) in hooks.into_iter().chain([("CHAT_TOKEN".into(), CHAT_TOKEN.into())]) {
            world.set_env(&name, value);
            world.configure(&format!("[secrets.{name}]\nenv = '{name}'"));
        }
        Self { url, shared, _server: server }
    }

    /// The address of its bots' API.
    pub fn api(&self, service: &str) -> String {
        format!("{}/{service}", self.url)
    }

    /// The first post that has this text.
    #[track_caller]
    pub fn await_post(&self, service: &str, text: &str) -> Value {
        let find = |all: &HashMap<String, Service>| {
            all.get(service)?.posts.iter().find(|it| it.to_string().contains(text)).cloned()
        };
        let mut all = self.shared.services.lock();
        self.shared.posted.wait_while_for(&mut all, |all| find(all).is_none(), PATIENCE);
        let own = all.get(service).map(|it| (&it.posts, &it.faults));
        find(&all).unwrap_or_else(|| panic!("{service} never got `{text}`, only {own:#?}"))
    }

    pub fn posts(&self, service: &str) -> Vec<Value> {
        self.shared.with(service, |it| it.posts.clone())
    }

    pub fn faults(&self) -> Vec<String> {
        self.shared.services.lock().values().flat_map(|it| it.faults.clone()).collect()
    }

    pub fn openings(&self, service: &str) -> Vec<&'static str> {
        self.shared.with(service, |it| it.openings.clone())
    }

    /// A 429 asks for two seconds.
    pub fn fail(&self, service: &str, statuses: &[u16]) {
        self.shared.with(service, |it| it.failures = statuses.into());
    }

    /// In the bots' chat, which others read too.
    pub fn say(&self, service: &str, user: &str, text: &str) {
        self.shared.with(service, |it| it.said.push((user.into(), text.into())));
        self.shared.news.send_replace(());
    }

    /// Ends its connections, and forgets that the last message was acknowledged.
    pub fn hang_up(&self, service: &str) {
        self.shared.with(service, |it| (it.era, it.taken) = (it.era + 1, it.said.len().saturating_sub(1)));
        self.shared.news.send_replace(());
    }
}

impl Shared {
    fn with<T>(&self, service: &str, act: impl FnOnce(&mut Service) -> T) -> T {
        act(self.services.lock().entry(service.into()).or_default())
    }
}

type State = axum::extract::State<Arc<Shared>>;

fn is_authorized(headers: &axum::http::HeaderMap, scheme: &str) -> bool {
    headers.get("authorization").is_some_and(|it| *it == format!("{scheme} {CHAT_TOKEN}"))
}
