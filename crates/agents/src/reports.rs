//! What an agent tells us, and how it is answered.

use std::path::Path;

use agentboard_model::{
    Driver, Time, TimelineEntry, Window,
    status::{AgentEvent, Decision, Ending, Heard, Published, Report, Request},
};
use agentboard_os::environment::Environment;
use agentboard_terminal::Screen;

use crate::{Agent, hooks::Payload, timeline};

impl Agent {
    /// None for a payload that tells us nothing. One that we cannot read becomes a doubt, never a guess.
    pub fn report(&self, payload: &str, at: Time, heard: &Heard) -> Option<Report> {
        let doubt = |what: &str| {
            let doubt = format!(
                "{} sent {what}, which this agentboard does not know. Its state may be out of date.",
                self.label()
            );
            Some(Report::of(AgentEvent::Doubt(doubt)))
        };
        if self.driver == Driver::Acp {
            let Ok(report) = serde_json::from_str::<Report>(payload) else { return doubt("a report") };
            return Some(Report { entry: report.entry.map(|entry| TimelineEntry { at, ..entry }), ..report });
        }
        let cli = self.cli()?;
        let Ok(payload) = serde_json::from_str::<Payload>(payload) else { return doubt("a hook in a form") };
        if !cli.events().contains(&payload.hook_event_name.as_str()) {
            return doubt(&format!("the hook `{:.60}`", payload.hook_event_name));
        }
        let (event, from_subagent) = (cli.event(&payload, heard)?, payload.agent_id.is_some());
        let entry =
            timeline::entry(&event, &payload, at).map(|entry| TimelineEntry { from_subagent, ..entry });
        let (conversation, transcript) = (payload.session_id, payload.transcript_path);
        Some(Report { conversation, transcript, from_subagent, event, entry })
    }

    /// What a waiting hook is given.
    pub fn reply(&self, request: &Request, decision: &Decision) -> String {
        match self.cli() {
            Some(cli) => cli.reply(request, decision),
            None => serde_json::to_string(decision).expect("it holds only text"),
        }
    }

    /// The keys that allow or refuse, if the screen shows that very request.
    pub fn keys(&self, request: &Request, allow: bool, screen: &[String]) -> Option<&'static str> {
        self.cli()?.keys(request, allow, screen)
    }

    /// What it says of itself outside its hooks and the lines of its screen.
    pub fn published(&self, heard: &Heard, screen: &Screen, environment: &Environment) -> Option<Published> {
        self.cli()?.published(heard, screen, environment)
    }

    /// Why a turn ended without a hook, if its transcript says.
    pub fn explain(&self, heard: &Heard) -> Option<Ending> {
        self.cli()?.explain(heard)
    }

    /// How full its plan is, if it says so outside its log. `folder` is its launch's.
    pub fn windows(&self, folder: &Path) -> Vec<Window> {
        self.cli().and_then(|cli| cli.windows(folder)).unwrap_or_default()
    }

    /// What it calls the conversation.
    pub fn title(&self, heard: &Heard, screen: &Screen, environment: &Environment) -> Option<String> {
        let in_window =
            || Some(self.manifest().title.as_ref()?.0.captures(&screen.title)?[1].trim().to_owned());
        let title = heard.title.clone().or_else(in_window).or_else(|| self.cli()?.title(heard, environment));
        title.filter(|title| !title.trim().is_empty() && title != self.label())
    }
}
