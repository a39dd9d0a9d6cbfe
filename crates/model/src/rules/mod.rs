//! Approval rules: which requests are allowed without a person, and which never are.

mod danger;
mod rule;
mod shell;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use rule::{Need, Rule, is_outside};
use serde::{Deserialize, Serialize};
use shell::Part;
use utoipa::ToSchema;

use crate::{Error, Result, ToolKind, status::Request, text::one_line};

/// The set for commands that only read or test.
pub const READ_AND_TEST: &[&str] = &[
    "cat *",
    "cd *",
    "diff *",
    "echo *",
    "find *",
    "grep *",
    "head *",
    "ls *",
    "pwd",
    "rg *",
    "tail *",
    "wc *",
    "which *",
    "git blame *",
    "git branch",
    "git diff *",
    "git log *",
    "git ls-files *",
    "git show *",
    "git status *",
    "cargo check *",
    "cargo test *",
    "go test *",
    "make test",
    "npm test *",
    "npm run test *",
    "pnpm test *",
    "pytest *",
    "python -m pytest *",
    "yarn test *",
];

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
    /// Allowed in the sessions of a folder that is no project's.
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
    let needs = needs(request, place);
    let warnings: Vec<_> = dangerous.iter().map(|text| RuleList::Dangerous.parse(text)).collect();
    let is_warned_of = |rule: &Rule| match rule {
        Rule::Command { words, .. } => {
            request.tool.kind == ToolKind::Command && holds_all(&request.text, words)
        }
        _ => needs.iter().flatten().any(|need| rule.covers(need, place)),
    };
    if is_dangerous(request, needs.as_deref(), place) || warnings.iter().flatten().any(is_warned_of) {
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
            None if RuleList::Everywhere.parse(&need.rule()).is_ok_and(|it| it.covers(&need, place)) => {
                (&mut missing, need.rule())
            }
            None => return Judgement::Ask(Vec::new()),
        };
        if !list.contains(&rule) {
            list.push(rule);
        }
    }
    if missing.is_empty() { Judgement::Allowed(used) } else { Judgement::Ask(missing) }
}

/// What is written into a file is not run, so of an edit only the files' names are judged.
fn is_dangerous(request: &Request, needs: Option<&[Need]>, place: Place) -> bool {
    let own_words = match request.tool.kind {
        ToolKind::Read | ToolKind::Edit | ToolKind::Plan | ToolKind::Question => &request.tool.summary,
        _ => &request.text,
    };
    // A link may lead to a secret file.
    let arguments = needs.into_iter().flatten().flat_map(|need| match need {
        Need::Command(words) => words.as_slice(),
        Need::Read(path) | Need::Edit(path) => std::slice::from_ref(path),
        Need::Tool(_) => &[],
    });
    danger::is_dangerous(own_words)
        || request.files.iter().chain(arguments).any(|path| danger::is_dangerous(&place(path)))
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
    let (mut needs, mut has_moved) = (Vec::new(), false);
    for part in shell::parts(line)? {
        match part {
            Part::Command(words) => {
                match words.as_slice() {
                    [cd, folder] if cd == "cd" => has_moved |= !place(folder).is_empty(),
                    // Without a folder it goes home.
                    words if words.iter().any(|word| ["cd", "pushd", "popd"].contains(&word.as_str())) => {
                        return None;
                    }
                    _ => {}
                }
                needs.push(Need::Command(words));
            }
            Part::Read(_) | Part::Write(_) if has_moved => return None,
            Part::Read(file) => needs.extend(Some(place(&file)).filter(|it| is_outside(it)).map(Need::Read)),
            Part::Write(file) => needs.push(Need::Edit(place(&file))),
        }
    }
    Some(needs)
}

/// In any order, and wherever in the line.
fn holds_all(line: &str, words: &[String]) -> bool {
    let line = danger::unquoted(line);
    let held: Vec<&str> = line.split(|c: char| c.is_whitespace() || ";&|()`<>".contains(c)).collect();
    let is_held = |word: &str| held.iter().any(|it| *it == word || it.rsplit('/').next() == Some(word));
    words.iter().flat_map(|word| word.split_whitespace()).all(is_held)
}
