//! Starting the program, in a pseudo-terminal or on a pipe.

use std::{
    fs::File,
    io::{self, Write},
    os::fd::OwnedFd,
    process::{Command, Stdio},
};

use agentboard_model::Size;
use agentboard_os::tty::{self, Tty};
use portable_pty::{CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::Spec;

pub struct Program {
    pub pid: u32,
    pub pty: Option<Box<dyn MasterPty + Send>>,
    pub tty: Option<Tty>,
    pub input: Box<dyn Write + Send>,
}

/// With its output.
type Spawned = (Program, File);

impl Program {
    pub fn spawn(spec: &Spec) -> io::Result<Spawned> {
        // The PTY library would quietly run it in the user's home instead.
        if !spec.dir.is_dir() {
            return Err(io::Error::other(format!("the folder {} does not exist", spec.dir.display())));
        }
        if spec.terminal { Self::in_terminal(spec) } else { Self::on_pipe(spec) }
    }

    fn in_terminal(spec: &Spec) -> io::Result<Spawned> {
        let pair = native_pty_system().openpty(pty_size(Size::default())).map_err(io::Error::other)?;
        let mut command = CommandBuilder::from_argv(spec.command.iter().map(Into::into).collect());
        command.cwd(&spec.dir);
        command.env("PWD", &spec.dir);
        let output = tty::duplicate(pair.master.as_raw_fd().ok_or(io::ErrorKind::Unsupported)?)?;
        let input = pair.master.take_writer().map_err(io::Error::other)?;
        let child = pair.slave.spawn_command(command).map_err(io::Error::other)?;
        let pid = child.process_id().ok_or_else(|| io::Error::other("it has no process id"))?;
        Ok((Self { pid, tty: pair.master.tty_name().map(Tty::new), pty: Some(pair.master), input }, output))
    }

    fn on_pipe(spec: &Spec) -> io::Result<Spawned> {
        let (program, args) =
            spec.command.split_first().ok_or_else(|| io::Error::other("the command is empty"))?;
        let (output, writer) = io::pipe()?;
        let mut command = Command::new(program);
        command.args(args).current_dir(&spec.dir).env("PWD", &spec.dir);
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        // Its own group, so that a script's `kill 0` does not reach the holder.
        let pid = std::os::unix::process::CommandExt::process_group(&mut command, 0).spawn()?.id();
        Ok((Self { pid, pty: None, tty: None, input: Box::new(io::sink()) }, OwnedFd::from(output).into()))
    }
}

pub fn pty_size(size: Size) -> PtySize {
    PtySize { rows: size.rows, cols: size.cols, pixel_width: 0, pixel_height: 0 }
}
