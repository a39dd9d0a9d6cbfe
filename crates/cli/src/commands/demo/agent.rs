//! The demo's agent: a fixed script for each of the demo's tasks. It gets refunds wrong once, and right after
//! the check has failed.

use std::{
    fs::{self, File},
    io::{self, Write},
    thread,
    time::Duration,
};

use agentboard_model::{Context, Result};
use anstream::println;

use crate::output::{DIM, GOOD, WORKING, say, styled};

pub const REFUNDS: &str = "Fix the rounding of refunds";
pub const COUPONS: &str = "Remove the old coupon code";
pub const SEARCH: &str = "Speed up product search";
pub const TAX: &str = "Round the tax on an order";

const TRUNCATING: &str = "$1 * $2 / 100";
const ROUNDING_UP: &str = "($1 * $2 + 99) / 100";
const ROUNDING: &str = "($1 * $2 + 50) / 100";

pub fn run(prompt: &str) -> Result<()> {
    println!("{}", styled(DIM, "Scripted demo agent (a fixed script, not an AI model)"));
    say(work(prompt).context("edit the demo's files")?);
    Ok(())
}

/// Returns its last words.
fn work(prompt: &str) -> io::Result<&'static str> {
    let (title, has_been_here) =
        (prompt.lines().next().unwrap_or_default(), prompt.contains("earlier attempt"));
    let refund = fs::read_to_string("refund.sh")?;
    Ok(match title {
        REFUNDS if refund.contains(TRUNCATING) => {
            edit("refund.sh", &refund.replace(TRUNCATING, ROUNDING_UP))?;
            append("test.sh", "expect 999 10 100\nexpect 1001 10 100")?;
            "DONE: Round refunds up"
        }
        REFUNDS if refund.contains(ROUNDING_UP) => {
            edit("refund.sh", &refund.replace(ROUNDING_UP, ROUNDING))?;
            "DONE: Round refunds to the nearest cent, with tests on both sides of a half"
        }
        COUPONS if !has_been_here => {
            fs::remove_file("coupons.sh")?;
            "DONE: Remove coupons.sh, which nothing calls"
        }
        TAX if !has_been_here => "BLOCKED: Should tax be rounded per line or per order?",
        SEARCH if !has_been_here => {
            // Long enough to be looked at.
            for part in 1..=600 {
                println!("{} part {part} of 600 {}", styled(WORKING, "Indexing"), styled(GOOD, "✓"));
                thread::sleep(Duration::from_secs(3));
            }
            append("NOTES.md", "- Product search uses an index.")?;
            "DONE: Index the catalogue"
        }
        _ => {
            append("NOTES.md", &format!("- {title}"))?;
            "DONE: A script cannot do this, so it made a note in NOTES.md"
        }
    })
}

fn edit(file: &str, text: &str) -> io::Result<()> {
    println!("{} {file}", styled(WORKING, "Edit"));
    fs::write(file, text)
}

fn append(file: &str, lines: &str) -> io::Result<()> {
    println!("{} {file}", styled(WORKING, "Edit"));
    writeln!(File::options().append(true).create(true).open(file)?, "{lines}")
}
