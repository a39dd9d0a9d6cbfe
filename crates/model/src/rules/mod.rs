//! Approval rules: which requests are allowed without a person, and which never are.

mod danger;
mod read_and_test;
mod rule;
mod shell;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

pub use read_and_test::read_and_test;
use rule::{Need, Rule, is_outside};
use serde::{Deserialize, Serialize};
use shell::Part;
use utoipa::ToSchema;

use crate::{Error, Result, ToolKind, status::Request, text::one_line};

/// A longer command is not likely to come again word for word.
const MAX_OFFERED_BYTES: usize = 300;
/// Each `cd` doubles the folders that a later command may run in, since it may fail.
const MAX_FOLDERS: usize = 8;

/// Resolves a path that a request names. The result is relative to the session's folder, and empty for that
/// folder itself; it is absolute if it lies outside.
pub type Place<'a> = &'a dyn Fn(&str) -> String;

/// A list of rules in `config.toml`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, ToSchema)]
#[serde(tag = "kind", content = "name", rename_all = "snake_case")]
pub enum RuleList {
    /// Allowed in every session.
    Everywhere,
    /// Allowed in a project's sessions.
    Project(String),
    /// Allowed in the sessions that run in this very folder.
    #[schema(value_type = String)]
    Folder(PathBuf),
    /// Dangerous, beside the built-in kinds.
    Dangerous,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct ListedRule {
    pub list: RuleList,
    pub rule: String,
    /// Why it is not in use.
    pub problem: Option<Error>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct RuleListing {
    pub rules: Vec<ListedRule>,
    /// The set for commands that only read or test, which is not in use until it is added.
    pub read_and_test: Vec<String>,
}

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct RuleChange {
    pub list: RuleList,
    #[serde(default)]
    pub add: Vec<String>,
    #[serde(default)]
    pub remove: Vec<String>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Judgement {
    Dangerous,
    /// By these rules.
    Allowed(Vec<String>),
    /// With the rules that would allow it. There are none if it is not understood.
    Ask(Vec<String>),
}

impl std::fmt::Display for RuleList {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Everywhere => write!(f, "allowed everywhere"),
            Self::Project(slug) => write!(f, "allowed in the project {slug}"),
            Self::Folder(folder) => write!(f, "allowed in the folder {}", folder.display()),
            Self::Dangerous => write!(f, "dangerous"),
        }
    }
}

impl RuleList {
    /// Fails with why the rule cannot be used in this list.
    pub fn check(&self, text: &str) -> Result<()> {
        self.parse(text).map(drop)
    }

    fn parse(&self, text: &str) -> Result<Rule> {
        let parsed = text.parse().and_then(|rule: Rule| match self {
            Self::Dangerous => Ok(rule),
            Self::Folder(folder) if folder.is_relative() && !folder.starts_with("~") => {
                Err(format!("is for `{}`, which is no full path", folder.display()))
            }
            _ if rule.allows_any_command() => Err("would allow any command".into()),
            _ if danger::is_dangerous(text) => Err("is dangerous, which no rule can allow".into()),
            _ => Ok(rule),
        });
        parsed.map_err(|cause| {
            Error::usage(format!("The rule `{}` {cause}.", one_line(text, 200)))
                .hint("Rules look like `git status`, `npm test *`, `edit: src/**`, `read: docs/*` and `tool: WebFetch`.")
        })
    }
}

/// `allowing` and `dangerous` are the rules that apply to the request's session, as they were written.
pub fn judge(request: &Request, allowing: &[String], dangerous: &[String], place: Place) -> Judgement {
    let request = &Request { text: whole_text(request, place), ..request.clone() };
    let needs = needs(request, place);
    let warnings: Vec<_> = dangerous.iter().map(|text| RuleList::Dangerous.parse(text)).collect();
    let paths = paths(request, needs.as_deref(), place);
    let words = if request.tool.kind == ToolKind::Command { rough_words(&request.text) } else { Vec::new() };
    let is_warned_of = |rule: &Rule| match rule {
        Rule::Command { words: wanted, .. } => holds_all(&words, wanted),
        // Whether a command reads a file that it names, or writes it, is not known.
        _ if paths.iter().chain(&words).any(|path| !words.is_empty() && rule.matches_path(path)) => true,
        _ => needs.iter().flatten().any(|need| rule.covers(need, place)),
    };
    if is_dangerous(request, &paths) || warnings.iter().flatten().any(is_warned_of) {
        return Judgement::Dangerous;
    }
    // A dangerous rule that does not parse may have been meant for this very request.
    let Some(needs) = needs.filter(|_| warnings.iter().all(Result::is_ok)) else {
        return Judgement::Ask(Vec::new());
    };
    let rules: Vec<_> =
        allowing.iter().filter_map(|text| Some((text, RuleList::Everywhere.parse(text).ok()?))).collect();
    let (mut used, mut missing) = (Vec::new(), Vec::new());
    for need in needs {
        let (list, rule) = match rules.iter().find(|(_, rule)| rule.covers(&need, place)) {
            Some((text, _)) => (&mut used, (*text).clone()),
            None if can_be_offered(&need, place) => (&mut missing, need.rule()),
            None => return Judgement::Ask(Vec::new()),
        };
        if !list.contains(&rule) {
            list.push(rule);
        }
    }
    if missing.is_empty() { Judgement::Allowed(used) } else { Judgement::Ask(missing) }
}

/// Its text, which for a command that runs outside the session's folder itself begins by going there.
pub fn whole_text(request: &Request, place: Place) -> String {
    match request.folder.as_deref().map(place).filter(|folder| !folder.is_empty()) {
        Some(folder) => format!("cd {} && {}", shell_words::quote(&folder), request.text),
        None => request.text.clone(),
    }
}

fn can_be_offered(need: &Need, place: Place) -> bool {
    let rule = need.rule();
    rule.len() <= MAX_OFFERED_BYTES
        && !rule.contains('\n')
        && RuleList::Everywhere.parse(&rule).is_ok_and(|rule| rule.covers(need, place))
}

/// Where its files and arguments lead. A link may lead to a secret file.
fn paths(request: &Request, needs: Option<&[Need]>, place: Place) -> Vec<String> {
    let of_need = |need: &Need| match need {
        Need::Command { words, folders } => {
            words.iter().flat_map(|word| places(word, folders, place)).collect()
        }
        Need::Read(path) | Need::Edit(path) => vec![path.clone()],
        Need::Tool(_) => Vec::new(),
    };
    request
        .files
        .iter()
        .map(|file| place(file))
        .chain(needs.into_iter().flatten().flat_map(of_need))
        .collect()
}

/// Where a path leads from each of these folders.
fn places(path: &str, folders: &[String], place: Place) -> Vec<String> {
    folders.iter().map(|folder| place(&Path::new(folder).join(path).to_string_lossy())).collect()
}

/// What is written into a file is not run, so of an edit only the files' names are judged.
fn is_dangerous(request: &Request, paths: &[String]) -> bool {
    let own_words = match request.tool.kind {
        ToolKind::Read | ToolKind::Edit | ToolKind::Plan | ToolKind::Question => &request.tool.summary,
        _ => &request.text,
    };
    paths.iter().chain([own_words]).any(|text| danger::is_dangerous(text))
}

/// None if it is not understood.
fn needs(request: &Request, place: Place) -> Option<Vec<Need>> {
    let files = request.files.iter().map(|file| place(file));
    let needs: Vec<Need> = match request.tool.kind {
        _ if request.vague => return None,
        ToolKind::Command => command_needs(&request.text, place)?,
        ToolKind::Read => files.map(Need::Read).collect(),
        ToolKind::Edit => files.map(Need::Edit).collect(),
        ToolKind::Other => vec![Need::Tool(request.tool.name.clone())],
        ToolKind::Question | ToolKind::Plan | ToolKind::Trust => return None,
    };
    Some(needs).filter(|needs| !needs.is_empty())
}

fn command_needs(line: &str, place: Place) -> Option<Vec<Need>> {
    let (mut needs, mut folders) = (Vec::new(), vec![String::new()]);
    for part in shell::parts(line)? {
        match part {
            Part::Command(words) => {
                needs.push(Need::Command { words: words.clone(), folders: folders.clone() });
                match words.as_slice() {
                    [cd, folder] if cd == "cd" && folders.len() < MAX_FOLDERS => {
                        folders.extend(places(folder, &folders, place));
                        folders.sort();
                        folders.dedup();
                    }
                    // Without a folder it goes home.
                    words if words.iter().any(|word| ["cd", "pushd", "popd"].contains(&word.as_str())) => {
                        return None;
                    }
                    _ => {}
                }
            }
            Part::Read(_) | Part::Write(_) if folders.len() > 1 => return None,
            Part::Read(file) => needs.extend(Some(place(&file)).filter(|it| is_outside(it)).map(Need::Read)),
            Part::Write(file) => needs.push(Need::Edit(place(&file))),
        }
    }
    Some(needs)
}

/// Those of any line, even one that is not understood.
fn rough_words(line: &str) -> Vec<String> {
    let line = danger::unquoted(line);
    let words = line.split(|c: char| c.is_whitespace() || ";&|()`<>".contains(c));
    words.map(|word| word.strip_prefix("./").unwrap_or(word).to_owned()).collect()
}

/// In any order.
fn holds_all(held: &[String], wanted: &[String]) -> bool {
    let is_held = |word: &str| held.iter().any(|it| it == word || it.rsplit('/').next() == Some(word));
    wanted.iter().flat_map(|word| word.split_whitespace()).all(|word| is_held(word.trim_start_matches("./")))
}
