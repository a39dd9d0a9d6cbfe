//! The processes of the day's world.

use std::fs;

use agentboard_testkit::World;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    Daemon,
    Holder,
    /// An agent, a check, or what one of those has started.
    Held,
    /// A command of the person's, or the daemon's git.
    Other,
}

pub struct Process {
    pub id: u32,
    pub role: Role,
    pub command: String,
}

pub fn of(world: &World) -> Vec<Process> {
    let home = format!("HOME={}", world.path("").display());
    let read = |id: u32| {
        let words =
            |file| fs::read(format!("/proc/{id}/{file}")).map(|it| String::from_utf8_lossy(&it).into_owned());
        let environment = words("environ").ok().filter(|all| all.split('\0').any(|it| it == home))?;
        let command = words("cmdline").ok()?.replace('\0', " ");
        let parent = words("status").ok()?.split_once("PPid:")?.1.split_whitespace().next()?.to_owned();
        let is_forking = fs::read(format!("/proc/{parent}/cmdline"))
            .is_ok_and(|it| String::from_utf8_lossy(&it).replace('\0', " ") == command);
        let role = match command.split(' ').nth(1) {
            // A child looks like its parent until it has become its own program.
            Some("daemon" | "holder") if is_forking => Role::Other,
            Some("daemon") if command.contains("daemon run") => Role::Daemon,
            Some("holder") => Role::Holder,
            _ if environment.contains("AGENTBOARD_HOOK_SOCKET=") => Role::Held,
            _ => Role::Other,
        };
        Some(Process { id, role, command })
    };
    let all = fs::read_dir("/proc").into_iter().flatten().flatten();
    all.filter_map(|entry| read(entry.file_name().to_str()?.parse().ok()?)).collect()
}

impl Process {
    /// Without the program's own file, in megabytes.
    pub fn memory(&self) -> Option<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.id)).ok()?;
        Some(status.split_once("RssAnon:")?.1.split_whitespace().next()?.parse::<f64>().ok()? / 1000.0)
    }
}
