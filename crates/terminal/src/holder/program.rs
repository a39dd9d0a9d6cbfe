//! Starting the program, in a pseudo-terminal or on a pipe.

use std::{
    io::{self, Write},
    mem,
    process::{Command, Stdio},
};

use agentboard_model::Size;
use agentboard_os::{environment::Environment, process, shim, tty::Tty};
use portable_pty::{CommandBuilder, MasterPty, PtySize, native_pty_system};

use crate::Spec;

/// On Unix it can be asked whether more is coming.
#[cfg(unix)]
pub type Output = std::fs::File;
#[cfg(windows)]
pub type Output = Box<dyn io::Read + Send>;

pub struct Program {
    pub pid: u32,
    pub pty: Option<Box<dyn MasterPty + Send>>,
    pub tty: Option<Tty>,
    pub input: Box<dyn Write + Send>,
}

type Spawned = (Program, Output);

impl Program {
    pub fn spawn(spec: &Spec) -> io::Result<Spawned> {
        // The PTY library would quietly run it in the user's home instead.
        if !spec.dir.is_dir() {
            return Err(io::Error::other(format!("the folder {} does not exist", spec.dir.display())));
        }
        let spec = &Spec {
            command: shim::unwrapped(spec.command.clone(), &Environment::current())?,
            ..spec.clone()
        };
        if spec.terminal { Self::in_terminal(spec) } else { Self::on_pipe(spec) }
    }

    fn in_terminal(spec: &Spec) -> io::Result<Spawned> {
        let pair = native_pty_system().openpty(pty_size(Size::default())).map_err(io::Error::other)?;
        let mut command = CommandBuilder::from_argv(spec.command.iter().map(Into::into).collect());
        command.cwd(&spec.dir);
        command.env("PWD", &spec.dir);
        #[cfg(unix)]
        let (output, tty) = (
            agentboard_os::tty::duplicate(pair.master.as_raw_fd().ok_or(io::ErrorKind::Unsupported)?)?,
            pair.master.tty_name().map(Tty::new),
        );
        #[cfg(windows)]
        let (output, tty) = (pair.master.try_clone_reader().map_err(io::Error::other)?, Some(Tty));
        let input = pair.master.take_writer().map_err(io::Error::other)?;
        let child = pair.slave.spawn_command(command).map_err(io::Error::other)?;
        let pid = child.process_id().ok_or_else(|| io::Error::other("it has no process id"))?;
        // Windows keeps an exit code only while someone has the process open.
        mem::forget(child);
        Ok((Self { pid, tty, pty: Some(pair.master), input }, output))
    }

    fn on_pipe(spec: &Spec) -> io::Result<Spawned> {
        let (program, args) =
            spec.command.split_first().ok_or_else(|| io::Error::other("the command is empty"))?;
        let (output, writer) = io::pipe()?;
        let mut command = Command::new(program);
        command.args(args).current_dir(&spec.dir).env("PWD", &spec.dir);
        command.stdin(Stdio::null()).stdout(writer.try_clone()?).stderr(writer);
        let pid = mem::ManuallyDrop::new(process::in_own_group(&mut command).spawn()?).id();
        #[cfg(unix)]
        let output = std::os::fd::OwnedFd::from(output).into();
        #[cfg(windows)]
        let output = Box::new(output);
        Ok((Self { pid, pty: None, tty: None, input: Box::new(io::sink()) }, output))
    }
}

pub fn pty_size(size: Size) -> PtySize {
    PtySize { rows: size.rows, cols: size.cols, pixel_width: 0, pixel_height: 0 }
}
