//! How this agentboard came here, which says how it is updated. What a package manager or an installer owns is left to that.

use std::{
    env::consts::EXE_SUFFIX,
    fs::{self, File},
    io::{self, Read, Seek},
    path::{Path, PathBuf},
    process::Stdio,
    time::Duration,
};

use agentboard_config::{Installed, PROGRAM};
use agentboard_model::{
    Context, Error, Result,
    release::{Package, Release},
};
use agentboard_os::{
    command::{Command, detached},
    environment::Environment,
    files,
};
use flate2::read::GzDecoder;
use tempfile::TempDir;
use tokio::task::block_in_place;

use super::releases::{MAX_PACKAGE_BYTES, Releases};

pub enum Installation {
    /// The file that a package of this kind replaces.
    Ours(Package, PathBuf),
    /// With what to do, and the package to do it with.
    Theirs(&'static str, Option<Package>),
}

impl Installation {
    pub fn of(copy: &Path) -> Self {
        let (package, file) = match Installed::of(copy) {
            Some(Installed::AppImage(file)) => (Package::Desktop, file),
            Some(Installed::Program(file)) => (Package::Archive, file),
            None => return Self::Theirs("Download it:", Some(Package::Archive)),
        };
        // What cargo leaves where it has built or installed a program.
        let is_built_here =
            [".cargo-lock", "../.crates.toml"].iter().any(|mark| file.with_file_name(mark).exists());
        if package == Package::Archive {
            if is_built_here {
                return Self::Theirs("Build it again from its source.", None);
            } else if file.with_file_name(format!("agentboard-desktop{EXE_SUFFIX}")).exists() {
                return Self::Theirs("Install it over this one:", Some(Package::Desktop));
            } else if file.iter().any(|part| part == "Cellar") {
                return Self::Theirs("`brew upgrade agentboard` installs it.", None);
            } else if file.starts_with("/usr/bin") && Path::new("/var/lib/dpkg/info/agentboard.list").exists()
            {
                return Self::Theirs("Install it with `sudo apt install ./FILE`:", Some(Package::Debian));
            } else if file.starts_with("/usr/bin") || file.starts_with("/nix") {
                return Self::Theirs("Your package manager installs it.", None);
            }
        }
        match file.exists() && beside(&file).is_ok() {
            true => Self::Ours(package, file),
            false => Self::Theirs("Its program cannot be replaced from here. Download it:", Some(package)),
        }
    }

    pub fn offer(&self, releases: &Releases) -> Release {
        let (package, by_hand) = match self {
            Self::Ours(package, _) => (Some(*package), None),
            Self::Theirs(how, package) => (*package, Some(*how)),
        };
        let download = package.and_then(|package| releases.link(package));
        let lacking =
            (package.is_some() && download.is_none()).then_some("It has no download for this system.");
        Release {
            version: releases.latest.clone(),
            download,
            by_hand: lacking.or(by_hand).map(Into::into),
            restarts: matches!(self, Self::Ours(Package::Archive, _)),
            installed: false,
        }
    }

    /// The file is replaced in one step, and only by one that is whole and runs.
    pub async fn replace(&self, releases: &Releases, version: &str) -> Result<()> {
        let Self::Ours(package, file) = self else { return Ok(()) };
        let replaced = async {
            let scratch = beside(file)?;
            let new = scratch.path().join(PROGRAM);
            block_in_place(|| fetch(releases, *package, &new))?;
            // An AppImage would need FUSE and a display to say that.
            if *package == Package::Archive {
                let asked =
                    Command::new(&new, &Environment::default(), Duration::from_secs(60)).arg("--version");
                if asked.output().await?.text().trim() != format!("agentboard {version}") {
                    return Err(io::Error::other("its program does not run on this machine"));
                }
            }
            swap(&new, file)
        };
        replaced.await.map_err(|cause| {
            Error::failed(format!("Could not install agentboard {version}: {cause}."))
                .hint("Nothing was changed. Try again later.")
                .mind_full_disk()
        })
    }

    /// The desktop app does that for an AppImage, once it has started again itself.
    pub fn restart_daemon(&self) -> Result<()> {
        let Self::Ours(Package::Archive, program) = self else { return Ok(()) };
        let mut restart = detached(program, &Environment::current());
        restart.args(["daemon", "restart"]).stdout(Stdio::null()).stderr(Stdio::null());
        let started = tokio::process::Command::from(restart).spawn().context("restart the daemon");
        started.map(drop).map_err(|error| error.hint("Run `agentboard daemon restart`."))
    }
}

fn beside(file: &Path) -> io::Result<TempDir> {
    TempDir::with_prefix_in(".agentboard-update-", file.with_file_name(""))
}

fn fetch(releases: &Releases, package: Package, to: &Path) -> io::Result<()> {
    let mut program = File::create_new(to)?;
    if package == Package::Archive {
        let mut download = tempfile::tempfile_in(to.with_file_name(""))?;
        releases.download(package, &mut download).and_then(|()| download.rewind())?;
        let mut archive = tar::Archive::new(GzDecoder::new(download));
        let is_program = |path: &Path| path.iter().count() == 2 && path.ends_with(PROGRAM);
        let found = archive
            .entries()?
            .map_while(io::Result::ok)
            .find(|it| it.path().is_ok_and(|path| is_program(&path)));
        let found = found.ok_or_else(|| io::Error::other("the download has no program in it"))?;
        io::copy(&mut found.take(MAX_PACKAGE_BYTES), &mut program)?;
    } else {
        releases.download(package, &mut program)?;
    }
    program.sync_all().and_then(|()| files::make_executable(to))
}

/// Windows lets a program that runs be renamed, and not replaced.
fn swap(new: &Path, file: &Path) -> io::Result<()> {
    if cfg!(unix) {
        return fs::rename(new, file);
    }
    let old = file.with_added_extension("old");
    fs::rename(file, &old)?;
    fs::rename(new, file).inspect_err(|_| drop(fs::rename(&old, file)))?;
    let _ = fs::remove_file(old);
    Ok(())
}
