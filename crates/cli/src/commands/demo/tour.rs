//! The demo in a terminal: one task from to-do to merge, by the real commands.

use agentboard_model::Result;
use anstream::println;

use super::{agent::REFUNDS, stage::Stage};
use crate::output::{BOLD, DIM, styled};

pub fn play(stage: &Stage) -> Result<()> {
    let steps: [(&str, &[&str]); 6] = [
        (
            "Add a repository, and say how its work is checked.",
            &["project", "add", ".", "--check", "sh test.sh"],
        ),
        ("Write a to-do. It gets a worktree and an agent of its own.", &["add", REFUNDS]),
        (
            "The script's first try fails the check, so the failure goes back to it.",
            &["task", "wait", "SHOP-1"],
        ),
        ("The task's file tells what happened.", &["task", "show", "SHOP-1"]),
        ("Review the work.", &["task", "diff", "SHOP-1"]),
        ("Land it.", &["task", "merge", "SHOP-1"]),
    ];
    for (why, arguments) in steps {
        announce(why, "agentboard", arguments);
        stage.show(&stage.binary, arguments)?;
    }
    let log = ["--no-pager", "log", "--oneline"];
    announce("It is on main, in your checkout.", "git", &log[1..]);
    stage.show("git", &log)
}

fn announce(why: &str, program: &str, arguments: &[&str]) {
    let quoted = |word: &&str| if word.contains(' ') { format!(" \"{word}\"") } else { format!(" {word}") };
    let line = format!("$ {program}{}", arguments.iter().map(quoted).collect::<String>());
    println!("\n{}\n{}", styled(DIM, format!("# {why}")), styled(BOLD, line));
}
