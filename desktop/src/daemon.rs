//! Starting the daemon, with the `agentboard` that is installed beside this program.

use std::{env, path::PathBuf};

use agentboard_client::Client;
use agentboard_model::{Context, Error, Result, VERSION, release::is_newer};
use agentboard_os::{command::detached, environment::Environment};

/// One that an earlier version has left running is restarted, which no session notices.
pub fn start() -> Result<Client> {
    let running = || Client::find(drop).ok()??.daemon().ok();
    match running() {
        Some(daemon) if is_newer(VERSION, &daemon.version) => run("restart")?,
        Some(_) => {}
        None => run("start")?,
    }
    Client::find(drop)?
        .ok_or_else(|| Error::failed("The daemon has ended.").hint("`agentboard daemon logs` may say why."))
}

fn run(action: &str) -> Result<()> {
    let own = env::current_exe().context("find this program")?;
    let program = own.with_file_name("agentboard").with_extension(env::consts::EXE_EXTENSION);
    let output = detached(&program, &users_environment()).args(["daemon", action]).output();
    match output.context(format!("run {}", program.display()))? {
        output if output.status.success() => Ok(()),
        output => Err(Error::failed(String::from_utf8_lossy(&output.stderr).trim())),
    }
}

/// An AppImage points many variables at its own libraries and themes. Agents would inherit those, and outlive them.
pub fn users_environment() -> Environment {
    let mut environment = Environment::current();
    let Some(image) = environment.get("APPDIR").map(PathBuf::from) else { return environment };
    let mut emptied = vec!["GDK_BACKEND".to_owned(), "GTK_THEME".into()];
    for (name, value) in env::vars_os().filter(|(name, _)| name != "APPDIR") {
        let (own, others): (Vec<_>, Vec<_>) = env::split_paths(&value).partition(|it| it.starts_with(&image));
        let (name, others) =
            (name.to_string_lossy(), others.into_iter().filter(|it| !it.as_os_str().is_empty()));
        match env::join_paths(others).unwrap_or_default() {
            _ if own.is_empty() => {}
            rest if rest.is_empty() => emptied.push(name.into()),
            rest => environment.set(&name, rest),
        }
    }
    environment.without(|name| emptied.iter().any(|it| it == name))
}
