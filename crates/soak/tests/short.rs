use std::{path::Path, process::Command};

#[test]
fn a_short_day_of_crashes_and_a_full_disk_loses_no_work_and_leaks_nothing() {
    let soak = Path::new(env!("CARGO_BIN_EXE_agentboard-soak"));
    let mut day = Command::new(soak);
    let day = day
        .arg(soak.with_file_name("agentboard"))
        .args(["--tasks", "9", "--scripted-only"])
        .output()
        .unwrap();
    let report = String::from_utf8_lossy(&[day.stdout, day.stderr].concat()).into_owned();
    assert!(day.status.success(), "{report}");
}
