//! The user's ground rules, as a marked block of a CLI's instructions file.

use std::{
    fs,
    path::{Path, PathBuf},
};

use agentboard_model::{Context, Error, Result};
use agentboard_os::{environment::Environment, files};

use super::write_with_folder;
use crate::Agent;

const MARK: &str = "<!-- agentboard:ground-rules:";
const START: &str = "<!-- agentboard:ground-rules:start";
const END: &str = "<!-- agentboard:ground-rules:end -->";
const MAX_BYTES: usize = 32 << 10;

pub fn require_usable(rules: &str) -> Result<()> {
    if rules.len() > MAX_BYTES {
        Err(Error::usage("The ground rules are over the limit of 32 KiB.").hint("Move details into notes."))
    } else if rules.contains(MARK) {
        Err(Error::usage("The ground rules hold a marker of their own block.").hint("Leave those lines out."))
    } else {
        Ok(())
    }
}

impl Agent {
    pub fn instructions_file(&self, environment: &Environment) -> Option<PathBuf> {
        let paths = self.instructions_files(environment);
        paths.iter().find(|path| path.exists()).or(paths.last()).cloned()
    }

    /// Empty rules remove the block. Returns whether a file has changed.
    pub fn apply_ground_rules(&self, rules: &str, environment: &Environment) -> Result<bool> {
        require_usable(rules)?;
        let paths = match rules {
            "" => self.instructions_files(environment),
            _ => Vec::from_iter(self.instructions_file(environment)),
        };
        paths.iter().try_fold(false, |changed, path| Ok(apply(path, rules)? || changed))
    }

    fn instructions_files(&self, environment: &Environment) -> Vec<PathBuf> {
        self.manifest().instructions.iter().filter_map(|path| self.own_path(path, environment)).collect()
    }
}

fn apply(path: &Path, rules: &str) -> Result<bool> {
    let old = files::read_if_present(path).context(format!("read {}", path.display()))?.unwrap_or_default();
    let new = with_block(&old, rules).ok_or_else(|| {
        Error::failed(format!("The markers of the ground rules in {} are not one pair.", path.display()))
            .hint("Remove them, with what they were around, and save the rules again.")
    })?;
    let written = match new {
        _ if new == old => Ok(()),
        _ if new.is_empty() && !path.is_symlink() => fs::remove_file(path),
        _ => write_with_folder(path, &new),
    };
    written.context(format!("write {}", path.display())).map(|()| new != old)
}

/// None if its markers are damaged. A block at the end comes and goes with one line break before it.
fn with_block(text: &str, rules: &str) -> Option<String> {
    let line_break = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let block = format!("{START} (change them in agentboard) -->\n{rules}\n{END}").replace('\n', line_break);
    let (before, after) = match (text.matches(MARK).count(), text.find(START), text.find(END)) {
        (0, ..) if rules.is_empty() => return Some(text.into()),
        (0, ..) => {
            return Some(format!(
                "{text}{}{block}{line_break}",
                if text.is_empty() { "" } else { line_break }
            ));
        }
        (2, Some(start), Some(end)) if start < end => (&text[..start], &text[end + END.len()..]),
        _ => return None,
    };
    Some(match after.strip_prefix(line_break).unwrap_or(after) {
        _ if !rules.is_empty() => format!("{before}{block}{after}"),
        "" => before.strip_suffix(line_break).unwrap_or(before).into(),
        after => format!("{before}{after}"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_comes_changes_and_goes_without_a_trace() {
        for own in ["", "Mine.", "Mine.\n", "\u{feff}Mine.\r\n\r\nMore.\r\n"] {
            let changed = with_block(&with_block(own, "One.").unwrap(), "Two.\nThree.").unwrap();
            assert!(changed.starts_with(own) && changed.contains("Three.") && !changed.contains("One."));
            assert_eq!(with_block(&changed, "").unwrap(), own);
        }
        assert_eq!(with_block(&format!("{START} -->\nHalf.\nMine."), "One."), None);
    }
}
