//! The first program in a sandbox. It furnishes the home, and becomes the real one.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::ExitCode,
};

use agentboard_os::{files, process};
use serde::{Deserialize, Serialize};

pub const COMMAND: &str = "inside";

/// Each pair is something among the mounts, and its place in the home.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Furnishing {
    pub home: Option<PathBuf>,
    /// Copied only where there is nothing yet.
    pub seeds: Vec<(PathBuf, PathBuf)>,
    /// Copied anew at every start.
    pub copies: Vec<(PathBuf, PathBuf)>,
    pub links: Vec<(PathBuf, PathBuf)>,
    pub(crate) unset: Vec<String>,
    /// It comes before the PATH that is there.
    pub(crate) path: Vec<PathBuf>,
    pub(crate) cpus: Option<u32>,
    pub(crate) memory_mb: Option<u32>,
}

/// `arguments` are the furnishing and the command. Without a command it only shows that it can run.
pub fn run(arguments: &[String]) -> ExitCode {
    let Some((furnishing, [program, args @ ..])) = arguments.split_first() else { return ExitCode::SUCCESS };
    let ready = serde_json::from_str(furnishing)
        .map_err(io::Error::from)
        .and_then(|it: Furnishing| it.prepare(program));
    let cause = ready.map_or_else(|cause| cause, |mut command| process::become_command(command.args(args)));
    eprintln!("{program} could not start in its sandbox: {cause}.");
    ExitCode::from(127)
}

impl Furnishing {
    /// For agentboard.
    pub(crate) fn arguments(&self, command: &[String]) -> Vec<String> {
        [&[COMMAND.into(), serde_json::json!(self).to_string()], command].concat()
    }

    fn prepare(&self, program: &str) -> io::Result<std::process::Command> {
        self.seeds.iter().try_for_each(|(from, to)| seed(from, to))?;
        self.copies
            .iter()
            .try_for_each(|(from, to)| clear(to).and_then(|()| fs::copy(from, to)).map(drop))?;
        self.links.iter().try_for_each(|(from, to)| clear(to).and_then(|()| files::link(to, from)))?;
        process::limit(self.cpus, self.memory_mb.map(|mb| u64::from(mb) << 20))?;

        let (mut command, present) =
            (std::process::Command::new(program), env::var_os("PATH").unwrap_or_default());
        let path = env::join_paths(self.path.iter().cloned().chain(env::split_paths(&present)))
            .map_err(io::Error::other)?;
        self.unset.iter().fold(&mut command, |command, name| command.env_remove(name));
        command.env("PATH", path).envs(self.home.iter().map(|home| ("HOME", home)));
        Ok(command)
    }
}

fn clear(place: &Path) -> io::Result<()> {
    let _ = fs::remove_file(place).or_else(|_| fs::remove_dir_all(place));
    place.parent().map_or(Ok(()), fs::create_dir_all)
}

fn seed(from: &Path, to: &Path) -> io::Result<()> {
    for entry in walkdir::WalkDir::new(from).into_iter().flatten().filter(|entry| entry.file_type().is_file())
    {
        let copy =
            PathBuf::from_iter(to.iter().chain(entry.path().strip_prefix(from).map_err(io::Error::other)?));
        if copy.symlink_metadata().is_err() {
            clear(&copy).and_then(|()| fs::copy(entry.path(), &copy))?;
        }
    }
    Ok(())
}
