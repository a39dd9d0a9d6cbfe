//! The board's window, and the box that adds a task. Closing either only hides it.

use std::{error::Error, process::Command, thread};

use agentboard_client::Client;
use agentboard_model::{NewSignInLink, Result};
use agentboard_os::files;
use parking_lot::Mutex;
use serde_json::{Value, json};
use tauri::{
    AppHandle, Manager, Url, WebviewUrl, WebviewWindowBuilder, Window, WindowEvent, Wry,
    webview::{NewWindowResponse, PageLoadEvent},
};

use crate::{daemon, downloads, menus};

pub const BOARD: &str = "board";
const BOX: &str = "box";
const BOX_PATH: &str = "/add";
/// A page goes to one of these to have the box closed, or to be loaded again with a daemon and a new sign-in.
const CLOSE_BOX: &str = "/desktop/close-box";
const RELOAD: &str = "/desktop/reload";
/// The page reads what it is told from that list, whenever it is ready.
const MAILBOX: &str = "window.agentboardDesktop = []";

#[derive(Default)]
pub struct Pages {
    /// The daemon's. No window shows any other.
    address: Mutex<String>,
    /// For a page that has not loaded yet. None once it has.
    unsent: Mutex<Option<Vec<Value>>>,
}

pub fn create(app: &AppHandle, client: &Client) -> Result<(), Box<dyn Error>> {
    // The pages keep their token there.
    let storage = app.path().app_local_data_dir()?;
    files::create_private_dir(&storage).and_then(|()| files::make_private(&storage))?;
    let pages = app.state::<Pages>();
    (*pages.address.lock(), *pages.unsent.lock()) = (client.url().into(), Some(Vec::new()));
    window(app, BOARD, signed_in(client, "/")?)
        .inner_size(1360.0, 860.0)
        .min_inner_size(380.0, 400.0)
        .prevent_overflow()
        .on_download(downloads::follow)
        .on_page_load(|window, load| {
            if load.event() == PageLoadEvent::Finished {
                let unsent = window.state::<Pages>().unsent.lock().take();
                unsent.into_iter().flatten().for_each(|message| tell(window.app_handle(), message));
            }
        })
        .build()?;
    let builder = window(app, BOX, signed_in(client, BOX_PATH)?).inner_size(620.0, 200.0);
    builder
        .resizable(false)
        .always_on_top(true)
        .visible_on_all_workspaces(true)
        .skip_taskbar(true)
        .build()?;
    Ok(())
}

fn window<'a>(app: &'a AppHandle, label: &str, url: Url) -> WebviewWindowBuilder<'a, Wry, AppHandle> {
    let (owner, opener) = (app.clone(), app.clone());
    WebviewWindowBuilder::new(app, label, WebviewUrl::External(url))
        .title("agentboard")
        .on_document_title_changed(|window, title| drop(window.set_title(&title)))
        .visible(false)
        .center()
        .initialization_script(MAILBOX)
        // Files that are dropped are the page's to take.
        .disable_drag_drop_handler()
        .on_navigation(move |url| may_show(&owner, url))
        .on_new_window(move |url, _| {
            open_outside(&opener, &url);
            NewWindowResponse::Deny
        })
}

fn may_show(app: &AppHandle, url: &Url) -> bool {
    if url.origin().ascii_serialization() != *app.state::<Pages>().address.lock() {
        open_outside(app, url);
        return false;
    }
    match url.path() {
        CLOSE_BOX => drop(app.get_webview_window(BOX).map(|window| window.hide())),
        RELOAD => menus::choose(app, menus::RELOAD),
        _ => return true,
    }
    false
}

/// Any other kind of address could start a program.
fn open_outside(app: &AppHandle, url: &Url) {
    if !["http", "https"].contains(&url.scheme()) {
        return;
    }
    let (openers, environment) = (open::commands(url.as_str()), daemon::users_environment());
    let open = move |mut opener: Command| {
        opener.env_clear().envs(environment.iter()).status().is_ok_and(|it| it.success())
    };
    let (app, failed) = (app.clone(), format!("No browser could be opened for {url}"));
    thread::spawn(move || {
        if !openers.into_iter().any(open) {
            say(&app, &failed);
        }
    });
}

fn signed_in(client: &Client, path: &str) -> Result<Url> {
    let link = client.sign_in_link(&NewSignInLink::default())?.url;
    let mut url = Url::parse(&link).map_err(|cause| agentboard_model::Error::failed(cause.to_string()))?;
    url.set_path(path);
    Ok(url)
}

/// Takes the windows to this daemon, if it has another address than the last.
pub fn follow(app: &AppHandle, client: &Client, is_return: bool) -> Result<()> {
    let before = std::mem::replace(&mut *app.state::<Pages>().address.lock(), client.url().into());
    if before != client.url() {
        return reload(app, client);
    }
    // A window that was loaded while there was no daemon shows the system's error page.
    let mend = format!(
        "if (document.readyState === 'complete' && !document.getElementById('root')) location.assign('{before}{RELOAD}')"
    );
    app.webview_windows().values().filter(|_| is_return).for_each(|window| drop(window.eval(&mend)));
    Ok(())
}

pub fn reload(app: &AppHandle, client: &Client) -> Result<()> {
    for (label, path) in [(BOARD, "/"), (BOX, BOX_PATH)] {
        let mut url = signed_in(client, path)?;
        // An address that differs only in its fragment would not be loaded.
        url.set_query(Some(&format!("at={}", agentboard_model::Time::now().millis())));
        let _ = app.get_webview_window(label).map(|window| window.navigate(url));
    }
    Ok(())
}

/// `path` is one of the web app's.
pub fn show(app: &AppHandle, path: Option<&str>) {
    path.into_iter().for_each(|path| tell(app, json!({"open": path})));
    bring_up(app, BOARD);
}

pub fn show_box(app: &AppHandle) {
    // A window manager forgets where a hidden window was.
    let _ = app.get_webview_window(BOX).map(|window| window.center());
    bring_up(app, BOX);
}

fn bring_up(app: &AppHandle, label: &str) {
    // Without them it is still starting, and shows its window then.
    let Some(window) = app.get_webview_window(label) else { return };
    let _ = (window.show(), window.unminimize(), window.set_focus());
    if let Err(error) = daemon::start() {
        say(app, &error.to_string());
    }
}

pub fn is_shown(app: &AppHandle) -> bool {
    app.get_webview_window(BOARD).is_some_and(|window| window.is_visible().unwrap_or(false))
}

pub fn is_in_front(app: &AppHandle) -> bool {
    is_shown(app) && app.get_webview_window(BOARD).is_some_and(|window| window.is_focused().unwrap_or(false))
}

/// A short message, in the board's window.
pub fn say(app: &AppHandle, text: &str) {
    eprintln!("{text}");
    tell(app, json!({"say": text}));
}

fn tell(app: &AppHandle, message: Value) {
    if let Some(unsent) = &mut *app.state::<Pages>().unsent.lock() {
        return unsent.push(message);
    }
    let script = format!("agentboardDesktop.push({message}); dispatchEvent(new Event('agentboard-desktop'))");
    let _ = app.get_webview_window(BOARD).map(|window| window.eval(script));
}

pub fn on_event(window: &Window, event: &WindowEvent) {
    if let WindowEvent::CloseRequested { api, .. } = event {
        api.prevent_close();
        let _ = window.hide();
        if window.label() == BOARD {
            crate::tray::mention_if_missing(window.app_handle());
        }
    }
}
