//! Joining a task's file and its run.

use agentboard_journal::RunRecord;
use agentboard_model::{Action, Attention, Phase, ProjectFile, Task, TaskFields, Time};

/// `runnable`: its project has a repository on this machine.
pub fn task(project: &ProjectFile, mut fields: TaskFields, run: Option<RunRecord>, runnable: bool) -> Task {
    if let Some(run) = run.as_ref().filter(|run| run.unwritten.is_some()) {
        fields.status = project.status_for(run.stage).map_or(fields.status, str::to_owned);
        fields.blocked = run.phase.needs_person();
    }
    let finished = project.is_finished(&fields.status);
    let (reason, hint) = match &run {
        Some(run) => (run.reason.clone(), run.hint.clone()),
        None if finished => ("Finished.".into(), None),
        None if fields.blocked => ("Needs input.".into(), None),
        None => ("Not queued.".into(), Some(format!("`agentboard task queue {}` starts it.", fields.id))),
    };
    let flagged = (fields.blocked && !finished).then_some(Attention::Question);
    let attention = run.as_ref().and_then(RunRecord::attention).or(flagged);
    // An archived task has no run under way, unless someone has edited its file.
    let is_put_away = fields.archived && run.as_ref().is_none_or(|run| run.phase.is_over());
    let offers = |action: &Action| match (action, &run) {
        (Action::Restore, _) => fields.archived,
        _ if is_put_away => false,
        (_, Some(run)) => run.offers(*action),
        (Action::Queue | Action::Start, None) => runnable,
        (_, None) => *action == Action::Archive,
    };
    Task {
        actions: Action::ALL.iter().copied().filter(offers).collect(),
        attention: attention.filter(|_| !is_put_away),
        run: run.map(|run| run.view(Time::now())),
        project: project.slug.clone(),
        body: None,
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
        finished: run.phase == Phase::Landed,
        reason: format!("{cause} {}", run.reason),
        hint: run.hint.clone(),
        attention: run.attention(),
        actions: without_file.into_iter().filter(|action| run.offers(*action)).collect(),
        run: Some(run.view(Time::now())),
        project: run.task.project,
    }
}
