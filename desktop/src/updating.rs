//! The app's part in an update. The daemon does the rest.

use std::{env, path::PathBuf};

use agentboard_model::{Result, VERSION, release::is_newer};
use agentboard_os::command::detached;
use tauri::AppHandle;

use crate::{daemon, login, windows};

/// The file that this program is inside of, if it is.
pub fn app_image() -> Option<PathBuf> {
    let (own, mounted) = (env::current_exe().ok()?, env::var_os("APPDIR")?);
    env::var_os("APPIMAGE").filter(|_| own.starts_with(mounted)).map(Into::into)
}

pub fn check(app: &AppHandle) -> Result<()> {
    let status = daemon::start()?.check_updates()?;
    match status.newer {
        Some(newer) => windows::say(app, &format!("agentboard {} is out. Settings has it.", newer.version)),
        None if mention_if_behind(app, &status.version) => {}
        None => windows::say(app, &format!("agentboard {} is the latest.", status.version)),
    }
    Ok(())
}

/// The daemon may be that of another installation, which alone its updates replace.
pub fn mention_if_behind(app: &AppHandle, daemon: &str) -> bool {
    let is_behind = is_newer(daemon, VERSION);
    if is_behind {
        windows::say(
            app,
            &format!(
                "This app is {VERSION}, and the daemon is {daemon}. Install the desktop app {daemon} too."
            ),
        );
    }
    is_behind
}

/// From an AppImage that has been replaced. Tauri's own restart would pass on the old one's variables.
pub fn start_again(app: &AppHandle) {
    let Some(image) = app_image() else { return };
    let mut new = detached(image, &daemon::users_environment());
    new.env_remove("APPDIR").args((!windows::is_shown(app)).then_some(login::HIDDEN));
    tauri_plugin_single_instance::destroy(app);
    match new.spawn() {
        Ok(_) => app.exit(0),
        Err(cause) => {
            windows::say(app, &format!("The new version did not start: {cause}. Quit, and open it yourself."))
        }
    }
}
