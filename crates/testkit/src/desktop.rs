//! A desktop's services, for one world: a real session bus and keyring, and stand-ins for what shows notifications and tray icons.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Write},
    process::{Child, Stdio},
    sync::mpsc,
};

use zbus::{
    blocking::{Connection, Proxy, connection::Builder, fdo::DBusProxy, proxy},
    proxy::CacheProperties,
    zvariant::OwnedValue,
};

use crate::{PATIENCE, World, patiently};

/// With no folder of services, the bus starts nothing of the machine's.
const BUS: &str = r#"<busconfig><type>session</type><listen>ADDRESS</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"#;

pub struct Desktop {
    shown: mpsc::Receiver<(String, String)>,
    connection: Connection,
    programs: [Child; 2],
}

struct Notifications(mpsc::Sender<(String, String)>);

struct Panel(mpsc::Sender<String>);

#[zbus::interface(name = "org.kde.StatusNotifierWatcher")]
impl Panel {
    fn register_status_notifier_item(&self, service: String) {
        let _ = self.0.send(service);
    }

    #[zbus(property)]
    fn is_status_notifier_host_registered(&self) -> bool {
        true
    }
}

pub struct TrayIcon(Proxy<'static>);

impl TrayIcon {
    pub fn await_tooltip(&self, wanted: &str) {
        type Tooltip = (String, Vec<(i32, i32, Vec<u8>)>, String, String);
        let (icon, wanted) = (self.0.clone(), wanted.to_owned());
        let changes = icon.receive_signal("NewToolTip").unwrap().map(drop);
        let shows = move |()| {
            icon.get_property::<Tooltip>("ToolTip").is_ok_and(|it| (it.2 + &it.3).contains(&wanted))
        };
        assert_eq!(patiently(move || [()].into_iter().chain(changes).any(shows)), Some(true));
    }
}

#[zbus::interface(name = "org.freedesktop.Notifications")]
impl Notifications {
    #[expect(clippy::too_many_arguments, reason = "the specification's")]
    fn notify(
        &self,
        _app: &str,
        _replaces: u32,
        _icon: &str,
        summary: String,
        body: String,
        _actions: Vec<String>,
        _hints: HashMap<String, OwnedValue>,
        _timeout: i32,
    ) -> u32 {
        u32::from(self.0.send((summary, body)).is_ok())
    }
}

impl Desktop {
    /// Call it before the daemon starts.
    pub fn start(world: &mut World) -> Self {
        let address = format!("unix:path={}", world.path("run/bus").display());
        world.set_env("DBUS_SESSION_BUS_ADDRESS", &address);
        world.write("run/bus.conf", &BUS.replace("ADDRESS", &address));
        let program = |name| {
            world.command(which::which(name).unwrap_or_else(|_| panic!("`cargo xtask test` installs {name}")))
        };
        let mut bus = program("dbus-daemon")
            .args(["--print-address", "--config-file"])
            .arg(world.path("run/bus.conf"))
            .spawn()
            .unwrap();
        BufReader::new(bus.stdout.take().unwrap()).read_line(&mut String::new()).unwrap();

        let (sender, shown) = mpsc::channel();
        let builder = Builder::address(&*address)
            .unwrap()
            .serve_at("/org/freedesktop/Notifications", Notifications(sender))
            .unwrap();
        let connection = builder.name("org.freedesktop.Notifications").unwrap().build().unwrap();
        let mut owners = DBusProxy::new(&connection)
            .unwrap()
            .receive_name_owner_changed_with_args(&[(0, "org.freedesktop.secrets")])
            .unwrap();
        let mut keyring = program("gnome-keyring-daemon");
        let mut keyring = keyring
            .args(["--foreground", "--unlock", "--components=secrets"])
            .stdin(Stdio::piped())
            .spawn()
            .unwrap();
        keyring.stdin.take().unwrap().write_all(b"made-up").unwrap();
        patiently(move || owners.next().map(drop)).flatten().expect("the keyring did not start");
        Self { shown, connection, programs: [keyring, bus] }
    }

    /// Starts a panel, and returns the first icon that is put in it.
    pub fn tray_icon(&self) -> TrayIcon {
        let (sender, icons) = mpsc::channel();
        self.connection.object_server().at("/StatusNotifierWatcher", Panel(sender)).unwrap();
        self.connection.request_name("org.kde.StatusNotifierWatcher").unwrap();
        let owner = icons.recv_timeout(PATIENCE).expect("no icon came");
        let icon = proxy::Builder::new(&self.connection).destination(owner).unwrap();
        let icon = icon.path("/StatusNotifierItem").unwrap().interface("org.kde.StatusNotifierItem").unwrap();
        TrayIcon(icon.cache_properties(CacheProperties::No).build().unwrap())
    }

    pub fn click_notification(&self) {
        let (path, interface) = ("/org/freedesktop/Notifications", "org.freedesktop.Notifications");
        self.connection
            .emit_signal(None::<&str>, path, interface, "ActionInvoked", &(1u32, "default"))
            .unwrap();
    }

    /// Its summary and its body.
    #[track_caller]
    pub fn next_notification(&self) -> (String, String) {
        self.shown.recv_timeout(PATIENCE).expect("none was shown")
    }
}

impl Drop for Desktop {
    fn drop(&mut self) {
        self.programs.iter_mut().for_each(|program| drop(program.kill().and_then(|()| program.wait())));
    }
}
