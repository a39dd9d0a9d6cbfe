//! One rule, and what it covers.

use std::{path::Path, str::FromStr, sync::LazyLock};

use glob::{MatchOptions, Pattern};
use regex::Regex;

use super::{
    Place, places,
    read_and_test::is_doubtful_flag,
    shell::{self, Part},
};

const MAX_BYTES: usize = 8 << 10;

/// Programs whose arguments are another command.
const WRAPPERS: &str = "bash builtin command dash env eval exec fish ksh nice nohup setsid sh source stdbuf time \
                        timeout watch xargs zsh .";

/// Flags with which a program that only reads would run another, or write.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    let flags = r"-?(exec(dir)?|toolexec|ok(dir)?|delete|fprint[0f]?|fls)|-(pre|hostname-bin|ou\w*|ext(-\w*)?|config|script-shell)";
    Regex::new(&format!("^-({flags})(=|$)")).expect("valid")
});

#[derive(Debug, Clone, PartialEq)]
pub enum Rule {
    /// `open`: it ends in `*`, which stands for further arguments.
    Command {
        words: Vec<String>,
        open: bool,
    },
    Read(Pattern),
    Edit(Pattern),
    Tool(String),
}

/// One thing that a request would do. A path is relative to the session's folder, unless it lies outside.
#[derive(Debug, Clone, PartialEq)]
pub enum Need {
    /// With each folder that it may run in.
    Command {
        words: Vec<String>,
        folders: Vec<String>,
    },
    Read(String),
    Edit(String),
    Tool(String),
}

/// The error completes "The rule … ".
impl FromStr for Rule {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if text.len() > MAX_BYTES {
            return Err("is over the limit of 8 KiB".into());
        }
        let files = |pattern: &str| {
            Pattern::new(pattern).map_err(|cause| format!("has a bad pattern: {}", cause.msg))
        };
        match text.split_once(':').map(|(kind, rest)| (kind.to_ascii_lowercase(), rest.trim())) {
            Some((kind, "")) if ["read", "edit", "tool"].contains(&kind.as_str()) => {
                Err(format!("names nothing after `{kind}:`"))
            }
            Some((kind, pattern)) if kind == "read" => files(pattern).map(Self::Read),
            Some((kind, pattern)) if kind == "edit" => files(pattern).map(Self::Edit),
            Some((kind, name)) if kind == "tool" => Ok(Self::Tool(name.into())),
            _ => {
                let start = text.strip_suffix(" *");
                match shell::parts(start.unwrap_or(text)).as_deref() {
                    Some([Part::Command(words)]) => {
                        Ok(Self::Command { words: words.clone(), open: start.is_some() })
                    }
                    _ => Err("is not one command of plain words, with at most a `*` at its end".into()),
                }
            }
        }
    }
}

impl Rule {
    pub fn allows_any_command(&self) -> bool {
        let Self::Command { words, open: true } = self else { return false };
        let program = words.iter().find(|word| !word.contains('=')).and_then(|word| word.rsplit('/').next());
        let names_no_script = words.iter().skip(1).all(|word| !word.contains(['.', '/']));
        names_no_script && WRAPPERS.split_whitespace().any(|wrapper| Some(wrapper) == program)
    }

    pub fn covers(&self, need: &Need, place: Place) -> bool {
        match (self, need) {
            (Self::Command { words, open }, Need::Command { words: asked, folders }) => {
                let is_covered = |word: &String| {
                    *open && !is_doubtful_flag(words, word) && is_ordinary(word, folders, place)
                };
                asked.strip_prefix(words.as_slice()).is_some_and(|rest| rest.iter().all(is_covered))
            }
            (Self::Read(_), Need::Read(path)) | (Self::Edit(_), Need::Edit(path)) => self.matches_path(path),
            (Self::Tool(name), Need::Tool(asked)) => name == asked,
            _ => false,
        }
    }

    pub fn matches_path(&self, path: &str) -> bool {
        let (Self::Read(pattern) | Self::Edit(pattern)) = self else { return false };
        // Hidden files hold the settings of git and of the agents, so a wildcard leaves them out.
        let options = MatchOptions {
            require_literal_separator: true,
            require_literal_leading_dot: true,
            case_sensitive: true,
        };
        is_outside(pattern.as_str()) == is_outside(path) && pattern.matches_with(path, options)
    }
}

impl Need {
    /// The rule that covers this and nothing else.
    pub fn rule(&self) -> String {
        match self {
            Self::Command { words, .. } => shell_words::join(words),
            Self::Read(path) => format!("read: {}", Pattern::escape(path)),
            Self::Edit(path) => format!("edit: {}", Pattern::escape(path)),
            Self::Tool(name) => format!("tool: {name}"),
        }
    }
}

pub fn is_outside(placed: &str) -> bool {
    Path::new(placed).has_root()
}

/// What `*` stands for: no way out of the program, and no path out of the folder.
fn is_ordinary(word: &str, folders: &[String], place: Place) -> bool {
    let values = word.split('=').skip(1);
    let after_short_flag = word.strip_prefix('-').and_then(|flags| Some(&flags[flags.find(['/', '.'])?..]));
    let paths = [word].into_iter().chain(values).chain(after_short_flag);
    // To `cd`, a lone hyphen is the folder before this one.
    word != "-"
        && !ESCAPE.is_match(word)
        && !paths.flat_map(|path| places(path, folders, place)).any(|path| is_outside(&path))
}
