//! Starting at login, without a window. The system keeps the switch, where its own settings show it too.

use std::{env, error::Error};

use auto_launch::{AutoLaunch, AutoLaunchBuilder, WindowsEnableMode};

pub const HIDDEN: &str = "--hidden";

pub fn is_on() -> bool {
    entry().is_ok_and(|entry| entry.is_enabled().unwrap_or(false))
}

pub fn toggle() -> Result<(), Box<dyn Error>> {
    Ok(if is_on() { entry()?.disable() } else { entry()?.enable() }?)
}

fn entry() -> Result<AutoLaunch, Box<dyn Error>> {
    let path = crate::updating::app_image().map_or_else(env::current_exe, Ok)?.display().to_string();
    // The library puts it into a command line as it is.
    let path = match env::consts::OS {
        "macos" => path,
        "windows" => format!("\"{path}\""),
        _ => format!("\"{}\"", path.replace('%', "%%").replace('$', r"\\$")),
    };
    let mut entry = AutoLaunchBuilder::new();
    entry.set_app_name("agentboard-desktop").set_app_path(&path).set_args(&[HIDDEN]);
    Ok(entry.set_windows_enable_mode(WindowsEnableMode::CurrentUser).build()?)
}
