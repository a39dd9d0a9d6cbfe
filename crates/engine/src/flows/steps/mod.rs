//! The steps. Each may be taken again after a restart, and first looks at how far it had got.

mod agent;
mod command;

use std::time::Duration;

use agentboard_model::{
    Attention, Context, Error, FlowRunId, Notice, Occasion, Output, Result, Scope, Time, Token,
    flow::{FlowRun, FlowStep, FlowTrouble, StepKind, StepRun, StepState, edge, prompt},
    text::{inert, listed, one_line},
};
use agentboard_os::files;

use super::Flows;

const MAX_LINE_CHARS: usize = 300;
const SHOWN_LINES: usize = 5000;
/// Of a command's output, for the agents and decisions right after it.
const TOLD_LINES: usize = 200;
const TOLD_BYTES: usize = 16 << 10;
const DECISION_PATIENCE: Duration = Duration::from_mins(2);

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
    async fn decision(&self) -> Result<Ending> {
        let agent = self.flows.adviser(Some(&self.project()?), self.own.agent.as_deref()).await?;
        let question = prompt::decision(
            self.own.question.as_deref().unwrap_or_default(),
            &self.context(self.run).await?,
        );
        let answer = tokio::select! {
            answer = self.flows.ask(&agent, &question, DECISION_PATIENCE) => answer?,
            () = self.stopped() => return Ok(stopped()),
        };
        self.keep(&answer)?;
        Ok(match prompt::verdict(&answer) {
            Some(is_yes) => (if is_yes { StepState::Yes } else { StepState::No }, answer),
            None => (StepState::Failed, format!("The model said neither yes nor no: {answer}")),
        })
    }

    async fn notify(&self) -> Result<Ending> {
        let (flows, name, message) =
            (self.flows, &self.run.row.flow, self.own.message.clone().unwrap_or_default());
        let (occasion, notice) = match self.own.summary {
            Some(true) => {
                let summary = flows.tasks.summary_notice(self.run.definition.project.as_deref()).await?;
                (Occasion::Summary, Notice { subject: format!("{message}\n{}", summary.subject), ..summary })
            }
            _ => {
                let detail = self.run.lines_before(self.id).join("\n");
                (
                    Occasion::Flow,
                    Notice {
                        subject: message,
                        detail,
                        ..Notice::new(format!("From the flow {name}"), self.run.path())
                    },
                )
            }
        };
        self.keep(&[&notice.heading, notice.subject.trim(), &notice.detail].join("\n"))?;
        let channels = if self.own.channels.is_empty() {
            flows.channels.taking(occasion)
        } else {
            self.own.channels.clone()
        };
        if channels.is_empty() {
            let text = if occasion == Occasion::Summary { notice.heading } else { notice.subject };
            flows
                .note_trouble(
                    name,
                    FlowTrouble {
                        attention: Attention::Review,
                        ..FlowTrouble::new(text, Some(&self.run.row.id), true)
                    },
                )
                .await?;
            return Ok((StepState::Passed, "No channel takes it, so it is in the inbox.".into()));
        }
        let line = format!("It was queued for {}.", listed(&channels));
        flows
            .channels
            .send_once(&format!("notify/{}/{}", self.run.row.id, self.id), channels, &notice)
            .await?;
        Ok((StepState::Passed, line))
    }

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
