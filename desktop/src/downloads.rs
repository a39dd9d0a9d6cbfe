//! Files that the page saves.

use std::path::PathBuf;

use tauri::{Manager, Webview, webview::DownloadEvent};

use crate::windows::say;

pub fn follow(page: Webview, event: DownloadEvent) -> bool {
    match event {
        // The library would take the current folder.
        DownloadEvent::Requested { destination, .. } if page.path().download_dir().is_err() => {
            let home = page.path().home_dir().unwrap_or_default();
            let folder = Some(home.join("Downloads")).filter(|it| it.is_dir()).unwrap_or(home);
            *destination = unused(folder.join(destination.file_name().unwrap_or_default()));
        }
        DownloadEvent::Finished { success: false, .. } => {
            say(page.app_handle(), "The file could not be saved.")
        }
        DownloadEvent::Finished { path, .. } => {
            let place = path.map_or("your Downloads folder".into(), |it| it.display().to_string());
            say(page.app_handle(), &format!("Saved to {place}."));
        }
        _ => {}
    }
    true
}

fn unused(path: PathBuf) -> PathBuf {
    let name = path.file_name().unwrap_or_default().display();
    let others = (2..).map(|number| path.with_file_name(format!("{number}-{name}")));
    [path.clone()].into_iter().chain(others).find(|it| !it.exists()).unwrap_or_default()
}
