//! A light model answers yes or no.

use std::time::Duration;

use agentboard_model::{
    Result,
    flow::{StepState, prompt},
};

use super::{Ending, Step, stopped};

const PATIENCE: Duration = Duration::from_mins(2);

impl Step<'_> {
    pub(super) async fn decision(&self) -> Result<Ending> {
        let agent = self.flows.adviser(Some(&self.project()?), self.own.agent.as_deref()).await?;
        let question = prompt::decision(
            self.own.question.as_deref().unwrap_or_default(),
            &self.context(self.run).await?,
        );
        let answer = tokio::select! {
            answer = self.flows.ask(&agent, &question, PATIENCE) => answer?,
            () = self.stopped() => return Ok(stopped()),
        };
        self.keep(&answer)?;
        Ok(match prompt::verdict(&answer) {
            Some(is_yes) => (if is_yes { StepState::Yes } else { StepState::No }, answer),
            None => (StepState::Failed, format!("The model said neither yes nor no: {answer}")),
        })
    }
}
