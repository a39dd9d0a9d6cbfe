//! Answering an agent, wherever its session or its task is shown.

use std::{sync::Arc, time::Duration};

use agentboard_client::TaskAction;
use agentboard_model::{
    Account, Action, Answer, Approval, PlanApproval, Replies, Session, State, Task, Trouble,
};

use super::{on, reviewing, tasks, verdicts, visiting};
use crate::{
    app::{App, Deed},
    commands::Command::{self, *},
    dialogs::{Choice, Dialog, Field},
    jobs::Job,
    screens::{Screen, details},
    text, theme,
};

/// A request that has been shown for less than this is not the one that a key was meant for.
const GLANCE: Duration = Duration::from_millis(400);

pub fn plan(app: &App, command: Command) -> Option<Deed> {
    let (session, task) = (app.session(), app.task());
    let approval = session.as_ref().and_then(|it| app.store.approval_of(it)).cloned();
    let offers = |action| task.clone().filter(|task| task.actions.contains(&action));
    let running = session.clone().filter(|it| it.exit.is_none());
    match command {
        Allow if let Some(approval) = approval => on(approval, allow),
        Allow if let Some(task) = offers(Action::ApprovePlan) => on(task, approve_plan),
        Allow => on(offers(Action::Accept)?, tasks::accept),
        Deny => on(approval?, |app, approval| consider(app, approval, true)),
        Reply if let Some(asking) = session.clone().filter(|it| !it.questions.is_empty()) => {
            on(asking, answer_questions)
        }
        Reply
            if let Some(task) = task
                .clone()
                .filter(|it| app.screen() != Screen::Sessions || it.actions.contains(&Action::Send)) =>
        {
            on(task, verdicts::reply)
        }
        Reply => on(session?, message),
        Interrupt => on(running.filter(|it| it.state != State::Idle)?, |app, it| {
            app.start(Job::saying(move |client| {
                client.interrupt_session(&it.id).map(|_| "Its agent has stopped.".into())
            }));
        }),
        Review if app.review.is_none() => on(task?, reviewing::open),
        Attach => on(session?, visiting::attach),
        _ => None,
    }
}

pub fn plan_for_account(command: Command, account: Account) -> Option<Deed> {
    let is_signed_out = account.parked.is_some_and(|it| it.trouble == Trouble::SignedOut);
    match command {
        Open if is_signed_out => on(account.id, |app, id| {
            app.start(Job::new(
                move |client| client.sign_in_to_agent(&id),
                |app, errand| visiting::attach(app, errand.into()),
            ));
        }),
        Open | Restart => on(account.id, |app, id| {
            app.start(Job::saying(move |client| {
                client.resume_account(&id).map(|it| format!("Trying {} again.", it.label))
            }));
        }),
        _ => None,
    }
}

fn answer(approval: &Approval, answer: Answer) -> Job {
    let id = approval.id.clone();
    Job::new(
        move |client| client.answer(&id, &answer),
        |app, settled| {
            app.say(format!("The request is {}.", settled.state));
        },
    )
}

/// At once only if it is harmless and the user has had all of it before them.
fn allow(app: &mut App, approval: Approval) {
    let was_read =
        app.shown_request.as_ref().is_some_and(|(id, since)| *id == approval.id && since.elapsed() >= GLANCE);
    if was_read && approval.may_be_allowed_in_bulk() {
        app.start(answer(&approval, Answer { allow: true, ..Answer::default() }));
    } else {
        let is_dangerous = approval.dangerous;
        consider(app, approval, is_dangerous);
    }
}

fn consider(app: &mut App, approval: Approval, deny_first: bool) {
    let choice = |label: &str, detail: String, allow, always| {
        let job = answer(&approval, Answer { allow, always, reason: None });
        Choice::new(label, detail, |app| app.start(job))
    };
    let allow = choice("Allow", String::new(), true, false);
    let mut choices = vec![if approval.dangerous { allow } else { allow.key("y") }];
    choices.extend(
        (!approval.rules.is_empty())
            .then(|| choice("Always allow this here", approval.rules.join(", "), true, true)),
    );
    let (deny, about, asked) =
        (choice("Deny", String::new(), false, false).key("n"), details::request(&approval), approval.clone());
    let explain = Choice::new("Deny, and say why", "", |app| {
        app.open(Dialog::form("Why it is denied", vec![Field::text("", "")], move |values| {
            answer(&asked, Answer { reason: values.given(0), ..Answer::default() })
        }));
    });
    choices.extend([deny, explain]);
    choices.rotate_right(if deny_first { 2 } else { 0 });
    let asker = app.store.sessions.get(&approval.session).map_or("An agent", |it| &it.title);
    app.open(Dialog::question(format!("{asker} asks"), choices).about(about));
}

fn approve_plan(app: &mut App, task: Arc<Task>) {
    let plan = task.run.as_ref().and_then(|run| run.plan.clone());
    let about = text::lines(plan.as_deref().unwrap_or_default(), theme::PLAIN);
    let job = tasks::act(&task, TaskAction::ApprovePlan(PlanApproval { plan }));
    app.open(
        Dialog::confirm(format!("The plan for {}", task.fields.id), "Approve the plan", |app| app.start(job))
            .about(about),
    );
}

fn answer_questions(app: &mut App, session: Arc<Session>) {
    let about = session.questions.iter().flat_map(details::question).collect();
    let fields = (1..).zip(&session.questions).map(|(number, it)| {
        let label = if it.header.is_empty() { format!("Answer {number}") } else { it.header.clone() };
        Field::line(&label, "").hint(if it.options.is_empty() { "" } else { "A number, or your own words" })
    });
    let dialog = Dialog::form(format!("{} asks", session.title), fields.collect(), move |values| {
        let replies =
            (0..).zip(&session.questions).map(|(at, question)| question.reply(&values.text(at))).collect();
        let id = session.id.clone();
        Job::saying(move |client| {
            client.answer_questions(&id, &Replies { replies }).map(|_| "Answered.".into())
        })
    });
    app.open(dialog.about(about));
}

/// One that has ended is started again with it.
fn message(app: &mut App, session: Arc<Session>) {
    let about = session
        .exit
        .iter()
        .map(|_| text::line("It has ended, and this starts it again.", theme::dim()))
        .collect();
    let dialog =
        Dialog::form(format!("Message to {}", session.title), vec![Field::text("", "")], move |values| {
            let (id, text) = (session.id.clone(), values.text(0));
            if session.exit.is_some() {
                let restart = agentboard_model::Restart { prompt: Some(text), ..Default::default() };
                return Job::quiet(move |client| client.restart_session(&id, &restart));
            }
            Job::saying(move |client| {
                client.send_message(&id, text).map(|it| format!("The message is {}. {}", it.state, it.reason))
            })
        });
    app.open(dialog.about(about));
}
