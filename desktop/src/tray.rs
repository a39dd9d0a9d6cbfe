//! The tray icon, which counts what needs you.

use std::sync::Once;

use agentboard_model::{Notice, inbox::Tally};
use tauri::{
    AppHandle, Manager, Wry,
    image::Image,
    include_image,
    menu::MenuItem,
    tray::{MouseButton, MouseButtonState, TrayIcon, TrayIconBuilder, TrayIconEvent},
};

use crate::{menus, notifications};

/// Squares from the top down: the mark, then 1 to 9, then more.
const ICONS: Image = include_image!("icons/tray.png");
const MISSING: &str = "This desktop shows no tray icon. Start agentboard again to get its window back.";

struct Tray {
    icon: TrayIcon,
    status: MenuItem<Wry>,
}

/// Without one, all else works.
pub fn install(app: &AppHandle) {
    let made = MenuItem::with_id(app, menus::INBOX, "Starting", true, None::<&str>).and_then(|status| {
        let builder = TrayIconBuilder::new().icon(icon(0)).menu(&menus::of_tray(app, &status)?);
        let builder =
            builder.show_menu_on_left_click(cfg!(target_os = "macos")).on_tray_icon_event(|tray, event| {
                let TrayIconEvent::Click { button, button_state, .. } = event else { return };
                if (button, button_state) == (MouseButton::Left, MouseButtonState::Up)
                    && !cfg!(target_os = "macos")
                {
                    menus::choose(tray.app_handle(), menus::OPEN);
                }
            });
        Ok(Tray { icon: builder.build(app)?, status })
    });
    if let Err(cause) = made.map(|tray| app.manage(tray)) {
        eprintln!("There is no tray icon: {cause}.");
    }
}

/// None while the daemon does not answer.
pub fn show(app: &AppHandle, tally: Option<Tally>) {
    let Some(tray) = app.try_state::<Tray>() else { return };
    let text = tally.map_or("■ not running".into(), |tally| tally.to_string());
    if tray.status.text().is_ok_and(|shown| shown != text) {
        let _ = tray.icon.set_icon(Some(icon(tally.map_or(0, |tally| tally.needs_you))));
        let _ = (tray.icon.set_tooltip(Some(format!("agentboard  {text}"))), tray.status.set_text(text));
    }
}

/// For when the window is first closed, and nothing shows that the app still runs.
pub fn mention_if_missing(app: &AppHandle) {
    static MENTIONED: Once = Once::new();
    let app = app.clone();
    std::thread::spawn(move || {
        if app.try_state::<Tray>().is_none() || !is_shown() {
            MENTIONED.call_once(|| {
                eprintln!("{MISSING}");
                let notice =
                    Notice { subject: MISSING.into(), ..Notice::new("agentboard keeps running", "/") };
                notifications::show(&app, notice, std::future::pending());
            });
        }
    });
}

/// The icon waits for a panel that shows such icons, which GNOME has only with an extension.
#[cfg(target_os = "linux")]
fn is_shown() -> bool {
    let ask = || {
        let (bus, watcher) =
            (zbus::blocking::Connection::session()?, "org.kde.StatusNotifierWatcher".try_into()?);
        zbus::Result::Ok(zbus::blocking::fdo::DBusProxy::new(&bus)?.name_has_owner(watcher)?)
    };
    ask().unwrap_or(false)
}

#[cfg(not(target_os = "linux"))]
fn is_shown() -> bool {
    true
}

fn icon(count: usize) -> Image<'static> {
    let (icons, side) = (ICONS, ICONS.width());
    let square = icons.rgba().chunks((side * side * 4) as usize).take(count.saturating_add(1)).next_back();
    Image::new_owned(square.unwrap_or_default().into(), side, side)
}
