//! The agent's requests for permission, answered by the daemon or in the terminal. The first answer wins.

use std::{
    net::Shutdown,
    thread,
    time::{Duration, Instant},
};

use agentboard_model::{
    EntryKind, Reply, Time, ToolKind, prompt,
    status::{AgentEvent, Decision, Request},
};
use agentboard_os::socket::Stream;
use agentboard_terminal::hook;
use serde_json::{Map, Value, json};

use super::{
    conversation::{Conversation, entry},
    view::Look,
    wire::Input,
};
use crate::{cli::items, timeline};

/// Each takes a thread. Any beyond these are cancelled.
const MAX_OPEN: usize = 100;
const WAIT: Duration = Duration::from_secs(365 * 24 * 3600);

pub struct Ask {
    number: u64,
    /// The agent's id for the request.
    id: Value,
    request: Request,
    options: Value,
    /// The answers that have been chosen in the terminal so far.
    replies: Vec<Reply>,
    /// Closing it tells the holder that the request is over.
    hook: Option<Stream>,
    pub shown: Instant,
}

impl Ask {
    /// Agents order and name their options as they like, so they are chosen by kind.
    fn option(&self, kind: &str) -> Option<&Value> {
        items(&self.options).find(|option| option["kind"] == kind)
    }

    fn choices(&self) -> Vec<(String, Option<&Value>)> {
        let lasting = items(&self.options)
            .filter(|it| it["kind"].as_str().is_some_and(|kind| kind.ends_with("_always")));
        let lasting =
            lasting.map(|option| (option["name"].as_str().unwrap_or("Always").to_owned(), Some(option)));
        match self.request.questions.get(self.replies.len()) {
            Some(question) => question.options.iter().map(|choice| (choice.label.clone(), None)).collect(),
            None => [("Yes", "allow_once"), ("No", "reject_once")]
                .into_iter()
                .map(|(name, kind)| (name.to_owned(), self.option(kind)))
                .chain(lasting)
                .collect(),
        }
    }
}

impl Drop for Ask {
    fn drop(&mut self) {
        self.hook.iter().for_each(|hook| drop(hook.shutdown(Shutdown::Both)));
    }
}

fn cancelled(id: &Value) -> Value {
    json!({"id": id, "result": {"outcome": {"outcome": "cancelled"}}})
}

impl Conversation {
    pub fn ask(&mut self, id: &Value, params: &Value) {
        if self.asks.len() == MAX_OPEN {
            return self.wire.send(cancelled(id));
        }
        let call_id = params["toolCall"]["toolCallId"].as_str().unwrap_or_default();
        let call = self.calls.entry(call_id.into()).or_default();
        call.take(&params["toolCall"]);
        call.asked_about = true;
        let mut request = call.request();
        request.vague |= items(&params["options"]).all(|option| option["kind"] != "allow_once");
        self.follow_call(&json!({"toolCallId": call_id}));

        self.asked += 1;
        let entry = Some(timeline::asked(&request, Time::now()));
        let hook = hook::call(self.payload(AgentEvent::Asks(request.clone()), entry), Some(WAIT)).ok();
        let (number, inputs, waiting) =
            (self.asked, self.sender.clone(), hook.as_ref().map(Stream::try_clone));
        thread::spawn(move || {
            let decision = serde_json::from_str(&hook::answer(waiting?.ok()?).ok()?).ok()?;
            inputs.send(Input::Decided(number, decision)).ok()
        });
        let (id, options) = (id.clone(), params["options"].clone());
        self.asks.push_back(Ask {
            number,
            id,
            request,
            options,
            replies: Vec::new(),
            hook,
            shown: Instant::now(),
        });
        if self.asks.len() == 1 {
            self.show_request();
        }
    }

    pub fn decide(&mut self, number: u64, decision: Decision) {
        let Some(index) = self.asks.iter().position(|ask| ask.number == number) else { return };
        let option = |kind| self.asks[index].option(kind).cloned();
        match decision {
            Decision::Allow if option("allow_once").is_none() => {
                self.settle(index, None, &[]);
                let label = &self.spec.label;
                self.doubt(format!("{label} offered no way to allow its request just once, so it was cancelled. Answer such requests in its terminal."));
            }
            Decision::Allow => self.settle(index, option("allow_once"), &[]),
            Decision::Reply(replies) => self.settle(index, option("allow_once"), &replies),
            Decision::Refuse(told) => {
                self.settle(index, option("reject_once"), &[]);
                self.turn.iter_mut().for_each(|turn| turn.refusals.push(told.clone()));
            }
        }
    }

    /// A person has pressed this number.
    pub fn choose(&mut self, number: usize) {
        let Some(ask) = self.asks.front_mut() else { return };
        let choices = ask.choices();
        let Some((name, option)) = choices.get(number.wrapping_sub(1)) else { return };
        let (name, mut option) = (name.clone(), option.cloned());
        if let Some(question) = ask.request.questions.get(ask.replies.len()) {
            ask.replies.push(Reply { question: question.text.clone(), answer: name.clone() });
            if ask.replies.len() < ask.request.questions.len() {
                return self.show_request();
            }
            option = ask.option("allow_once").cloned();
        }
        let replies = std::mem::take(&mut ask.replies);
        self.settle(0, option, &replies);
        self.report(
            AgentEvent::Progress,
            entry(EntryKind::Approval, &format!("Answered in the terminal: {name}")),
        );
    }

    pub fn withdraw_requests(&mut self) {
        for ask in self.asks.drain(..) {
            self.wire.send(cancelled(&ask.id));
        }
    }

    /// Without an option of the wanted kind the request is cancelled, as no other means the same.
    fn settle(&mut self, index: usize, option: Option<Value>, replies: &[Reply]) {
        let Some(ask) = self.asks.remove(index) else { return };
        let outcome = match &option {
            Some(option) => json!({"outcome": "selected", "optionId": option["optionId"]}),
            None => json!({"outcome": "cancelled"}),
        };
        let mut result = json!({"outcome": outcome});
        let mut shown = option.as_ref().and_then(|it| it["name"].as_str()).unwrap_or("Cancelled").to_owned();
        if !replies.is_empty() {
            let answers: Map<_, _> =
                (0..).zip(replies).map(|(at, it)| (at.to_string(), it.answer.as_str().into())).collect();
            (result["answers"], shown) = (answers.into(), prompt::replies(replies));
        }
        self.wire.send(json!({"id": ask.id, "result": result}));
        self.view.say(Look::Output, &format!("→ {shown}"));
        if index == 0 {
            self.show_request();
        }
    }

    fn show_request(&mut self) {
        let Some(ask) = self.asks.front_mut() else { return };
        ask.shown = Instant::now();
        let asked = match ask.request.questions.get(ask.replies.len()) {
            Some(question) => question.text.clone(),
            // The change has just been shown.
            None if ask.request.tool.kind == ToolKind::Edit => {
                format!("Allow this?\n{}", ask.request.tool.summary)
            }
            None => match &ask.request.folder {
                Some(folder) => format!("Allow this, in {folder}?\n{}", ask.request.text),
                None => format!("Allow this?\n{}", ask.request.text),
            },
        };
        let choices = ask.choices();
        let choices = (1..=9).zip(&choices).map(|(number, (name, _))| format!("\n{number}. {name}"));
        self.view.say(Look::Request, &format!("{asked}\n{}", choices.collect::<String>()));
    }
}
