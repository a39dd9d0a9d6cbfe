//! The window's menus and the tray's, and what their entries do.

use std::thread;

use agentboard_model::{Error, Result};
use tauri::{
    AppHandle, Manager, Wry,
    menu::{CheckMenuItem, Menu, MenuBuilder, MenuItem, SubmenuBuilder},
};

use crate::{daemon, login, quitting, updating, windows};

pub const OPEN: &str = "open";
const ADD: &str = "add";
const AT_LOGIN: &str = "at-login";
const CLOSE: &str = "close";
const QUIT: &str = "quit";
pub const RELOAD: &str = "reload";
const UPDATES: &str = "updates";
/// Each is known by its path.
pub const INBOX: &str = "/inbox";
const SCREENS: [(&str, &str); 4] =
    [(INBOX, "Inbox"), ("/board", "Board"), ("/sessions", "Sessions"), ("/settings", "Settings")];

/// The entries that both menus have.
struct Shared {
    at_login: CheckMenuItem<Wry>,
}

pub fn install(app: &AppHandle) -> tauri::Result<()> {
    let at_login =
        CheckMenuItem::with_id(app, AT_LOGIN, "&Start at login", true, login::is_on(), None::<&str>)?;
    // Elsewhere these keys are Ctrl's, which belong to the terminals, as do Alt's.
    let entry = |id, text, key| {
        MenuItem::with_id(app, id, text, true, Some(key).filter(|_| cfg!(target_os = "macos")))
    };
    let own = SubmenuBuilder::new(app, "agentboard")
        .item(&entry(ADD, "Add a task…", "Cmd+N")?)
        .separator()
        .text(UPDATES, "Check for updates")
        .item(&at_login)
        .separator()
        .items(&[&entry(CLOSE, "Close the window", "Cmd+W")?, &entry(QUIT, "&Quit", "Cmd+Q")?]);
    let go = SCREENS.iter().fold(SubmenuBuilder::new(app, "Go"), |menu, (path, name)| menu.text(*path, name));
    let (own, go) = (own.build()?, go.separator().item(&entry(RELOAD, "Reload", "Cmd+R")?).build()?);
    app.manage(Shared { at_login });
    if cfg!(target_os = "macos") {
        // There, copying and pasting work only through a menu.
        let edit =
            SubmenuBuilder::new(app, "Edit").undo().redo().separator().cut().copy().paste().select_all();
        let window = SubmenuBuilder::new(app, "Window").minimize().maximize().fullscreen().hide().build()?;
        return app.set_menu(Menu::with_items(app, &[&own, &edit.build()?, &go, &window])?).map(drop);
    }
    let menu = Menu::with_items(app, &[&own, &go])?;
    app.get_webview_window(windows::BOARD).map_or(Ok(()), |window| window.set_menu(menu).map(drop))
}

/// `status` leads to the inbox.
pub fn of_tray(app: &AppHandle, status: &MenuItem<Wry>) -> tauri::Result<Menu<Wry>> {
    let menu =
        MenuBuilder::new(app).item(status).separator().text(OPEN, "Open agentboard").text(ADD, "Add a task…");
    menu.separator().item(&app.state::<Shared>().at_login).text(QUIT, "Quit").build()
}

pub fn choose(app: &AppHandle, id: &str) {
    let (app, id) = (app.clone(), id.to_owned());
    thread::spawn(move || {
        if let Err(error) = act(&app, &id) {
            windows::say(&app, &error.to_string());
            windows::show(&app, None);
        }
    });
}

fn act(app: &AppHandle, id: &str) -> Result<()> {
    match id {
        OPEN => windows::show(app, None),
        ADD => windows::show_box(app),
        CLOSE => app.webview_windows().values().for_each(|window| drop(window.close())),
        RELOAD => windows::reload(app, &daemon::start()?)?,
        QUIT => quitting::quit(app)?,
        UPDATES => {
            windows::show(app, None);
            updating::check(app)?;
        }
        AT_LOGIN => {
            let changed = login::toggle();
            let _ = app.state::<Shared>().at_login.set_checked(login::is_on());
            changed
                .map_err(|cause| Error::failed(format!("Could not change what starts at login: {cause}.")))?;
        }
        path => windows::show(app, Some(path)),
    }
    Ok(())
}
