use notify_rust::Notification;

use crate::{Failure, Outcome, Post, fit};

const MAX_CHARS: usize = 400;

pub async fn send(post: &Post) -> Outcome {
    let mut notification = Notification::new();
    notification.appname("agentboard").summary(&post.heading);
    show(notification, post)
        .await
        .map_err(|cause| Failure::Refused(format!("this machine shows no notifications ({cause})")))
}

/// Here a body is markup, and a click opens the link.
#[cfg(all(unix, not(target_os = "macos")))]
async fn show(mut notification: Notification, post: &Post) -> notify_rust::error::Result<()> {
    const CLICKABLE: std::time::Duration = std::time::Duration::from_hours(1);
    notification.body(&fit(&post.text, MAX_CHARS, |_| 1, crate::entity)).action("default", "Open");
    let (shown, link) = (notification.show_async().await?, post.link.clone());
    tokio::spawn(tokio::time::timeout(CLICKABLE, async move {
        let open = |answer: &notify_rust::NotificationResponse| {
            if !matches!(answer, notify_rust::NotificationResponse::Closed(_)) {
                let _ = open::that_detached(link);
            }
        };
        shown.wait_for_action_async(open).await;
    }));
    Ok(())
}

#[cfg(not(all(unix, not(target_os = "macos"))))]
async fn show(mut notification: Notification, post: &Post) -> notify_rust::error::Result<()> {
    notification.body(&format!("{}\n{}", fit(&post.text, MAX_CHARS, |_| 1, String::from), post.link));
    tokio::task::block_in_place(|| notification.show().map(drop))
}
