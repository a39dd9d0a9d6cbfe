//! Another machine: a world of its own behind a real sshd, on a link that can be cut.

use std::{
    io,
    net::{Shutdown, SocketAddr, TcpListener, TcpStream},
    process::{Child, Stdio},
    sync::Arc,
    thread,
};

use parking_lot::Mutex;

use crate::{World, spin};

/// Apart from where the ports that the system hands out are taken.
const ADDRESS: &str = "127.0.0.22";

pub struct Sshd {
    server: Child,
    /// The connections that pass, or None while it is cut.
    link: Arc<Mutex<Option<Vec<TcpStream>>>>,
}

impl Sshd {
    /// `near` then reaches `far` as `far@box`, and knows its key.
    pub fn start(near: &World, far: &World) -> Self {
        let free = || TcpListener::bind((ADDRESS, 0)).unwrap();
        let (relay, own) = (free(), free().local_addr().unwrap());
        let (here, there) = (near.path("").display().to_string(), far.path("").display().to_string());
        ["sshd", "ssh-keygen"].iter().for_each(|program| far.install_server(program));
        ["bwrap", "git-receive-pack", "git-upload-pack"].iter().for_each(|program| far.install(program));
        far.sh(&format!("for key in ~/host-key {here}/key; do ssh-keygen -q -t ed25519 -N '' -f $key; done"));

        // The client would read the settings and keys of whoever runs the tests, whatever HOME says.
        near.install_server("ssh");
        near.sh("mv ~/bin/ssh ~/openssh");
        near.script("bin/ssh", &format!("exec {here}/openssh -F {here}/ssh-config \"$@\""));
        near.write("known-hosts", &format!("box {}", far.read("host-key.pub")));
        let port = relay.local_addr().unwrap().port();
        let client = format!(
            "HostName {ADDRESS}\nPort {port}\nHostKeyAlias box\nIdentityFile {here}/key\nIdentitiesOnly yes\n"
        );
        near.write(
            "ssh-config",
            &format!("{client}UserKnownHostsFile {here}/known-hosts\nGlobalKnownHostsFile none\n"),
        );

        let variables = String::from_iter(
            far.env.iter().map(|(name, value)| format!(" {}={}", name.display(), value.display())),
        );
        let server = format!(
            "ListenAddress {own}\nHostKey {there}/host-key\nAuthorizedKeysFile {here}/key.pub\nStrictModes no\n"
        );
        far.write(
            "sshd-config",
            &format!("{server}PidFile none\nPasswordAuthentication no\nSetEnv{variables}\n"),
        );
        // It has a user of its own, whose home that world is.
        far.write("passwd", &format!("far:x:4242:4242::{there}:{there}/bin/sh\n"));
        let line = format!(
            "--dev-bind / / --unshare-user --uid 4242 --gid 4242 --ro-bind {there}/passwd /etc/passwd --die-with-parent \
             {there}/bin/sshd -D -E {there}/sshd.log -f {there}/sshd-config"
        );
        let mut server = far
            .command("bwrap")
            .args(line.split(' '))
            .stdout(Stdio::null())
            .stderr(Stdio::inherit())
            .spawn()
            .unwrap();
        spin(|| {
            assert!(server.try_wait().unwrap().is_none(), "sshd has ended: {}", far.read("sshd.log"));
            far.path("sshd.log").exists() && far.read("sshd.log").contains("Server listening")
        });

        let link = Arc::new(Mutex::new(Some(Vec::new())));
        let passing = link.clone();
        thread::spawn(move || {
            relay.incoming().flatten().for_each(|client| pass(client, own, &mut passing.lock()))
        });
        Self { server, link }
    }

    pub fn cut(&self) {
        self.link
            .lock()
            .take()
            .into_iter()
            .flatten()
            .for_each(|stream| drop(stream.shutdown(Shutdown::Both)));
    }

    pub fn mend(&self) {
        self.link.lock().get_or_insert_default();
    }
}

fn pass(client: TcpStream, server: SocketAddr, link: &mut Option<Vec<TcpStream>>) {
    let Some((link, server)) = link.as_mut().and_then(|link| Some((link, TcpStream::connect(server).ok()?)))
    else {
        return;
    };
    for (from, to) in [(&client, &server), (&server, &client)] {
        let (mut from, mut to) = (from.try_clone().unwrap(), to.try_clone().unwrap());
        let _ = to.set_nodelay(true);
        thread::spawn(move || (io::copy(&mut from, &mut to), to.shutdown(Shutdown::Write)));
    }
    link.extend([client, server]);
}

impl Drop for Sshd {
    fn drop(&mut self) {
        self.cut();
        let _ = (self.server.kill(), self.server.wait());
    }
}
