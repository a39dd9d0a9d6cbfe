//! A group's environment files. They are read at every start, and never copied.

use std::{fs, path::Path};

use agentboard_model::{Context, Error, Result, text::MAX_TEXT_BYTES};

use crate::Machine;

impl Machine {
    /// Those of an inner group come later, and win.
    pub(crate) fn group_variables(&self, group: Option<&str>) -> Result<Vec<(String, String)>> {
        let mut variables = Vec::new();
        for (name, group) in self.settings().lineage(group) {
            for file in &group.env_files {
                variables.extend(read(&self.home.resolve(file), name)?);
            }
        }
        Ok(variables)
    }
}

pub(crate) fn read(path: &Path, group: &str) -> Result<Vec<(String, String)>> {
    let refuse = |cause: &str, step: &str| {
        Error::refused(format!("The environment file {} of the group {group} {cause}.", path.display()))
            .hint(format!("{step}, or take it off with `agentboard group set`."))
    };
    match fs::metadata(path) {
        Ok(file) if file.is_file() && file.len() <= MAX_TEXT_BYTES as u64 => {}
        Ok(_) => return Err(refuse("is no plain file of at most 1 MiB", "Replace it")),
        Err(_) => return Err(refuse("is missing", "Put it there")),
    }
    let text = String::from_utf8(fs::read(path).context(format!("read {}", path.display()))?);
    let text = text.ok().filter(|text| !text.contains('\0'));
    let text = text.ok_or_else(|| refuse("is not UTF-8", "Save it as that"))?;
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    dotenvy::from_read_iter(text.as_bytes()).collect::<Result<_, _>>().map_err(|cause| {
        // The line itself may hold a secret.
        let at = if let dotenvy::Error::LineParse(part, _) = cause { text.find(part.trim()) } else { None };
        let line =
            at.map_or(String::new(), |at| format!(" in line {}", text[..at].matches('\n').count() + 1));
        refuse(&format!("has a mistake{line}"), "Write each line as NAME=value, with quotes around spaces")
    })
}
