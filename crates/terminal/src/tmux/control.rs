//! A client of tmux in control mode, which is told of output and has no say in sizes.

use std::{
    io::{self, BufRead, BufReader, Write},
    process::{Child, ChildStdin, Command, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
};

pub struct Control {
    client: Child,
    input: ChildStdin,
    replies: Receiver<Option<Vec<String>>>,
    /// The session that it is attached to.
    pub session: String,
}

impl Control {
    /// `changed` is called when the pane may have, and when the client has ended.
    pub fn attach(socket: &str, pane: &str, changed: impl Fn() + Send + 'static) -> io::Result<Self> {
        let tmux = |args: &[&str]| {
            let mut tmux = Command::new("tmux");
            tmux.args(["-u", "-S", socket])
                .args(args)
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .stderr(Stdio::null());
            tmux
        };
        // Attaching to the pane itself would select it, and attaching to no server would start one.
        let found = tmux(&["display-message", "-p", "-t", pane, "#{pane_id} #{session_id}"]).output()?.stdout;
        let found = String::from_utf8_lossy(&found);
        let session =
            found.trim().strip_prefix(&format!("{pane} ")).ok_or(io::ErrorKind::NotFound)?.to_owned();
        let mut client = tmux(&["-C", "attach-session", "-E", "-t", &session]).spawn()?;
        let (input, output) =
            client.stdin.take().zip(client.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let ((sender, replies), own_output) = (mpsc::channel(), format!("%output {pane} "));
        thread::spawn(move || {
            let lines = BufReader::new(output).split(b'\n').map_while(Result::ok);
            let mut lines = lines.map(|line| String::from_utf8_lossy(&line).into_owned());
            while let Some(line) = lines.next() {
                if let Some(mark) = line.strip_prefix("%begin") {
                    let (ends, mut failed) = ([format!("%end{mark}"), format!("%error{mark}")], false);
                    let reply = lines
                        .by_ref()
                        .inspect(|it| failed = *it == ends[1])
                        .take_while(|it| !ends.contains(it))
                        .collect();
                    // Only a reply to a command of ours is marked so.
                    if mark.ends_with(" 1") {
                        let _ = sender.send(Some(reply).filter(|_| !failed));
                    }
                } else if line.starts_with(&own_output) || !line.starts_with("%output") {
                    changed();
                }
            }
            drop(sender);
            changed();
        });
        Ok(Self { client, input, replies, session })
    }

    pub fn ask(&mut self, command: &str) -> io::Result<Vec<String>> {
        self.input.write_all(format!("{command}\n").as_bytes())?;
        self.replies.recv().ok().flatten().ok_or_else(|| io::Error::other("tmux refused a command"))
    }
}

impl Drop for Control {
    fn drop(&mut self) {
        let _ = (self.client.kill(), self.client.wait());
    }
}
