//! A desktop's services, for one world: a real session bus and keyring, and a stand-in for what shows notifications.

use std::{
    collections::HashMap,
    io::{BufRead, BufReader, Write},
    process::{Child, Stdio},
    sync::mpsc,
};

use zbus::{
    blocking::{Connection, connection::Builder, fdo::DBusProxy},
    zvariant::OwnedValue,
};

use crate::{PATIENCE, World, patiently};

/// With no folder of services, the bus starts nothing of the machine's.
const BUS: &str = r#"<busconfig><type>session</type><listen>ADDRESS</listen>
<policy context="default"><allow send_destination="*"/><allow receive_sender="*"/><allow own="*"/></policy></busconfig>"#;

pub struct Desktop {
    shown: mpsc::Receiver<(String, String)>,
    _connection: Connection,
    programs: [Child; 2],
}

struct Notifications(mpsc::Sender<(String, String)>);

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
        Self { shown, _connection: connection, programs: [keyring, bus] }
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
