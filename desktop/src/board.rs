//! Following the daemon's feed, across its restarts.

use std::{convert::Infallible, thread, time::Duration};

use agentboard_client::{Client, Store};
use agentboard_model::Result;
use tauri::{AppHandle, async_runtime::block_on};

use crate::{notifications::Notifier, shortcut::Shortcut, tray, updating, windows};

const RECONNECT_PAUSE: Duration = Duration::from_secs(1);

struct Follower<'a> {
    app: &'a AppHandle,
    notifier: Notifier,
    shortcut: Shortcut,
    has_followed: bool,
}

/// It starts no daemon: the user may have stopped it. Opening the window does.
pub fn follow(app: &AppHandle) -> ! {
    let mut follower =
        Follower { app, notifier: Notifier::default(), shortcut: Shortcut::default(), has_followed: false };
    loop {
        if let Ok(Some(client)) = Client::find(drop) {
            let _ = follower.follow(&client);
        }
        tray::show(app, None);
        thread::sleep(RECONNECT_PAUSE);
    }
}

impl Follower<'_> {
    fn follow(&mut self, client: &Client) -> Result<Infallible> {
        let mut feed = block_on(client.feed())?;
        windows::follow(self.app, client, std::mem::replace(&mut self.has_followed, true))?;
        updating::mention_if_behind(self.app, &client.daemon()?.version);
        let (mut store, mut shown, mut was_updated) = (Store::default(), None, None);
        loop {
            let live = block_on(feed.next())?;
            if !Store::is_news(&live) {
                continue;
            }
            store.take(live);
            if shown.replace(store.tally()) != shown {
                tray::show(self.app, shown);
            }
            self.notifier.follow(self.app, &store);
            self.shortcut.set(self.app, &store.desktop.shortcut);
            // Its AppImage has been replaced. An update from before this start is in place already.
            let is_updated = store.updates.newer.as_ref().is_some_and(|it| it.installed && !it.restarts);
            if was_updated.replace(is_updated) == Some(false) && is_updated {
                updating::start_again(self.app);
            }
        }
    }
}
