//! The keys that open the box from any app.

use std::{env, error::Error};

use tauri::{AppHandle, Manager, Wry};
use tauri_plugin_global_shortcut::{Builder, GlobalShortcut, Modifiers, ShortcutState};

use crate::windows;

/// As the settings last had it.
#[derive(Default)]
pub struct Shortcut(Option<String>);

impl Shortcut {
    pub fn set(&mut self, app: &AppHandle, keys: &str) {
        if self.0.replace(keys.into()).is_some_and(|before| before == keys) {
            return;
        }
        if let Err(cause) = register(app, keys.trim()) {
            windows::say(app, &format!("The shortcut {keys} does not work: {cause}."));
        }
    }
}

fn register(app: &AppHandle, keys: &str) -> Result<(), Box<dyn Error>> {
    let shortcuts = app.try_state::<GlobalShortcut<Wry>>();
    let _ = shortcuts.as_ref().map(|it| it.unregister_all());
    if keys.is_empty() || keys.eq_ignore_ascii_case("none") {
        return Ok(());
    } else if cfg!(target_os = "linux") && env::var_os("WAYLAND_DISPLAY").is_some() {
        return Err(
            "Wayland lets no app have one. Give `agentboard-desktop --add` a shortcut in your desktop's \
                    settings, and set this one to `none`"
                .into(),
        );
    }
    let parsed: tauri_plugin_global_shortcut::Shortcut =
        keys.parse().map_err(|_| "those are no keys that we know. Change it in Settings")?;
    if (parsed.mods - Modifiers::SHIFT).is_empty() {
        return Err(
            "it needs Ctrl, Alt or Super, or no other app would get that key. Change it in Settings".into()
        );
    }
    let registered =
        shortcuts.ok_or("this desktop lets no app have one")?.on_shortcut(parsed, |app, _, event| {
            if event.state == ShortcutState::Pressed {
                let app = app.clone();
                std::thread::spawn(move || windows::show_box(&app));
            }
        });
    registered.map_err(|_| "another app has it. Choose another in Settings".into())
}

/// On the main thread, as Windows and macOS want. Where it fails, each shortcut does.
pub fn prepare(app: &AppHandle) {
    if let Err(cause) = app.plugin(Builder::new().build()) {
        eprintln!("There can be no shortcut: {cause}.");
    }
}
