//! The board, on a disk of its own, with its repositories, agents and tasks.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::Command,
    time::Instant,
};

use agentboard_model::Task;
use agentboard_testkit::{
    RealAgent, World,
    model::{ScriptedModel, Step},
};
use anyhow::{Result, ensure};
use fastrand::Rng;
use tempfile::TempDir;

use crate::{
    Options,
    plan::{PROJECTS, Planned, SQUASHING, plan},
};

const CHECK: &str =
    "test ! -e broken && ! grep -q '^<<<<<<<' shared && test \"$(ls | grep -c '^flag-')\" -le 1\n";
const AGENTS: &str = "[queue]\nparallel = 20\nroute = false\n[sessions]\nmodel_titles = false\ntmux = false\n\
    [agents.runner]\ncommand = ['sh', '-c', '. ~/work.sh', '{prompt}']\n\
    [agents.talker]\ncommand = ['acp-agent']\nacp = true\nenv.ACP_LINE = '. ~/work.sh'\n\
    [agents.claude]\npermissions = 'ask'";
pub const ROOMY: &str = "8g";

/// Its fields end in this order.
pub struct Day {
    pub world: World,
    pub tasks: Vec<Planned>,
    pub began: Instant,
    pub model: ScriptedModel,
    pub disk: Disk,
    ledger: TempDir,
}

pub struct Disk(TempDir);

impl Day {
    pub fn begin(options: &Options, random: &mut Rng) -> Result<Self> {
        let (disk, ledger) = (Disk::mount()?, TempDir::with_prefix("soak-")?);
        let model =
            ScriptedModel::start([("", vec![Step::Ask("sh ~/work.sh"), Step::Say("DONE: Made it.")])]);
        let mut world = World::within(disk.path(), fs::canonicalize(&options.binary)?);
        let real = if options.scripted_only { &[][..] } else { &[RealAgent::Claude, RealAgent::Codex] };
        real.iter().for_each(|agent| world.install_agent(*agent, &model, false));
        world.set_env("LEDGER", ledger.path());
        world.write("work.sh", include_str!("work.sh"));
        agentboard_os::files::link(&world.path("bin/soak"), &env::current_exe()?)?;
        world.configure(AGENTS);
        for project in PROJECTS {
            world.write(format!("{project}/check"), CHECK);
            world.sh(&format!(
                "cd ~/{project}; git init -q; echo Begun > shared; git add .; git commit -qm Check"
            ));
            let (folder, key) = (format!("../{project}"), project.to_uppercase());
            let style = if project == SQUASHING { "squash" } else { "merge" };
            world.ok(&["project", "add", &folder, "--key", &key, "--check", "sh check", "--merge", style]);
        }
        world.ok(&["project", "set", PROJECTS[1], "--auto-merge", "true"]);
        world.ok(&["account", "add", "spare", "--agent", "talker"]);
        for account in ["runner", "talker", "spare"] {
            world.ok(&["account", "limit", account, "20"]);
        }

        let tasks = plan(options.tasks, &Vec::from_iter(real.iter().map(|it| it.name())), random);
        ["plans", "done"].iter().try_for_each(|folder| fs::create_dir(ledger.path().join(folder)))?;
        world.ok(&["queue", "off"]);
        for Planned { id, project, kind, agent, after, length } in &tasks {
            fs::write(ledger.path().join("plans").join(id), format!("{kind} {length}\n"))?;
            let (line, after) = (
                format!("some {kind} work @{agent} +{project}"),
                after.iter().flat_map(|it| ["--after", it]),
            );
            let made = world.json(&Vec::from_iter(["add", &line].into_iter().chain(after)));
            ensure!(made[0]["id"] == **id, "{id} became {}", made[0]["id"]);
        }
        world.ok(&["queue", "on"]);
        Ok(Self { world, tasks, began: Instant::now(), model, disk, ledger })
    }

    /// None while the daemon is away.
    pub fn board(&self) -> Option<Vec<Task>> {
        serde_json::from_str(&self.world.run(&["--json", "task", "list", "--all"]).stdout).ok()
    }

    /// The `files` or the `commits` that agents have made, each with its task.
    pub fn noted(&self, what: &str) -> Vec<(String, String)> {
        let lines = fs::read_to_string(self.ledger.path().join(what)).unwrap_or_default();
        lines
            .lines()
            .filter_map(|line| line.split_once(' '))
            .map(|(task, it)| (task.into(), it.into()))
            .collect()
    }

    /// The disk goes with this process, so what is on it is copied.
    pub fn keep(&self) -> Result<PathBuf> {
        let kept = TempDir::with_prefix_in("soak-kept-", "/var/tmp")?.keep();
        Command::new("cp")
            .arg("-a")
            .args([self.world.path(""), self.ledger.path().into()])
            .arg(&kept)
            .output()?;
        Ok(kept)
    }
}

impl Disk {
    fn mount() -> Result<Self> {
        let disk = Self(TempDir::with_prefix_in("soak-", "/var/tmp")?);
        disk.call(&["-t", "tmpfs", "-o", &format!("size={ROOMY}"), "tmpfs"]).map(|()| disk)
    }

    pub fn path(&self) -> &Path {
        self.0.path()
    }

    /// It fails if more than that is in use.
    pub fn resize(&self, size: &str) -> Result<()> {
        self.call(&["-o", &format!("remount,size={size}")])
    }

    fn call(&self, options: &[&str]) -> Result<()> {
        let mounted = Command::new("mount").args(options).arg(self.path()).output()?;
        ensure!(mounted.status.success(), "{}", String::from_utf8_lossy(&mounted.stderr));
        Ok(())
    }
}

impl Drop for Disk {
    fn drop(&mut self) {
        let _ = Command::new("umount").arg("--lazy").arg(self.path()).status();
    }
}
