//! Making many sessions look like one client. Each request gets an id of the pool's own, and its answer and its
//! progress go back to the one that asked.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::{failure, is_request};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Party {
    Server,
    Session(u64),
    /// All of them.
    Sessions,
}

type Outputs = Vec<(Party, Value)>;

#[derive(Default)]
pub struct Multiplexer {
    count: u64,
    calls: HashMap<u64, Call>,
    /// The server's answer to the one `initialize` that it gets.
    introduction: Option<Value>,
    /// While that is awaited: its id, and what has come meanwhile.
    opening: Option<(u64, Outputs)>,
}

struct Call {
    session: Party,
    id: Value,
    progress: Value,
}

impl Multiplexer {
    pub fn take(&mut self, from: Party, message: Value) -> Outputs {
        match (from, &mut self.opening) {
            (Party::Server, _) => self.take_from_server(message),
            (_, Some((_, held))) => {
                held.push((from, message));
                Vec::new()
            }
            (_, None) => self.take_from_session(from, message).into_iter().collect(),
        }
    }

    /// Its calls are called off.
    pub fn leave(&mut self, session: Party) -> Outputs {
        let opening = self.opening.as_ref().map(|(id, _)| *id);
        let calls = self.calls.extract_if(|id, call| call.session == session && Some(*id) != opening);
        calls.map(|(id, _)| (Party::Server, notice("cancelled", json!({"requestId": id})))).collect()
    }

    fn take_from_session(&mut self, session: Party, mut message: Value) -> Option<(Party, Value)> {
        if message["method"] == "notifications/cancelled" {
            let is_meant = |call: &Call| call.session == session && call.id == message["params"]["requestId"];
            let (id, _) = self.calls.extract_if(|_, call| is_meant(call)).next()?;
            return Some((Party::Server, notice("cancelled", json!({"requestId": id}))));
        } else if !is_request(&message) {
            return None;
        }
        self.count += 1;
        if message["method"] == "initialize" {
            if let Some(result) = &self.introduction {
                return Some((session, json!({"jsonrpc": "2.0", "id": message["id"], "result": result})));
            }
            // Nothing would tell which session the server's own requests were for.
            message.pointer_mut("/params/capabilities").into_iter().for_each(|it| *it = json!({}));
            self.opening = Some((self.count, Vec::new()));
        }
        let renumber = |value: &mut Value| std::mem::replace(value, self.count.into());
        let progress = message.pointer_mut("/params/_meta/progressToken").map(renumber).unwrap_or_default();
        self.calls.insert(self.count, Call { session, id: renumber(&mut message["id"]), progress });
        Some((Party::Server, message))
    }

    fn take_from_server(&mut self, mut message: Value) -> Outputs {
        let to = match message["method"].as_str() {
            None => return self.answer(message),
            Some("ping") => {
                return vec![(Party::Server, json!({"jsonrpc": "2.0", "id": message["id"], "result": {}}))];
            }
            Some(_) if is_request(&message) => {
                return vec![(
                    Party::Server,
                    failure(&message["id"], "A pooled server cannot ask its client."),
                )];
            }
            Some("notifications/progress") => {
                let Some(call) =
                    message["params"]["progressToken"].as_u64().and_then(|id| self.calls.get(&id))
                else {
                    return Vec::new();
                };
                message["params"]["progressToken"] = call.progress.clone();
                call.session
            }
            Some(method) if method.ends_with("list_changed") || method.ends_with("resources/updated") => {
                Party::Sessions
            }
            // A log line may tell of another session's work.
            Some(_) => return Vec::new(),
        };
        vec![(to, message)]
    }

    fn answer(&mut self, mut message: Value) -> Outputs {
        let Some((id, call)) = message["id"].as_u64().and_then(|id| self.calls.remove_entry(&id)) else {
            return Vec::new();
        };
        message["id"] = call.id;
        let (result, mut outputs) = (message.get("result").cloned(), vec![(call.session, message)]);
        if let Some((_, held)) = self.opening.take_if(|(opening, _)| *opening == id) {
            outputs.extend(result.as_ref().map(|_| (Party::Server, notice("initialized", json!({})))));
            self.introduction = result;
            outputs.extend(held.into_iter().flat_map(|(session, message)| self.take(session, message)));
        }
        outputs
    }
}

fn notice(name: &str, params: Value) -> Value {
    json!({"jsonrpc": "2.0", "method": format!("notifications/{name}"), "params": params})
}

#[cfg(test)]
mod tests {
    use super::{Party::*, *};

    #[test]
    fn progress_and_cancelling_reach_only_the_call_that_they_are_for() {
        let mut pool = Multiplexer::default();
        let call = json!({"id": 7, "method": "tools/call", "params": {"_meta": {"progressToken": "p"}}});
        let [first, second] = [0, 1].map(|number| pool.take(Session(number), call.clone()).remove(0).1);
        let progress = |token: &Value| notice("progress", json!({"progressToken": token}));
        let told = pool.take(Server, progress(&second["params"]["_meta"]["progressToken"]));
        assert_eq!(told, [(Session(1), progress(&json!("p")))]);
        let cancelled = |id: &Value| notice("cancelled", json!({"requestId": id}));
        assert_eq!(pool.take(Session(0), cancelled(&json!(7))), [(Server, cancelled(&first["id"]))]);
        assert_eq!(pool.take(Server, notice("message", json!({}))), []);
        assert_eq!(pool.leave(Session(1)), [(Server, cancelled(&second["id"]))]);
    }

    #[test]
    fn the_server_is_initialised_once_however_many_ask_at_the_same_time() {
        let mut pool = Multiplexer::default();
        let hello = json!({"id": 0, "method": "initialize", "params": {"capabilities": {"roots": {}}}});
        let asked = pool.take(Session(0), hello.clone()).remove(0).1;
        assert_eq!((&asked["params"]["capabilities"], pool.take(Session(1), hello)), (&json!({}), vec![]));
        let outputs = pool.take(Server, json!({"id": asked["id"], "result": {}}));
        assert_eq!(Vec::from_iter(outputs.iter().map(|it| it.0)), [Session(0), Server, Session(1)]);
    }
}
