//! The demo's agent: a script that gets it wrong once, and right after the check has failed.

use std::fs;

use agentboard_model::{Context, Result};

use crate::output::say;

pub const FILE: &str = "refund.sh";

const TRUNCATING: &str = "$1 * $2 / 100";
const ROUNDING_UP: &str = "($1 * $2 + 99) / 100";
const ROUNDING: &str = "($1 * $2 + 50) / 100";

pub fn run(prompt: &str) -> Result<()> {
    say("Scripted demo agent (a fixed script, not an AI model)");
    let (old, new, summary) = match prompt.contains("check failed") {
        false => (TRUNCATING, ROUNDING_UP, "Round refunds up"),
        true => (ROUNDING_UP, ROUNDING, "Round refunds to the nearest cent"),
    };
    let edited = fs::read_to_string(FILE).and_then(|code| fs::write(FILE, code.replace(old, new)));
    edited.context(format!("edit {FILE}"))?;
    say(format!("DONE: {summary}"));
    Ok(())
}
