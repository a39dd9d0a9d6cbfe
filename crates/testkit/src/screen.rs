//! A real X display with a window manager, for one world, and a person's keys on it.

use std::{
    io::{BufRead, BufReader},
    process::{Child, Stdio},
};

use crate::{World, spin};

pub struct Screen([Child; 2]);

impl Screen {
    pub fn start(world: &mut World) -> Self {
        ["Xvfb", "openbox", "xdotool"].iter().for_each(|program| world.install(program));
        let mut server = world.command("Xvfb");
        let mut server = server
            .args(["-displayfd", "1", "-screen", "0", "1440x900x24"])
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let number = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        world.set_env("DISPLAY", format!(":{number}"));
        let manager = world.command("openbox").stderr(Stdio::null()).spawn().unwrap();
        spin(|| world.command("xdotool").arg("get_num_desktops").output().unwrap().status.success());
        Self([manager, server])
    }
}

impl Drop for Screen {
    fn drop(&mut self) {
        // Not killed, so that the server takes its socket with it.
        for program in &mut self.0 {
            let _ = std::process::Command::new("sh").args(["-c", &format!("kill {}", program.id())]).status();
            let _ = program.wait();
        }
    }
}

impl World {
    /// Waits until the window with this title has the keyboard.
    #[track_caller]
    pub fn await_focus(&self, title: &str) {
        let mut last = None;
        spin(|| {
            let focused = self.sh("xdotool getactivewindow getwindowname 2>/dev/null || true");
            if last.replace(focused.clone()).as_ref() != Some(&focused) {
                eprintln!("In front: {focused}");
            }
            focused == title
        });
    }

    pub fn shows_window(&self, pattern: &str) -> bool {
        !self.sh(&format!("xdotool search --onlyvisible --name '{pattern}' 2>/dev/null || true")).is_empty()
    }

    /// With `SCREENSHOTS` set to a folder, and ImageMagick, it leaves a picture there.
    pub fn take_picture(&self, name: &str) {
        if let Ok(folder) = std::env::var("SCREENSHOTS") {
            let mut import = self.command(which::which("import").expect("pictures need ImageMagick"));
            import
                .args(["-pause", "2", "-window", "root", &format!("{folder}/{name}.png")])
                .status()
                .unwrap();
        }
    }
}
