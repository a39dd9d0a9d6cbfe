//! The environment files of groups and conductors. They are read at every start.

use std::{env, io::ErrorKind, path::Path, sync::LazyLock};

use agentboard_journal::SessionRecord;
use agentboard_model::{Context, Error, Result, text::MAX_TEXT_BYTES};
use agentboard_os::files;
use regex::{Captures, Regex};

use crate::Machine;

impl Machine {
    /// Those of an inner group come later, and win.
    pub(crate) fn group_variables(&self, group: Option<&str>) -> Result<Vec<(String, String)>> {
        let mut variables = Vec::new();
        for (name, group) in self.settings().lineage(group) {
            for file in &group.env_files {
                variables.extend(read(&self.home.resolve(file), &format!("the group {name}"))?);
            }
        }
        Ok(variables)
    }

    /// Its group's, and over those its own if it is a conductor.
    pub(crate) fn session_variables(&self, record: &SessionRecord) -> Result<Vec<(String, String)>> {
        let (mut variables, settings) = (self.group_variables(record.group.as_deref())?, self.settings());
        if let Some((name, own)) =
            record.conductor.as_ref().and_then(|name| settings.conductors.get_key_value(name))
        {
            for file in &own.env_files {
                variables.extend(read(&self.home.resolve(file), &format!("the conductor {name}"))?);
            }
            variables.extend(own.env.clone());
        }
        Ok(variables)
    }
}

/// `owner` is such as `the group work`.
pub(crate) fn read(path: &Path, owner: &str) -> Result<Vec<(String, String)>> {
    let refuse = |cause: &str, step: &str| {
        Error::refused(format!("The environment file {} of {owner} {cause}.", path.display()))
            .hint(format!("{step}, or take it out of the settings of {owner}."))
    };
    let text = match files::read_within(path, MAX_TEXT_BYTES) {
        Err(error) if error.kind() == ErrorKind::NotFound => {
            return Err(refuse("is missing", "Put it there"));
        }
        Err(error) if error.kind() == ErrorKind::FileTooLarge => {
            return Err(refuse("is no plain file of at most 1 MiB", "Replace it"));
        }
        Err(error) if error.kind() == ErrorKind::InvalidData => None,
        read => Some(read.context(format!("read {}", path.display()))?).filter(|text| !text.contains('\0')),
    };
    let text = text.ok_or_else(|| refuse("is not UTF-8", "Save it as that"))?;
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
    let text = with_plain_references(&text).map_err(|line| {
        refuse(
            &format!("has a command, or a variable that is not set, in line {line}"),
            "Put single quotes around a value with a $ in it",
        )
    })?;
    dotenvy::from_read_iter(text.as_bytes()).collect::<Result<_, _>>().map_err(|cause| {
        // The line itself may hold a secret.
        let at = if let dotenvy::Error::LineParse(part, _) = cause { text.find(part.trim()) } else { None };
        let line =
            at.map_or(String::new(), |at| format!(" in line {}", text[..at].matches('\n').count() + 1));
        refuse(&format!("has a mistake{line}"), "Write each line as NAME=value, with quotes around spaces")
    })
}

/// A comment, a quoted text or a bare word.
static WORD: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(?m)(?:^|\s)#.*|'[^']*'|"(?:[^"\\]|\\.)*"|(?:[^\s'"\\]|\\.)+"#).expect("valid")
});
static SPECIAL: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"\\.|\$\{(\w+)\}|\$(\w*)|`").expect("valid"));

/// With `$NAME` and `~/` written as `${NAME}`, the one form that dotenvy reads as a shell does. It would make
/// nothing of a variable that is not set, so the error is the line of one, or of a command.
fn with_plain_references(text: &str) -> Result<String, usize> {
    let mut mistake = None;
    let plain = WORD.replace_all(text, |word: &Captures| {
        let (before, word) = (&text[..word.get_match().start()], &word[0]);
        if word.trim_start().starts_with(['#', '\'']) {
            return word.to_owned();
        }
        let is_set = |name: &str| {
            let sets = |line: &str| {
                line.split_once('=').is_some_and(|(key, _)| key.split_whitespace().last() == Some(name))
            };
            !name.is_empty() && (env::var(name).is_ok() || before.lines().any(sets))
        };
        let word = if word.starts_with('"') { word.into() } else { word.replacen("=~/", "=${HOME}/", 1) };
        let reference = |found: &Captures| match found.get(1).or(found.get(2)).map(|name| name.as_str()) {
            Some(name) if is_set(name) => format!("${{{name}}}"),
            _ => {
                mistake = mistake.or((!found[0].starts_with('\\')).then(|| before.matches('\n').count() + 1));
                found[0].to_owned()
            }
        };
        SPECIAL.replace_all(&word, reference).into_owned()
    });
    mistake.map_or(Ok(plain.into()), Err)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn values(text: &str) -> Result<Vec<String>> {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        read(file.path(), "work").map(|all| all.into_iter().map(|(_, value)| value).collect())
    }

    #[test]
    fn a_value_is_what_a_shell_would_make_of_it_or_else_is_refused_by_its_line() {
        let text =
            "# it's $5\nMY_KEY=k\nA=$MY_KEY/x # or $B\nB=\"it's ${MY_KEY}\\$\"\nC='pa$sword'\nD=~/work";
        let work = format!("{}/work", env::var("HOME").unwrap());
        assert_eq!(values(text).unwrap(), ["k", "k/x", "it's k$", "pa$sword", &work]);
        assert_eq!(values("# note\rA=1\r\nB=2\r").unwrap(), ["1", "2"]);
        for line in ["A=pa$sword", "A=\"$(pass show x)\"", "A=${NOT_SET_HERE}", "A=`id`", "A=${B:-c}"] {
            let message = values(&format!("B=1\n{line}")).unwrap_err().message;
            assert!(message.contains("in line 2") && !message.contains("sword"), "{message}");
        }
    }
}
