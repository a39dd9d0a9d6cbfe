//! Making a run: by hand, or for an event that has not been seen before and does not come from the flow itself.

use std::{fs, path::PathBuf, time::Duration};

use agentboard_config::flows::parse;
use agentboard_journal::Batch;
use agentboard_model::{
    BROWSER, Change, Context, Error, ErrorKind, FlowRunId, Issue, Notice, Occasion, Result, Time, Token,
    conductor::ANY_CONDUCTOR,
    flow::{
        DAILY_LIMIT, FlowDefinition, FlowFile, FlowInput, FlowRun, FlowRunRow, FlowState, FlowTrouble,
        HookReceipt, NewFlowRun, templates::FIX_ISSUE,
    },
    text::{inert, one_line, within_limit},
};
use agentboard_os::{files, random_hex};

use super::{Flows, Mark, files::runnable, mark_key, template};
use crate::{Channels, todos::require_read};

const MAX_WAITING: usize = 200;
const RUNS_KEPT: usize = 50;
/// Of what set it off, in its record and in a variable. A file has all of it.
const MAX_INPUT_BYTES: usize = 64 << 10;
const DAY: Duration = Duration::from_hours(24);

/// Something that may set a flow off.
pub(super) struct Occurrence {
    /// The same if it comes again.
    pub id: Option<String>,
    pub cause: String,
    pub input: FlowInput,
    /// What it was made from, if that is more than its text.
    pub payload: Option<Vec<u8>>,
}

impl Flows {
    pub async fn run(
        &self,
        caller: &Token,
        name: &str,
        NewFlowRun { text, issue, read }: NewFlowRun,
    ) -> Result<FlowRun> {
        within_limit("The text", &text)?;
        let file = self.files.get(name)?;
        let flow = runnable(&file)?;
        if caller.flows.contains(&file.name) {
            return Err(Error::refused(format!("The flow {name} has led to this, so it is not run again."))
                .hint("Flows cannot start each other in a circle."));
        }
        let input = match issue {
            Some(number) => {
                let project = self.projects.choose(flow.project.as_deref(), None)?.slug;
                let issue = self.todos.issue(&project, number).await?;
                require_read(&issue, read).map(|()| about_issue(project, issue))?
            }
            None if flow.needs_issue() => {
                return Err(Error::usage(format!("The flow {name} resolves an issue."))
                    .hint("Give its number, with --issue."));
            }
            None => FlowInput { text, ..FlowInput::default() },
        };
        let by = if caller.name.starts_with(BROWSER) { "hand".into() } else { caller.holder() };
        let cause =
            format!("Run by {by}{}", issue.map_or(String::new(), |number| format!(", for #{number}")));
        let cause = caller.flows.last().map_or(cause, |flow| format!("Run by the flow {flow}"));
        let _turn = self.turns.take(name).await;
        if self.waiting(name).await?.len() >= MAX_WAITING {
            return Err(Error::new(
                ErrorKind::TooOften,
                format!("{MAX_WAITING} runs of {name} are waiting."),
            )
            .hint("Let them run, or stop them."));
        }
        let input = FlowInput { chain: caller.flows.clone(), ..input };
        self.enqueue(name, flow, Occurrence { id: None, cause, input, payload: None }, Batch::default()).await
    }

    /// With the project's own flow for that, which is made from the template if there is none.
    pub async fn fix_issue(&self, caller: &Token, project: &str, new: NewFlowRun) -> Result<FlowRun> {
        let slug = self.projects.find(project)?.slug;
        let fixes = |file: &FlowFile| {
            let project = |flow: &FlowDefinition| self.projects.choose(flow.project.as_deref(), None).ok();
            file.definition
                .as_ref()
                .is_some_and(|flow| flow.needs_issue() && project(flow).is_some_and(|it| it.slug == slug))
        };
        let name = self
            .files
            .all()
            .into_iter()
            .find(fixes)
            .map_or(format!("{FIX_ISSUE}-{slug:.40}"), |file| file.name);
        let turn = self.turns.take(&name).await;
        if self.files.get(&name).is_err() {
            let (text, template) = (template(FIX_ISSUE), parse(template(FIX_ISSUE)).unwrap_or_default());
            // Nobody has asked for a label to start it.
            let flow = FlowDefinition {
                project: Some(slug),
                triggers: Default::default(),
                parallel: Some(5),
                ..template
            };
            self.write(&name, &agentboard_config::flows::written(text, &flow).unwrap_or_default()).await?;
        }
        drop(turn);
        self.run(caller, &name, new).await
    }

    /// The flow as it is now decides, whatever the caller has read.
    pub(super) async fn fire(
        &self,
        name: &str,
        trigger: &str,
        mut occurrence: Occurrence,
    ) -> Result<HookReceipt> {
        let ignored = |reason: &str| Ok(HookReceipt { run: None, reason: reason.into() });
        let (_turn, key) = (
            self.turns.take(name).await,
            occurrence.id.as_ref().map(|id| format!("trigger/{name}/{trigger}/{id}")),
        );
        let file = self.files.get(name)?;
        let (flow, mut mark, input) = (runnable(&file)?, self.arm(&file).await?, &mut occurrence.input);
        let Some(own) = flow.triggers.get(trigger).filter(|_| flow.is_enabled()) else {
            return ignored("The flow is switched off.");
        };
        let wakes_conductor = own.conductor_for(&input.sender).is_some();
        if !own.admits(&input.subject, &input.text) {
            return ignored("It does not hold what the trigger looks for.");
        } else if input.chain.iter().any(|it| it == name || (wakes_conductor && it == ANY_CONDUCTOR)) {
            return ignored("The flow itself has led to this.");
        } else if flow.steps.is_empty() && !wakes_conductor {
            return ignored("No route has this sender.");
        } else if let Some(key) = &key
            && self.events.journal.has_delivery(key).await?
        {
            return ignored("It has been delivered before.");
        }
        let (now, limit) = (Time::now(), flow.limit.unwrap_or(DAILY_LIMIT));
        mark.starts.retain(|start| now.since(*start) < DAY);
        if !mark.held && mark.starts.len() >= limit as usize {
            self.hold(name, &mut mark, format!("It has been set off {limit} times in 24 hours")).await?;
        } else if !mark.held && self.waiting(name).await?.len() >= MAX_WAITING {
            self.hold(name, &mut mark, format!("{MAX_WAITING} of its runs are waiting")).await?;
        }
        if mark.held {
            return Err(Error::new(ErrorKind::TooOften, format!("The flow {name} is held."))
                .hint(format!("`agentboard flow on {name}` lets it go on.")));
        }
        mark.starts.push(now);
        input.trigger = Some(trigger.into());
        let mut batch = Batch::default();
        key.iter().fold(batch.mark(&mark_key(name), &mark), |batch, key| batch.delivery(key));
        let run = self.enqueue(name, flow, occurrence, batch).await?;
        Ok(HookReceipt { run: Some(run.row.id), reason: "It has set off a run.".into() })
    }

    async fn hold(&self, name: &str, mark: &mut Mark, cause: String) -> Result<()> {
        let text = format!("{cause}, so it is held. Nothing sets it off until you switch it on again.");
        let notice = Notice {
            subject: text.clone(),
            ..Notice::new(format!("The flow {name} is held"), format!("/flows/{name}"))
        };
        (mark.held, mark.trouble) = (true, Some(FlowTrouble::new(text, None, true)));
        let mut batch = Batch::default();
        batch.mark(&mark_key(name), mark).announce(Change::Flows);
        self.channels
            .taking(Occasion::Failed)
            .into_iter()
            .fold(&mut batch, |batch, it| batch.dispatch(&Channels::dispatch(it, notice.clone())));
        self.events.commit_batch(batch).await
    }

    pub(super) async fn waiting(&self, name: &str) -> Result<Vec<FlowRunRow>> {
        let mut runs = self.events.journal.open_flow_runs().await?;
        runs.retain(|it| it.flow == name && it.state == FlowState::Waiting);
        Ok(runs)
    }

    /// `batch` is committed with it. Call it in the flow's turn.
    pub(super) async fn enqueue(
        &self,
        name: &str,
        flow: &FlowDefinition,
        occurrence: Occurrence,
        mut batch: Batch,
    ) -> Result<FlowRun> {
        let Occurrence { cause, input, payload, .. } = occurrence;
        let mut run = new_run(name, flow, &cause);
        let folder = self.folder(&run.row.id);
        let whole = payload.as_deref().unwrap_or(input.text.as_bytes());
        files::create_private_dir(&folder)
            .and_then(|()| files::write_private(&folder.join("input.txt"), whole))
            .context("keep what set the flow off")?;
        let [sender, subject] = [&input.sender, &input.subject].map(|it| one_line(&inert(it), 300));
        let mut text = inert(&input.text[..input.text.floor_char_boundary(MAX_INPUT_BYTES)]);
        text.truncate(text.floor_char_boundary(MAX_INPUT_BYTES));
        run.input = FlowInput { sender, subject, text, ..input };
        self.prune(name, &mut batch).await?;
        batch.flow_run(&run);
        self.events.commit_batch(batch).await.map(|()| run)
    }

    async fn prune(&self, name: &str, batch: &mut Batch) -> Result<()> {
        let troubled = self.mark(name).await?.trouble.and_then(|it| it.run);
        let ended = self.events.journal.flow_runs(name).await?.into_iter().filter(|run| !run.state.is_open());
        for old in ended.skip(RUNS_KEPT - 1).filter(|run| Some(&run.id) != troubled.as_ref()) {
            let _ = fs::remove_dir_all(self.folder(&old.id));
            batch.forget_flow_run(&old.id);
        }
        Ok(())
    }

    /// For its input and its steps' output.
    pub(super) fn folder(&self, id: &FlowRunId) -> PathBuf {
        self.machine.home.runs().join(format!("flow-{id}"))
    }
}

pub(super) fn new_run(name: &str, flow: &FlowDefinition, cause: &str) -> FlowRun {
    let (id, cause, reason) =
        (random_hex(6).into(), one_line(&inert(cause), 200), "Waiting to start.".into());
    let row =
        FlowRunRow { id, flow: name.into(), cause, reason, created: Time::now(), ..FlowRunRow::default() };
    FlowRun {
        row,
        definition: flow.clone(),
        steps: flow.steps.keys().map(|id| (id.clone(), Default::default())).collect(),
        ..FlowRun::default()
    }
}

pub(super) fn about_issue(project: String, Issue { number, title, body, author, .. }: Issue) -> FlowInput {
    FlowInput {
        sender: author,
        subject: title,
        text: body,
        project: Some(project),
        issue: Some(number),
        ..FlowInput::default()
    }
}
