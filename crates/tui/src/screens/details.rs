//! What there is to know about the row that the cursor is on.

use agentboard_model::{
    Approval, ApprovalId, Attention, CheckResult, Group, Question, ReviewVerdict, Run, Session, Task, Time,
    ToolKind, on_account,
    text::{counted, last_lines, listed},
};
use ratatui::{layout::Rect, text::Line};

use crate::{
    app::{App, Target},
    canvas::Canvas,
    commands::Command,
    text,
    theme::{self, Mark},
};

/// No pane is this large, so a longer request is cut before it is laid out.
const REQUEST_CHARS: usize = 20_000;

/// Returns the request that it has shown whole.
pub fn draw(app: &App, canvas: &mut Canvas, area: Rect, target: &Target) -> Option<ApprovalId> {
    let session = app.session();
    let mut facts = match target {
        Target::Session(session) => of_session(session, Mark::shown(&app.store, session), area.width),
        Target::Task(task) => of_task(task),
        Target::Group(group) => of_group(group, &app.key_for(Command::Edit)),
        Target::Flow(flow) => {
            let (name, trouble) =
                (&flow.name, flow.trouble.iter().map(|it| text::line(&it.text, theme::PLAIN)));
            let hint = text::line(format!("`agentboard flow log {name}` shows its steps."), theme::dim());
            [text::line(format!("The flow {name}"), theme::BOLD)]
                .into_iter()
                .chain(trouble)
                .chain([hint])
                .collect()
        }
        Target::Account(account) => {
            let said = account
                .parked
                .iter()
                .flat_map(|it| [text::line(&it.reason, theme::PLAIN), text::line(&it.words, theme::dim())]);
            [text::line(&account.label, theme::BOLD)].into_iter().chain(said).collect()
        }
    };
    let approval = session.as_ref().and_then(|session| app.store.approval_of(session));
    if let Some(approval) = approval {
        let start =
            Approval { text: approval.text.chars().take(REQUEST_CHARS).collect(), ..approval.clone() };
        facts.extend(request(&start));
    }
    facts.extend(session.iter().flat_map(|session| &session.questions).flat_map(question));
    let facts = text::wrap_all(&facts, area.width);
    let is_whole =
        facts.len() <= usize::from(area.height) && approval.is_some_and(|it| it.text.len() < REQUEST_CHARS);
    let rest = canvas.lines(area, facts);
    if let Some(session) = session.filter(|_| rest.height > 1) {
        let rest = canvas.rule(rest);
        app.preview.draw(canvas, rest, &session.id);
    }
    approval.filter(|_| is_whole).map(|approval| approval.id.clone())
}

pub fn request(approval: &Approval) -> Vec<Line<'static>> {
    let wish = match approval.kind {
        ToolKind::Command => "to run".into(),
        ToolKind::Read => "to read".into(),
        ToolKind::Edit => "to change".into(),
        ToolKind::Plan => "to go ahead with".into(),
        ToolKind::Trust => "you to trust".into(),
        ToolKind::Question | ToolKind::Other => format!("to use {}", approval.tool),
    };
    let (warning, style) =
        if approval.dangerous { ("Dangerous. ", theme::bad()) } else { ("", theme::needs_you()) };
    [vec![text::line(format!("{warning}It asks {wish}:"), style.bold())], text::lines(&approval.text, style)]
        .concat()
}

pub fn question(question: &Question) -> Vec<Line<'static>> {
    let options = (1..).zip(&question.options).map(|(number, it)| {
        let description =
            if it.description.is_empty() { String::new() } else { format!(": {}", it.description) };
        text::line(format!("{number}. {}{description}", it.label), theme::PLAIN)
    });
    text::lines(&question.text, theme::needs_you()).into_iter().chain(options).collect()
}

fn enclosure(host: Option<&str>, is_sandboxed: bool) -> Option<String> {
    let parts =
        is_sandboxed.then(|| "in a sandbox".into()).into_iter().chain(host.map(|host| format!("on {host}")));
    parts.reduce(|first, second| format!("{first} {second}"))
}

fn of_session(session: &Session, mark: Mark, width: u16) -> Vec<Line<'static>> {
    let place = match (&session.pane, &session.worktree, &session.task) {
        (Some(pane), ..) => format!("tmux {}", pane.name),
        (_, Some(worktree), _) => worktree.branch.clone(),
        (.., Some(task)) => task.to_string(),
        _ => text::path(&session.dir),
    };
    let place = [Some(place), enclosure(session.host.as_deref(), session.sandboxed)]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" · ");
    let about =
        text::span(format!("{} · {place}", on_account(&session.agent, &session.account)), theme::dim());
    let since = text::span(format!("since {}", session.since.local_clock(Time::now())), theme::dim());
    let warnings =
        session.warning.iter().chain(&session.unconfirmed).map(|it| text::line(it, theme::needs_you()));
    let outbox = session
        .outbox
        .first()
        .map(|it| format!("{} to deliver. {}", counted(session.outbox.len(), "message"), it.reason));
    let reason = text::line(&session.reason, theme::PLAIN);
    let fits = reason.width() + since.width() < usize::from(width);
    [
        text::spread(vec![mark.span(), text::span(&session.title, theme::BOLD)], about, width),
        if fits { text::spread(reason, since, width) } else { reason },
    ]
    .into_iter()
    .chain(warnings)
    .chain(outbox.map(|it| text::line(it, theme::dim())))
    .chain(session.pane.iter().map(|pane| text::labelled("Attach", &pane.attach)))
    .chain(
        Some(&session.notes)
            .filter(|notes| !notes.is_empty())
            .map(|notes| text::fit(text::labelled("Notes", notes), width)),
    )
    .collect()
}

fn of_group(group: &Group, edit_key: &str) -> Vec<Line<'static>> {
    let list = |names: &[String]| (!names.is_empty()).then(|| listed(names));
    let settings = [
        ("Folder", group.dir.as_deref().map(text::path)),
        ("Account", group.account.clone()),
        ("Environment files", list(&group.env_files.iter().map(|it| text::path(it)).collect::<Vec<_>>())),
        ("Tasks at once", group.parallel.map(|most| most.to_string())),
        ("MCP servers", list(&group.mcp)),
        ("Skills", list(&group.skills)),
    ];
    let settings = settings.into_iter().filter_map(|(label, value)| Some(text::labelled(label, value?)));
    let hint = text::line(
        format!("{edit_key} changes its settings, which hold for all that is beneath it."),
        theme::dim(),
    );
    [text::line(&group.name, theme::BOLD)].into_iter().chain(settings).chain([hint]).collect()
}

pub fn of_task(task: &Task) -> Vec<Line<'static>> {
    let title = text::span(format!("{} {}", task.fields.id, task.fields.title), theme::BOLD);
    let mut lines =
        vec![vec![Mark::of_task(task).span(), title].into(), text::line(&task.reason, theme::PLAIN)];
    let unsaid = |words: &&String| !task.reason.contains(words.trim());
    lines.extend(task.question.iter().filter(unsaid).flat_map(|it| text::lines(it, theme::needs_you())));
    lines.extend(task.forecast().map(|it| text::line(it, theme::needs_you())));
    // Nothing may push a request out of sight.
    if let Some(run) = task.run.as_ref().filter(|_| task.attention != Some(Attention::Approval)) {
        lines.extend(evidence(run));
        lines.extend(run.summary.iter().filter(unsaid).flat_map(|it| text::lines(it, theme::PLAIN)));
        lines.extend(run.plan.iter().filter(|_| run.planning).flat_map(|it| text::lines(it, theme::PLAIN)));
    }
    lines
}

fn evidence(run: &Run) -> Vec<Line<'static>> {
    let mut lines: Vec<Line> = run.warning.iter().map(|it| text::line(it, theme::needs_you())).collect();
    let size =
        run.changed_files.map(|files| format!("{}, +{} −{}", counted(files, "file"), run.added, run.removed));
    let branch = run.branch.as_ref().map(|branch| format!("{branch} → {}", run.target));
    let about: Vec<String> = [
        Some(on_account(&run.agent, &run.account)),
        enclosure(run.host.as_deref(), run.sandboxed),
        branch,
        size,
    ]
    .into_iter()
    .flatten()
    .collect();
    lines.push(text::line(about.join(" · "), theme::dim()));
    for (name, check) in [("Check", &run.check), ("Check on top of the target", &run.merge_check)] {
        let Some(check) =
            check.as_ref().filter(|it| name != "Check" || Some(&it.commit) == run.commit.as_ref())
        else {
            continue;
        };
        let has_failed = matches!(check.result, CheckResult::Failed | CheckResult::TimedOut);
        let style = if check.result == CheckResult::Passed {
            theme::good()
        } else if has_failed {
            theme::bad()
        } else {
            theme::dim()
        };
        lines.push(text::line(format!("{name} {}: {}", check.result, check.command), style));
        lines.extend(check.overridden.iter().map(|why| text::labelled("Let through", why)));
        if has_failed && run.output.is_none() {
            lines.extend(text::lines(&last_lines(&check.output, 20), theme::dim()));
        }
    }
    lines.extend(run.output.iter().flat_map(|it| text::lines(&last_lines(it, 20), theme::dim())));
    if let Some(review) = &run.cross_review {
        let verdict = match review.verdict {
            ReviewVerdict::Pending => "under way",
            ReviewVerdict::Approved => "approved",
            ReviewVerdict::ChangesNeeded => "changes needed",
            ReviewVerdict::NotReviewed => "no verdict",
        };
        lines.push(text::labelled("Cross-review", verdict));
        lines.extend(text::lines(&review.findings, theme::dim()));
    }
    lines.extend(run.pull_request.iter().map(|pull| text::labelled("Pull request", &pull.url)));
    lines
}
