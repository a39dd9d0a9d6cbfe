//! Joining a task's file and its run.

use agentboard_journal::RunRecord;
use agentboard_model::{
    Action, Attention, Phase, Progress, ProjectFile, Task, TaskFields, Time, text::one_line,
};

/// `runnable`: its project has a repository on this machine.
pub fn task(
    project: &ProjectFile,
    mut fields: TaskFields,
    question: Option<&str>,
    run: Option<RunRecord>,
    runnable: bool,
) -> Task {
    if let Some(run) = run.as_ref().filter(|run| run.unwritten.is_some()) {
        fields.status = project.status_for(run.stage).map_or(fields.status, str::to_owned);
        fields.blocked = run.phase.needs_person();
    }
    let (finished, now) = (project.is_finished(&fields.status), Time::now());
    let is_free = !finished && run.as_ref().is_none_or(|run| !run.is_open());
    fields.claimed_by = fields.claimant(now).filter(|_| is_free).map(str::to_owned);
    fields.handed_in.take_if(|_| !is_free);
    // A run gives its own reason for a flag.
    let question =
        question.filter(|_| fields.blocked && run.as_ref().is_none_or(|run| !run.phase.needs_person()));
    let hint = |command: &str, does: &str| Some(format!("`agentboard task {command} {}` {does}.", fields.id));
    let (reason, hint) = match (&run, question, &fields.claimed_by) {
        (_, Some(question), _) if is_free => {
            (format!("Needs your answer: {}", one_line(question, 300)), hint("answer", "answers it"))
        }
        _ if fields.handed_in.is_some() => {
            ("An agent has handed it in for review.".into(), hint("accept", "marks it done"))
        }
        (.., Some(holder)) => (format!("Claimed by {holder}."), hint("release", "frees it")),
        (Some(run), ..) => (run.reason.clone(), run.hint.clone()),
        _ if finished => ("Finished.".into(), None),
        _ if fields.blocked => ("Needs your answer.".into(), hint("answer", "answers it")),
        _ => ("Not queued.".into(), hint("queue", "starts it").filter(|_| runnable)),
    };
    let flagged = (fields.blocked && !finished).then_some(Attention::Question);
    let handed_in = fields.handed_in.as_ref().map(|_| Attention::Review);
    let attention = run.as_ref().and_then(RunRecord::attention).or(flagged).or(handed_in);
    // An archived task has no run under way, unless someone has edited its file.
    let is_put_away = fields.archived && run.as_ref().is_none_or(|run| run.phase.is_over());
    let offers = |action: &Action| match (action, &run) {
        (Action::Restore, _) => fields.archived,
        _ if is_put_away => false,
        (Action::Release, _) => fields.claimed_by.is_some(),
        (Action::Queue | Action::Start, _) if fields.claimed_by.is_some() => false,
        (Action::Accept, _) if handed_in.is_some() => true,
        (_, Some(run)) => run.offers(*action),
        (Action::Queue | Action::Start, None) => runnable,
        (_, None) => *action == Action::Archive,
    };
    Task {
        actions: Action::ALL.iter().copied().filter(offers).collect(),
        attention: attention.filter(|_| !is_put_away),
        run: run.map(|run| run.view(now)),
        project: project.slug.clone(),
        body: None,
        subtasks: None,
        subtask_progress: Progress::default(),
        batch: None,
        usage: None,
        conflicts: Vec::new(),
        question: question.map(str::to_owned),
        fields,
        finished,
        reason,
        hint,
    }
}

/// A task as its run remembers it, so that the run can still be stopped, landed or discarded.
pub fn orphan(run: RunRecord, cause: &str) -> Task {
    let fields = TaskFields {
        id: run.task.id.clone(),
        title: run.title.clone(),
        status: run.stage.to_string(),
        priority: run.priority,
        assignee: "agent".into(),
        order: run.order,
        blocked_by: run.prerequisites.clone(),
        created: run.task.created,
        updated: run.since,
        version: 1,
        blocked: run.phase.needs_person(),
        ..TaskFields::default()
    };
    let without_file = [
        Action::Stop,
        Action::Check,
        Action::Override,
        Action::Merge,
        Action::Accept,
        Action::Discard,
        Action::Undo,
    ];
    Task {
        fields,
        body: None,
        subtasks: None,
        subtask_progress: Progress::default(),
        batch: None,
        usage: None,
        conflicts: Vec::new(),
        question: None,
        finished: run.phase == Phase::Landed,
        reason: format!("{cause} {}", run.reason),
        hint: run.hint.clone(),
        attention: run.attention(),
        actions: without_file.into_iter().filter(|action| run.offers(*action)).collect(),
        run: Some(run.view(Time::now())),
        project: run.task.project,
    }
}
