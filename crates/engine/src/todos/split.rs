//! Having a light model split a text into tasks.

use std::time::Duration;

use agentboard_model::{
    Error, Result,
    routing::{self, MAX_SPLIT_BYTES, NewSplit, Proposal, Split},
    todo,
};

use super::Todos;

const SPLIT_PATIENCE: Duration = Duration::from_secs(120);

impl Todos {
    /// Proposes tasks, and writes none.
    pub async fn split(&self, NewSplit { text, project, dir }: NewSplit) -> Result<Split> {
        if text.trim().is_empty() || text.len() > MAX_SPLIT_BYTES {
            return Err(Error::usage(format!("A text to split has 1 to {MAX_SPLIT_BYTES} bytes."))
                .hint("Give it in parts."));
        }
        let slug = self.projects.choose(project.as_deref(), dir.as_deref())?.slug;
        self.budgets.require_room(Some(&slug)).await?;
        let notice = match &self.accounts.askable(&slug).await {
            Some(agent) => match self
                .machine
                .ask(agent, &routing::split_question(&text), SPLIT_PATIENCE)
                .await
                .as_deref()
                .and_then(routing::proposals)
            {
                Some(tasks) => return Ok(Split { tasks, notice: None }),
                None => format!("{} gave no usable answer", agent.account_label()),
            },
            None => "This project has no account of Claude Code, Codex or Gemini CLI that could be asked now"
                .into(),
        };
        let tasks =
            todo::as_typed(&text).map(|title| Proposal { title, description: String::new() }).collect();
        Ok(Split { tasks, notice: Some(format!("{notice}, so each line is a task.")) })
    }
}
