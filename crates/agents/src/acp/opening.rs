//! Opening a conversation: a new one, or the one that the session had.

use std::{
    ffi::OsStr,
    io,
    process::Stdio,
    time::{Duration, Instant},
};

use agentboard_model::status::AgentEvent;
use agentboard_os::{command, environment::Environment};
use serde_json::{Value, json};

use super::{
    AUTH_REQUIRED,
    conversation::{Conversation, End},
    greeting,
};
use crate::cli::items;

const PATIENCE: Duration = Duration::from_secs(120);

impl Conversation {
    pub fn open(&mut self) -> Result<(), End> {
        self.deadline =
            Some((Instant::now() + PATIENCE, "did not open a conversation over ACP in two minutes"));
        let agent = self.require("initialize", greeting(), "start")?;
        if agent["protocolVersion"] != 1 {
            let (label, version) = (&self.spec.label, &agent["protocolVersion"]);
            return Err(End::Fault(format!(
                "{label} speaks version {version} of ACP, and this agentboard only version 1."
            )));
        }
        let mut prompt = self.spec.prompt.take();
        let resumed = match self.spec.resume.take() {
            Some(id) => self.load(id, &agent["agentCapabilities"])?.map_err(Some),
            None => Err(None),
        };
        let (id, session) = match resumed {
            Ok(resumed) => resumed,
            Err(cause) => {
                if let Some(cause) = cause {
                    self.doubt(format!(
                        "Its earlier conversation could not be resumed, so this is a new one: {cause}"
                    ));
                    prompt = self.spec.afresh.take().or(prompt);
                }
                let params = json!({"cwd": self.spec.dir, "mcpServers": self.spec.servers});
                let session = self.require("session/new", params, "open a conversation")?;
                let id = session["sessionId"].as_str().map(str::to_owned);
                (
                    id.ok_or_else(|| {
                        End::Fault(format!("{} gave its conversation no id.", self.spec.label))
                    })?,
                    session,
                )
            }
        };
        for (option, value) in std::mem::take(&mut self.spec.options) {
            let (method, params) = match items(&session["configOptions"]).any(|known| known["id"] == *option)
            {
                true => (
                    "session/set_config_option".into(),
                    json!({"sessionId": id, "configId": option, "value": value}),
                ),
                false => {
                    (format!("session/set_{option}"), json!({"sessionId": id, format!("{option}Id"): value}))
                }
            };
            self.require(&method, params, &format!("set its {option} to {value}"))?;
        }
        (self.id, self.deadline) = (Some(id), None);
        prompt.into_iter().for_each(|prompt| self.prompts.push_front(prompt));
        if agent["agentCapabilities"]["loadSession"] != true {
            self.report(AgentEvent::CannotResume, None);
        }
        self.report(AgentEvent::Ready, None);
        Ok(())
    }

    /// The inner error says why it cannot be resumed.
    fn load(&mut self, id: String, capabilities: &Value) -> Result<Result<(String, Value), String>, End> {
        if capabilities["loadSession"] != true {
            return Ok(Err("the agent cannot load one.".into()));
        }
        self.replayed = Some(0);
        let reply = self.call(
            if self.spec.forks { "session/fork" } else { "session/load" },
            json!({"sessionId": id, "cwd": self.spec.dir, "mcpServers": self.spec.servers}),
        );
        self.end_speech();
        self.calls.clear();
        let (replayed, mut reply) = (self.replayed.take(), reply?);
        Ok(match &reply["error"] {
            // Qwen Code loads any id, and then has nothing to replay.
            Value::Null if replayed == Some(0) => Err("the agent has none of it.".into()),
            Value::Null if self.spec.forks => {
                let copy = reply["result"]["sessionId"].as_str().unwrap_or_default().to_owned();
                self.relocate(&copy).map_err(|cause| {
                    End::Fault(format!(
                        "{} could not bring the fork to this folder: {cause}.",
                        self.spec.label
                    ))
                })?;
                Ok((copy, reply["result"].take()))
            }
            Value::Null => Ok((id, reply["result"].take())),
            error if error["code"] == AUTH_REQUIRED => return Err(End::Fault(self.cause(error))),
            error => Err(self.cause(error)),
        })
    }

    fn relocate(&self, id: &str) -> io::Result<()> {
        let Some((export, import)) = &self.spec.protocol.relocate else { return Ok(()) };
        let run = |args: &[String], last: &OsStr, output: Stdio| {
            let mut command = command::detached(&self.spec.command[0], &Environment::current());
            command.args(self.spec.command.iter().take(self.spec.own_words).skip(1));
            command.args(args).arg(last).current_dir(&self.spec.dir).stdout(output);
            command::run_within(&mut command, Duration::from_secs(120))?
                .then_some(())
                .ok_or_else(|| io::Error::other(format!("`{}` failed", args.join(" "))))
        };
        let file = tempfile::NamedTempFile::new()?;
        run(export, id.as_ref(), file.reopen()?.into())?;
        run(import, file.path().as_ref(), Stdio::null())
    }

    /// Returns the call's result. `action` completes "It could not …".
    fn require(&mut self, method: &str, params: Value, action: &str) -> Result<Value, End> {
        let mut reply = self.call(method, params)?;
        match &reply["error"] {
            Value::Null => Ok(reply["result"].take()),
            error if error["code"] == AUTH_REQUIRED => Err(End::Fault(self.cause(error))),
            error => {
                Err(End::Fault(format!("{} could not {action}: {}", self.spec.label, self.cause(error))))
            }
        }
    }
}
