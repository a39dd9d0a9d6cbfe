//! What goes wrong. The last part of the day is calm, so that one daemon's memory can be watched.

use std::{
    collections::BTreeMap,
    fmt,
    fs::{self, File},
    io,
    time::{Duration, Instant},
};

use agentboard_os::files::size_of;
use anyhow::Result;
use fastrand::Rng;

use crate::{
    day::{Day, ROOMY},
    processes::{self, Role},
};

/// As shares of the tasks that have come to their end.
const DISK_FILLS_AT: f64 = 0.2;
const CALM_FROM: f64 = 0.6;
const FULL_FOR: Duration = Duration::from_secs(5);

pub struct Mishaps<'a> {
    day: &'a Day,
    random: Rng,
    kills: BTreeMap<Role, usize>,
    filled: Option<Instant>,
    /// The daemon's, in megabytes, at each glance of the calm.
    pub memory: Vec<f64>,
}

impl<'a> Mishaps<'a> {
    pub fn new(day: &'a Day, random: Rng) -> Self {
        Self { day, random, kills: BTreeMap::new(), filled: None, memory: Vec::new() }
    }

    pub fn strike(&mut self, progress: f64) -> Result<()> {
        match self.filled {
            None if progress >= DISK_FILLS_AT => self.fill_disk()?,
            Some(since) if since.elapsed() > FULL_FOR => self.make_room()?,
            _ => {}
        }
        let all = processes::of(&self.day.world);
        let role = match self.random.u8(..20) {
            _ if progress >= CALM_FROM => {
                self.memory.extend(all.iter().find(|it| it.role == Role::Daemon).and_then(|it| it.memory()));
                return Ok(());
            }
            // A day of nothing but crashes would never end.
            _ if self.kills.values().sum::<usize>() >= self.day.tasks.len() => return Ok(()),
            0..3 => Role::Daemon,
            3..7 => Role::Holder,
            7..12 => Role::Held,
            _ => return Ok(()),
        };
        let victims = Vec::from_iter(all.iter().filter(|it| it.role == role));
        let pick = self.random.u32(..) as usize;
        if let Some(victim) = victims.get(pick % victims.len().max(1)) {
            // It may have ended by itself.
            self.day.world.sh(&format!("kill -9 {} 2>/dev/null || true", victim.id));
            *self.kills.entry(role).or_default() += 1;
        }
        Ok(())
    }

    fn fill_disk(&mut self) -> Result<()> {
        let disk = &self.day.disk;
        disk.resize(&(size_of(disk.path()) + (200 << 20)).to_string())?;
        // It ends when there is no room.
        let _ = io::copy(&mut io::repeat(0), &mut File::create(disk.path().join("filler"))?);
        self.filled = Some(Instant::now());
        Ok(())
    }

    pub fn make_room(&self) -> Result<()> {
        fs::remove_file(self.day.disk.path().join("filler")).map_or(Ok(()), |()| self.day.disk.resize(ROOMY))
    }
}

impl fmt::Display for Mishaps<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [daemons, holders, held] =
            [Role::Daemon, Role::Holder, Role::Held].map(|it| self.kills.get(&it).unwrap_or(&0));
        let disk = if self.filled.is_some() { "filled" } else { "never filled" };
        write!(
            f,
            "Killed {daemons} daemons, {holders} holders and {held} of their programs; the disk {disk}."
        )?;
        match crate::audit::trend(&self.memory) {
            Some((early, late)) => {
                write!(f, " In the calm the daemon went from {early:.0} MB to {late:.0} MB.")
            }
            None => Ok(()),
        }
    }
}
