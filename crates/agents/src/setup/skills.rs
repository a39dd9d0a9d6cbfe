//! The skills that come with agentboard; see `skills/`.

use std::{
    fs,
    path::{Path, PathBuf},
};

use agentboard_model::{Context, Error, Result};
use agentboard_os::{digest, environment::Environment, files};

use super::write_with_folder;
use crate::Agent;

macro_rules! skills {
    ($($name:literal),*) => { [$(($name, include_str!(concat!("../../skills/", $name, ".md")))),*] };
}

const SKILLS: [(&str, &str); 3] =
    skills!["agentboard-save-context", "agentboard-work-task", "agentboard-hand-off"];
/// Opens a skill's last line, whose digest tells an older version of ours from one that a person has edited.
const SEAL: &str = "<!-- agentboard ";

impl Agent {
    /// None for an agent that takes none.
    pub fn has_skills(&self, environment: &Environment) -> Option<bool> {
        Some(self.skill_files(environment)?.iter().all(|(path, _)| path.exists()))
    }

    /// One that has been edited is neither replaced nor removed.
    pub fn set_skills(&self, wanted: bool, environment: &Environment) -> Result<()> {
        let skills = self.skill_files(environment).ok_or_else(|| {
            Error::refused(format!("We do not know where {} keeps skills.", self.label()))
                .hint("They can be installed into claude, codex and gemini.")
        })?;
        for (path, _) in &skills {
            if is_edited(path)? {
                return Err(Error::refused(format!(
                    "{} has been edited, so nothing was changed.",
                    path.display()
                ))
                .hint("Move or remove it, then try again."));
            }
        }
        if !wanted {
            return self.remove_skills(environment).map(drop);
        }
        skills.iter().try_for_each(|(path, text)| {
            write_with_folder(path, &sealed(&format!("{text}\n")))
                .context(format!("write {}", path.display()))
        })
    }

    /// Returns whether there were any, and those that stay because they have been edited.
    pub(super) fn remove_skills(&self, environment: &Environment) -> Result<(bool, Vec<PathBuf>)> {
        let (mut removed, mut edited) = (false, Vec::new());
        for (path, _) in self.skill_files(environment).into_iter().flatten().filter(|(path, _)| path.exists())
        {
            if is_edited(&path)? {
                edited.push(path);
                continue;
            }
            fs::remove_file(&path).context(format!("remove {}", path.display()))?;
            let _ = path.parent().map(fs::remove_dir);
            removed = true;
        }
        Ok((removed, edited))
    }

    fn skill_files(&self, environment: &Environment) -> Option<[(PathBuf, &'static str); 3]> {
        let folder = self.own_path(self.manifest().skills.as_ref()?, environment)?;
        Some(SKILLS.map(|(name, text)| (folder.join(name).join("SKILL.md"), text)))
    }
}

fn is_edited(path: &Path) -> Result<bool> {
    let old = files::read_if_present(path).context(format!("read {}", path.display()))?;
    Ok(old.is_some_and(|old| old.rsplit_once(SEAL).is_none_or(|(text, _)| sealed(text) != old)))
}

fn sealed(text: &str) -> String {
    format!("{text}{SEAL}{} -->\n", &digest(text)[..12])
}
