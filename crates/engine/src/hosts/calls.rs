//! Passing on what is asked of a host's sessions and approvals.

use agentboard_hosts::{Api, Method, Socket};
use agentboard_model::{
    Approval, Error, ErrorKind, Message, NewSession, Result, SHELL, Session, Token,
    host::{on_host, require_plain},
};
use serde::{Serialize, de::DeserializeOwned};
use serde_json::{Value, json};

use super::{Hosts, mirror::at};

impl Hosts {
    /// Calls `/api/KIND/ID` and then `rest`, on the host that the id names. Without a caller, as its owner.
    pub async fn pass_on<T: DeserializeOwned>(
        &self,
        caller: Option<&Token>,
        method: Method,
        [kind, id, rest]: [&str; 3],
        body: &impl Serialize,
    ) -> Result<T> {
        let (api, own, host) = self.way_to(caller, id)?;
        let renamed = |text: String| text.replace(own, id);
        let answer = self.call(&api, host, method, &format!("{kind}/{own}{rest}"), body).await;
        answer.map_err(|Error { kind, message, hint }| Error {
            kind,
            message: renamed(message),
            hint: hint.map(renamed),
        })
    }

    /// The WebSocket of a session's terminal.
    pub async fn terminal(&self, caller: &Token, id: &str, query: &str) -> Result<Socket> {
        let (api, own, _) = self.way_to(Some(caller), id)?;
        api.socket(&format!("sessions/{own}/terminal?{query}")).await
    }

    pub(crate) async fn start_session(&self, host: &str, new: NewSession) -> Result<Session> {
        let is_due_sandbox =
            new.agent.as_deref() != Some(SHELL) && self.machine.wants_sandbox(None, new.group.as_deref());
        let new =
            NewSession { host: None, here: Some("~".into()), sandbox: new.sandbox || is_due_sandbox, ..new };
        self.call(&self.api(host)?, host, Method::POST, "sessions", &new).await
    }

    fn way_to<'a>(&self, caller: Option<&Token>, id: &'a str) -> Result<(Api, &'a str, &'a str)> {
        if caller.is_some_and(Token::is_agent) {
            return Err(Error::new(
                ErrorKind::Forbidden,
                "An agent cannot reach a session on another machine.",
            )
            .hint("Ask the person you work for."));
        }
        let (own, host) = on_host(id).unwrap_or_default();
        require_plain("anything on a host", own)
            .map_err(|_| Error::not_found(format!("There is no {id:.80}.")))?;
        Ok((caller.into_iter().fold(self.api(host)?, Api::on_behalf_of), own, host))
    }

    /// What it has changed shows here by the time that it returns.
    async fn call<T: DeserializeOwned>(
        &self,
        api: &Api,
        host: &str,
        method: Method,
        path: &str,
        body: &impl Serialize,
    ) -> Result<T> {
        let answer: Value = api.call(method.clone(), path, body).await?;
        if !method.is_safe() {
            let _ = self.catch_up(host).await;
        }
        api.read(self.as_seen_here(host, answer).to_string().as_bytes())
    }

    /// Only these three hold ids that a client goes on to use.
    fn as_seen_here(&self, host: &str, answer: Value) -> Value {
        let links = self.links.lock();
        let Some(link) = links.get(host) else { return answer };
        if let Ok(session) = serde_json::from_value::<Session>(answer.clone()) {
            json!(link.session(host, session))
        } else if let Ok(approval) = serde_json::from_value::<Approval>(answer.clone()) {
            json!(link.approval(host, approval))
        } else if let Ok(message) = serde_json::from_value::<Message>(answer.clone()) {
            json!(Message { session: at(&message.session, host), ..message })
        } else {
            answer
        }
    }
}
