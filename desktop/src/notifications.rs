//! A notification for each need as it arrives. A click opens it.

use std::collections::HashMap;

use agentboard_client::Store;
use agentboard_model::{ChannelKind, Need, Notice, inbox::Subject, text::one_line};
use notify_rust::{Notification, NotificationResponse};
use tauri::{
    AppHandle,
    async_runtime::{self, Sender},
};

use crate::windows;

const MAX_CHARS: usize = 300;

/// Each need that stands. Dropping its sender takes its notification back.
#[derive(Default)]
pub struct Notifier(Option<HashMap<String, Sender<()>>>);

impl Notifier {
    /// What was waiting when the app started is no news.
    pub fn follow(&mut self, app: &AppHandle, store: &Store) {
        let has_channel = store.channels.iter().any(|it| it.settings.kind == ChannelKind::Desktop);
        let is_wanted = self.0.is_some() && store.desktop.notifications && !has_channel;
        let (needs, known) = (needs(store), self.0.get_or_insert_default());
        known.retain(|key, _| needs.iter().any(|(standing, _)| standing == key));
        for (key, notice) in needs {
            known.entry(key).or_insert_with(|| {
                let (stands, mut gone) = async_runtime::channel(1);
                if is_wanted && !windows::is_in_front(app) {
                    show(app, notice, async move { gone.recv().await.unwrap_or(()) });
                }
                stands
            });
        }
    }
}

/// Each with a key that differs for each time that its owner needs someone.
fn needs(store: &Store) -> Vec<(String, Notice)> {
    let told = |need: Need| (need.key.to_string(), need.notice());
    let of = |subject| match subject {
        Subject::Task(task) => {
            let session = store.session_of(task);
            let approval = session.as_ref().and_then(|it| store.approval_of(it)).cloned();
            Need::of_task(task, session.as_deref(), approval).map(told)
        }
        Subject::Session(session) => Need::of_session(session, store.approval_of(session).cloned()).map(told),
        Subject::Account(account) => Need::of_account(account).map(told),
        Subject::Flow(flow) => {
            let (name, trouble) = (&flow.name, flow.trouble.as_ref()?);
            let notice = Notice::new(format!("The flow {name} needs you"), format!("/flows/{name}"));
            Some((
                format!("flow/{name}/{}", trouble.since),
                Notice { detail: trouble.text.clone(), ..notice },
            ))
        }
    };
    store.inbox().into_iter().filter_map(|item| of(item.subject)).collect()
}

/// Where the system allows, it is taken back once `gone` is ready.
pub fn show(app: &AppHandle, notice: Notice, gone: impl Future<Output = ()> + Send + 'static) {
    let Notice { heading, subject, detail, path, .. } = notice;
    let (body, mut notification) =
        (format!("{subject}\n{}", one_line(&detail, MAX_CHARS)), Notification::new());
    notification.appname("agentboard").summary(&heading).body(body.trim());
    let (owner, id) = (app.clone(), &app.config().identifier);
    deliver(notification, id, gone, move |answer| {
        if !matches!(answer, NotificationResponse::Closed(_)) {
            std::thread::spawn(move || windows::show(&owner, Some(&path)));
        }
    });
}

#[cfg(target_os = "linux")]
fn deliver(
    mut notification: Notification,
    _app: &str,
    gone: impl Future<Output = ()> + Send + 'static,
    answered: impl FnOnce(&NotificationResponse) + Send + 'static,
) {
    // Here a body is markup.
    notification.body = notification.body.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    async_runtime::spawn(async move {
        match notification.icon("agentboard-desktop").action("default", "Open").show_async().await {
            Ok(shown) => tokio::select! {
                () = shown.wait_for_action_async(answered) => {}
                () = gone => shown.close_async().await,
            },
            Err(cause) => eprintln!("This desktop shows no notifications: {cause}."),
        }
    });
}

#[cfg(not(target_os = "linux"))]
fn deliver(
    notification: Notification,
    app: &str,
    _gone: impl Future<Output = ()>,
    answered: impl FnOnce(&NotificationResponse) + Send + 'static,
) {
    #[cfg(target_os = "macos")]
    let _ = notify_rust::set_application(app);
    #[cfg(windows)]
    let notification = notification.clone().app_id(app).finalize();
    std::thread::spawn(move || {
        if let Err(cause) = notification.show().and_then(|shown| shown.wait_for_response(answered)) {
            eprintln!("This desktop shows no notifications: {cause}.");
        }
    });
}
