//! While work runs: keeping the machine awake, and noticing when it has slept all the same.

use std::{sync::Arc, time::Duration};

use agentboard_model::{Time, naps::LOOK_INTERVAL};
use agentboard_os::command::Command;
use tokio::{process::Child, sync::watch};

use crate::Machine;

/// Each keeps the machine awake until its input closes. So a daemon that is
/// killed leaves nothing behind.
const INHIBITOR: &[&str] = if cfg!(target_os = "macos") {
    &["caffeinate", "-i", "cat"]
} else if cfg!(windows) {
    // That call is Win32's. Its flags say: the system is needed, until further notice.
    &[
        "powershell",
        "-NoProfile",
        "-Command",
        "$it = Add-Type -PassThru -Name Power -MemberDefinition \
      '[DllImport(\"kernel32\")] public static extern uint SetThreadExecutionState(uint flags);'; \
      $it::SetThreadExecutionState(2147483649); [Console]::In.ReadToEnd()",
    ]
} else {
    &["systemd-inhibit", "--what=idle:sleep", "--who=agentboard", "--why=Agents are working", "cat"]
};

/// Send it whether the queue has work.
pub fn start(machine: Arc<Machine>) -> watch::Sender<bool> {
    let (sender, mut has_work) = watch::channel(false);
    tokio::spawn(async move {
        let (mut inhibitor, mut commands) = (None, machine.commands.watch());
        loop {
            let is_busy = *has_work.borrow_and_update() | (*commands.borrow_and_update() > 0);
            machine.naps.lock().set_watched(is_busy, Time::now());
            if !(is_busy && machine.settings().queue.keep_awake) {
                inhibitor = None;
            } else if inhibitor.is_none() {
                inhibitor = Some(inhibit(&machine).await);
            }
            tokio::select! {
                changed = has_work.changed() => if changed.is_err() { return },
                _ = commands.changed() => {}
                () = tokio::time::sleep(LOOK_INTERVAL), if is_busy => {}
            }
        }
    });
    sender
}

/// None on a machine without that program, which is usually one that never sleeps.
async fn inhibit(machine: &Machine) -> Option<Child> {
    let command = Command::new(INHIBITOR[0], &machine.surroundings().await.environment, Duration::MAX);
    command
        .args(&INHIBITOR[1..])
        .converse()
        .inspect_err(|cause| tracing::debug!("{} did not start: {cause}", INHIBITOR[0]))
        .ok()
}
