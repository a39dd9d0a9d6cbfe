//! Asking a model for a flow. What it writes is only ever a draft.

use std::time::Duration;

use agentboard_agents::Agent;
use agentboard_model::{
    Error, Result,
    flow::{CheckedFlow, FlowDraft, FlowWish, prompt},
};

use super::Flows;

const PATIENCE: Duration = Duration::from_mins(3);
const MAX_WISH_BYTES: usize = 20_000;

impl Flows {
    /// It is asked a second time if its first has problems.
    pub async fn design(&self, FlowWish { description, draft, project }: FlowWish) -> Result<CheckedFlow> {
        if description.trim().is_empty() || description.len() > MAX_WISH_BYTES {
            return Err(Error::usage(format!("A description has 1 to {MAX_WISH_BYTES} bytes."))
                .hint("Say what the flow is to do."));
        }
        let current = self.files.check(draft)?;
        let project = current.definition.and_then(|flow| flow.project).or(project);
        let slug = project.map(|name| self.projects.find(&name)).transpose()?.map(|it| it.slug);
        let mut agent = self.adviser(slug.as_deref(), None).await?;
        agent.settings.light = None;
        let (known, mut text, mut problems) = (self.known(slug.as_deref())?, current.text, Vec::new());
        loop {
            let answer =
                self.ask(&agent, &prompt::design(&description, &text, &problems, &known), PATIENCE).await?;
            let designed =
                self.files.check(FlowDraft { text: prompt::designed(&answer), definition: None })?;
            match (designed.problems.is_empty() || !problems.is_empty(), &designed.definition) {
                (true, Some(_)) => return Ok(designed),
                (true, None) => {
                    return Err(Error::failed(format!("{} wrote no flow.", agent.account_label()))
                        .hint("Describe it in other words."));
                }
                (false, _) => (text, problems) = (designed.text, designed.problems),
            }
        }
    }

    /// The named agent or account, or else one of the project's.
    pub(super) async fn adviser(&self, project: Option<&str>, name: Option<&str>) -> Result<Agent> {
        self.budgets.require_room(project).await?;
        let agent = match name {
            Some(name) => {
                Some(self.accounts.for_project(project, Agent::find(name, &self.machine.settings())?)?)
                    .filter(Agent::can_be_asked_once)
            }
            None => self.accounts.askable(project.unwrap_or_default()).await,
        };
        agent.ok_or_else(|| {
            Error::refused("No account of Claude Code, Codex or Gemini CLI can be asked now.")
                .hint("`agentboard account list` shows how they stand.")
        })
    }

    pub(super) async fn ask(&self, agent: &Agent, question: &str, limit: Duration) -> Result<String> {
        let answer = self.machine.ask(agent, question, limit).await;
        answer.ok_or_else(|| {
            Error::failed(format!("{} gave no answer.", agent.account_label()))
                .hint("Check that it is signed in.")
        })
    }

    /// Only names leave the machine.
    fn known(&self, project: Option<&str>) -> Result<String> {
        let settings = self.machine.settings();
        let projects = match project {
            Some(slug) => vec![slug.to_owned()],
            None => self.projects.named_or_all(None)?.items.into_iter().map(|it| it.slug).collect(),
        };
        let checked =
            Vec::from_iter(projects.iter().filter(|slug| self.projects.settings(slug).check.is_some()));
        let channels =
            Vec::from_iter(settings.channels.iter().map(|(name, it)| format!("{name} ({})", it.kind)));
        Ok(format!(
            "Projects: {projects:?}. Those with a check command: {checked:?}. Channels: {channels:?}. Secrets: {:?}.",
            Vec::from_iter(settings.secrets.keys())
        ))
    }
}
