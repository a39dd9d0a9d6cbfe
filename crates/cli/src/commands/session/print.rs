//! Sessions, for people.

use agentboard_model::{
    CheckoutState, Question, Session, State, TimelineEntry, on_account,
    status::{Explanation, SourcedSetting},
    text::one_line,
};
use anstyle::Style;

use crate::{
    commands::{Context, branch},
    output::{self, BAD, BOLD, DIM, NEEDS_YOU, PLAIN, WORKING},
};

pub fn started(context: &Context, session: &Session) {
    session.warning.clone().into_iter().for_each(output::warn);
    context.show(session, |session| {
        output::say(&session.id);
        output::hint(format!("Open it with `agentboard session attach {}`; Ctrl+Q detaches.", session.id));
    });
}

fn state(session: &Session) -> (Style, String) {
    match session.state {
        State::Waiting => (NEEDS_YOU, "needs you".into()),
        state if session.failed => (BAD, state.to_string()),
        state @ (State::Starting | State::Working) => (WORKING, state.to_string()),
        state @ (State::Limited | State::Unreachable) => (BAD, state.to_string()),
        State::Idle if session.unseen => (NEEDS_YOU, "idle, unseen".into()),
        state @ State::Idle => (PLAIN, state.to_string()),
        state @ State::Exited => (DIM, state.to_string()),
    }
}

pub fn table(sessions: &[Session]) {
    if sessions.is_empty() {
        return output::hint("No sessions yet. Start one: `agentboard session start`.");
    }
    let row = |(depth, it): (usize, &Session)| {
        [
            (BOLD, format!("{}{}", "↳ ".repeat(depth), it.id)),
            state(it),
            (PLAIN, on_account(&it.agent, &it.account)),
            (PLAIN, it.group.as_ref().map_or(it.title.clone(), |group| format!("{} #{group}", it.title))),
            (DIM, it.reason.clone()),
        ]
    };
    output::table(["ID", "STATE", "AGENT", "TITLE", "REASON"], nested(sessions).into_iter().map(row));
}

/// Each child under its parent, with its depth.
fn nested(sessions: &[Session]) -> Vec<(usize, &Session)> {
    let is_top = |it: &&Session| sessions.iter().all(|other| Some(&other.id) != it.parent.as_ref());
    let (mut rows, mut next) =
        (Vec::new(), sessions.iter().rev().filter(is_top).map(|it| (0, it)).collect::<Vec<_>>());
    while let Some((depth, session)) = next.pop() {
        rows.push((depth, session));
        next.extend(
            sessions
                .iter()
                .rev()
                .filter(|it| it.parent.as_ref() == Some(&session.id))
                .map(|it| (depth + 1, it)),
        );
    }
    rows
}

pub fn details(session: &Session, checkout: Option<CheckoutState>) {
    let outbox: Vec<String> =
        session.outbox.iter().map(|it| format!("“{}” {}", one_line(&it.text, 60), it.reason)).collect();
    output::fields(&[
        ("Session", Some(format!("{}  {}", session.id, session.title))),
        ("State", Some(format!("{}, since {}", state(session).1, session.since.local_stamp()))),
        ("Reason", Some(session.reason.clone())),
        ("Asks", (!session.questions.is_empty()).then(|| questions(&session.questions))),
        ("Agent", Some(on_account(&session.agent, &session.account))),
        ("Usage", session.usage.as_ref().map(ToString::to_string)),
        ("Critical", session.critical.then(|| "The watchdog restarts it if it fails.".into())),
        ("Host", session.host.clone()),
        ("Sandbox", session.sandboxed.then(|| "yes".into())),
        ("Folder", Some(session.dir.display().to_string())),
        ("Branch", checkout.as_ref().map(branch::described)),
        (
            "Worktree",
            session.worktree.as_ref().map(|it| {
                format!("Its own; `agentboard session finish {}` lands it on {}.", session.id, it.target)
            }),
        ),
        (
            "In tmux",
            session.pane.as_ref().map(|pane| format!("{}; open it with `{}`", pane.name, pane.attach)),
        ),
        ("Group", session.group.clone()),
        ("Arguments", (!session.args.is_empty()).then(|| shell_words::join(&session.args))),
        ("Notes", Some(session.notes.clone()).filter(|notes| !notes.is_empty())),
        ("Task", session.task.as_ref().map(ToString::to_string)),
        ("Parent", session.parent.as_ref().map(ToString::to_string)),
        (
            "Private",
            (!session.accepts_messages).then(|| "Other agents can neither message nor read it.".into()),
        ),
        ("Process", session.pid.map(|pid| pid.to_string())),
        ("Conversation", session.conversation.clone()),
        ("Outbox", (!outbox.is_empty()).then(|| outbox.join("\n"))),
        ("Warning", session.warning.clone()),
    ]);
}

fn questions(questions: &[Question]) -> String {
    let lines = |question: &Question| {
        let options = (1..)
            .zip(&question.options)
            .map(|(number, it)| format!("\n  {number}. {}  {}", it.label, it.description));
        format!("{}{}", question.text, options.collect::<String>())
    };
    questions.iter().map(lines).collect::<Vec<_>>().join("\n")
}

pub fn timeline(entries: &[TimelineEntry]) {
    let row = |it: &TimelineEntry| {
        [(DIM, it.at.local_stamp()), (BOLD, it.kind.to_string()), (PLAIN, one_line(&it.text, 200))]
    };
    output::table(["TIME", "KIND", "TEXT"], entries.iter().map(row));
}

pub fn explanation(Explanation { state, reason, decisive, because, witnesses, settings }: &Explanation) {
    output::fields(&[
        ("State", Some(state.to_string())),
        ("Reason", Some(reason.clone())),
        ("Because", Some(because.clone())),
    ]);
    for testimony in witnesses {
        let decided = if testimony.witness == *decisive { " (decided)" } else { "" };
        let at = testimony.at.map_or(String::new(), |at| format!(", as of {}", at.local_stamp()));
        output::section(&format!("From {}{at}{decided}", testimony.name), &testimony.saw);
    }
    if !settings.is_empty() {
        output::say("");
        let row = |it: &SourcedSetting| {
            [(BOLD, it.name.clone()), (PLAIN, it.value.clone()), (DIM, it.source.clone())]
        };
        output::table(["SETTING", "VALUE", "FROM"], settings.iter().map(row));
    }
}
