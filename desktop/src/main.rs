//! A window on the web app, with a tray icon, notifications and a shortcut. It holds no rules and no state of the board.
//!
//! The page is given no command and no capability. All that it can do here is to navigate, which `windows` judges.

#![windows_subsystem = "windows"]

mod board;
mod daemon;
mod downloads;
mod login;
mod menus;
mod notifications;
mod quitting;
mod shortcut;
mod tray;
mod updating;
mod windows;

use std::{env, thread};

use tauri::{AppHandle, RunEvent};
use tauri_plugin_dialog::{DialogExt, MessageDialogKind};

/// For a desktop that lets no app have a shortcut, and has its own.
const ADD: &str = "--add";
const USAGE: &str = "  --add     Open the box that adds a task\n  --hidden  Open no window";

fn main() {
    if env::args_os().any(|it| it == "--help" || it == "--version") {
        return println!("agentboard-desktop {}\n{USAGE}", agentboard_model::VERSION);
    }
    agentboard_os::process::keep_streams();
    let app = tauri::Builder::default()
        .plugin(tauri_plugin_single_instance::init(|app, arguments, _| {
            let app = app.clone();
            thread::spawn(move || open(&app, &arguments));
        }))
        .plugin(tauri_plugin_dialog::init())
        .manage(windows::Pages::default())
        .on_menu_event(|app, event| menus::choose(app, event.id().as_ref()))
        .on_window_event(windows::on_event)
        .setup(|app| {
            let app = app.handle().clone();
            shortcut::prepare(&app);
            // All that follows waits for the daemon, or for the main thread.
            thread::spawn(move || match start(&app) {
                Ok(()) => board::follow(&app),
                Err(cause) => give_up(&app, &cause.to_string()),
            });
            Ok(())
        });
    app.build(tauri::generate_context!()).expect("there is a desktop").run(|_app, event| match event {
        // A dialog may be the only window.
        RunEvent::ExitRequested { code: None, api, .. } => api.prevent_exit(),
        #[cfg(target_os = "macos")]
        RunEvent::Reopen { .. } => menus::choose(_app, menus::OPEN),
        _ => {}
    });
}

fn start(app: &AppHandle) -> Result<(), Box<dyn std::error::Error>> {
    windows::create(app, &daemon::start()?)?;
    menus::install(app)?;
    tray::install(app);
    open(app, &Vec::from_iter(env::args()));
    Ok(())
}

fn open(app: &AppHandle, arguments: &[String]) {
    if arguments.iter().any(|it| it == ADD) {
        windows::show_box(app);
    } else if !arguments.iter().any(|it| it == login::HIDDEN) {
        windows::show(app, None);
    }
}

fn give_up(app: &AppHandle, cause: &str) {
    eprintln!("{cause}");
    app.dialog()
        .message(cause)
        .title("agentboard could not start")
        .kind(MessageDialogKind::Error)
        .blocking_show();
    app.exit(1);
}
