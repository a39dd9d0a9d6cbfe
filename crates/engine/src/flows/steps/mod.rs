//! The steps. Each may be taken again after a restart, and first looks at how far it had got.

mod agent;
mod command;
mod decision;
mod notify;

use agentboard_model::{
    Context, Error, FlowRunId, Output, Result, Scope, Time, Token,
    flow::{FlowRun, FlowStep, StepKind, StepRun, StepState, edge, prompt},
    text::{inert, listed, one_line},
};
use agentboard_os::files;

use super::Flows;

const MAX_LINE_CHARS: usize = 300;
const SHOWN_LINES: usize = 5000;
/// Of a command's output, for the agents and decisions right after it.
const TOLD_LINES: usize = 200;
const TOLD_BYTES: usize = 16 << 10;

/// One step of one run.
struct Step<'a> {
    flows: &'a Flows,
    run: &'a FlowRun,
    id: &'a str,
    own: &'a FlowStep,
}

/// How it has ended, and one line on that.
type Ending = (StepState, String);

impl Flows {
    /// Fails only if its outcome could not be recorded.
    pub(super) async fn take_step(self, run: FlowRun, id: String) -> Result<()> {
        let step = Step { flows: &self, run: &run, id: &id, own: &run.definition.steps[&id] };
        let ending = match step.own.kind {
            StepKind::Agent => step.agent().await,
            StepKind::Command => step.command().await,
            StepKind::Decision => step.decision().await,
            StepKind::Notify => step.notify().await,
            StepKind::PullRequest => step.pull_request().await,
            StepKind::Concept => Ok((StepState::Passed, "It is only a concept, so nothing ran.".into())),
        };
        let (state, line) = ending.unwrap_or_else(|error| (StepState::Failed, error.to_string()));
        step.amend(|it| (it.state, it.line, it.ended) = (state, shortened(&line), Some(Time::now()))).await
    }

    /// What a command has printed so far, or what an agent or a model has said.
    pub async fn output(&self, run: &FlowRunId, id: &str) -> Result<Output> {
        let run = self.get_run(run).await?;
        let own = run.definition.steps.get(id).ok_or_else(|| {
            Error::not_found(format!("That run has no step `{id:.60}`."))
                .hint(format!("It has {}.", listed(&Vec::from_iter(run.steps.keys()))))
        })?;
        Ok(Output { text: Step { flows: self, run: &run, id, own }.output(SHOWN_LINES).await? })
    }
}

impl Step<'_> {
    async fn context(&self, run: &FlowRun) -> Result<String> {
        let mut outputs = Vec::new();
        for (id, own) in run
            .definition
            .steps
            .iter()
            .filter(|(id, _)| self.own.after.iter().any(|entry| edge(entry).0 == *id))
        {
            if own.kind == StepKind::Command {
                let output = Step { id, own, ..*self }.output(TOLD_LINES).await?;
                outputs.push((
                    id.clone(),
                    output[output.ceil_char_boundary(output.len().saturating_sub(TOLD_BYTES))..].into(),
                ));
            }
        }
        Ok(prompt::context(run, self.id, &outputs))
    }

    async fn output(&self, lines: usize) -> Result<String> {
        match self.own.kind {
            StepKind::Command => self.holder().read(lines, 0).await,
            _ => files::read_if_present(&self.place()).map(Option::unwrap_or_default),
        }
        .context("read the step's output")
    }

    fn keep(&self, output: &str) -> Result<()> {
        files::write_private(&self.place(), output.trim()).context("keep the step's output")
    }

    /// A command's holder, or another step's output.
    fn place(&self) -> std::path::PathBuf {
        self.flows.folder(&self.run.row.id).join(self.id)
    }

    fn project(&self) -> Result<String> {
        Ok(self.flows.projects.choose(self.run.project_of(self.id), None)?.slug)
    }

    /// A flow is its owner's own doing.
    fn caller(&self) -> Token {
        Token {
            flows: self.run.chain(),
            ..Token::acting_for(format!("the flow {}", self.run.row.flow), Scope::ALL)
        }
    }

    async fn stopped(&self) {
        self.flows.stopped(&self.run.row.id).await;
    }

    async fn amend(&self, change: impl FnOnce(&mut StepRun)) -> Result<()> {
        self.flows
            .amend(&self.run.row.id, |run| change(run.steps.entry(self.id.into()).or_default()))
            .await
            .map(drop)
    }
}

fn stopped() -> Ending {
    (StepState::Stopped, "It was stopped.".into())
}

fn shortened(line: &str) -> String {
    one_line(&inert(line), MAX_LINE_CHARS)
}
