//! To-do lines: one task per line, with markers for its agent, group, project, model and order.

use std::sync::LazyLock;

use regex::Regex;

use crate::{Model, text};

/// A longer line keeps its start as the title, and all of itself as the description.
pub const MAX_TITLE_CHARS: usize = 500;

/// A bullet or number, then a checkbox; either may be missing.
static LIST_PREFIX: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?:(?:[-*+•]|\d{1,3}[.)])(?:\s+|$))?(?:\[\s?\](?:\s+|$))?").expect("valid")
});

/// What a pasted Markdown list holds besides to-dos: ticked items, headings and rules.
static NOT_TO_DO: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^\s*(?:(?:(?:[-*+•]|\d{1,3}[.)])\s+)?\[[xX]\]\s|#{1,6}\s|[-*_=]{3,}\s*$)").expect("valid")
});

/// A group starts with a letter, so `#123` stays an issue number.
static GROUP: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^#(\p{L}[\p{L}\p{M}\p{N}_-]*(?:/[\p{L}\p{N}][\p{L}\p{M}\p{N}_-]*)*)$").expect("valid")
});

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Todo {
    pub text: String,
    pub markers: Markers,
    /// It waits for the task of the line before.
    pub after_previous: bool,
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Markers {
    pub agent: Option<String>,
    pub group: Option<String>,
    pub project: Option<String>,
    pub model: Option<Model>,
}

/// Something a marker can name: its key, and every other name that means it.
pub struct Named {
    pub key: String,
    pub aliases: Vec<String>,
}

pub struct Known {
    pub agents: Vec<Named>,
    pub projects: Vec<Named>,
}

pub fn parse(text: &str, known: &Known) -> Vec<Todo> {
    parse_lines(lines(text), known).into_iter().map(|(_, todo)| todo).collect()
}

/// Reads each title as a line. Each to-do comes with its title's place, since one of markers alone makes none.
pub fn parse_titles<'a>(titles: impl Iterator<Item = &'a str>, known: &Known) -> Vec<(usize, Todo)> {
    parse_lines(titles.map(|title| (title, false)), known)
}

fn parse_lines<'a>(lines: impl Iterator<Item = (&'a str, bool)>, known: &Known) -> Vec<(usize, Todo)> {
    let mut todos = Vec::new();
    let mut standing = Markers::default();
    let mut follows_a_task = false;
    for (at, (line, is_skipped)) in lines.enumerate() {
        if is_skipped {
            // What follows a ticked item has nothing left to wait for.
            follows_a_task &= !line.contains('[');
            continue;
        }
        let (chained, line) = without_prefixes(line);
        let mut markers = standing.clone();
        let words: Vec<&str> = line.split_whitespace().filter(|word| !markers.take(word, known)).collect();
        if words.is_empty() {
            standing = markers;
        } else {
            todos.push((
                at,
                Todo { text: words.join(" "), markers, after_previous: chained && follows_a_task },
            ));
            follows_a_task = true;
        }
    }
    todos
}

/// Each to-do as it was typed, markers included.
pub fn as_typed(text: &str) -> impl Iterator<Item = String> {
    let typed = lines(text).filter(|(_, is_skipped)| !is_skipped).map(|(line, _)| without_prefixes(line));
    let typed = typed.filter(|(_, text)| !text.trim().is_empty());
    typed.map(|(is_chained, text)| format!("{}{}", if is_chained { "> " } else { "" }, text.trim()))
}

/// A page of text as one to-do: its first line, with that line's markers, and the rest as it was written.
pub fn parse_single<'a>(text: &'a str, known: &Known) -> (Option<Todo>, &'a str) {
    let text = text.trim_start_matches('\u{feff}').trim_start();
    let (first, rest) = text.split_once(['\n', '\r']).unwrap_or((text, ""));
    let heading = first.trim_start_matches('#').strip_prefix(' ');
    (parse(heading.unwrap_or(first), known).pop(), rest.trim_start_matches(['\n', '\r']))
}

/// The lines that make no task, although they hold text.
pub fn skipped(text: &str) -> impl Iterator<Item = &str> {
    lines(text).filter(|(_, is_skipped)| *is_skipped).map(|(line, _)| line)
}

fn lines(text: &str) -> impl Iterator<Item = (&str, bool)> {
    let lines =
        text.trim_start_matches('\u{feff}').split(['\n', '\r']).filter(|line| !line.trim().is_empty());
    // A line that stands alone was typed as a to-do, whatever it looks like.
    let is_list = lines.clone().nth(1).is_some();
    lines.map(move |line| (line, is_list && NOT_TO_DO.is_match(line)))
}

/// Drops the list prefix, and a `>` on either side of it.
fn without_prefixes(line: &str) -> (bool, &str) {
    fn unlisted(line: &str) -> &str {
        let line = line.trim_start();
        &line[LIST_PREFIX.find(line).map_or(0, |prefix| prefix.end())..]
    }
    let line = unlisted(line);
    line.strip_prefix('>')
        .filter(|rest| !rest.starts_with(['=', '>']))
        .map_or((false, line), |rest| (true, unlisted(rest)))
}

impl Markers {
    /// Records the word if it is a marker.
    fn take(&mut self, word: &str, known: &Known) -> bool {
        match word.to_lowercase().as_str() {
            "!" | "!light" | "!quick" | "!fast" => self.model = Some(Model::Light),
            "!!" | "!heavy" | "!strong" => self.model = Some(Model::Heavy),
            "@auto" => self.agent = None,
            _ => {
                if let Some(agent) = marked(word, '@', &known.agents) {
                    self.agent = Some(agent);
                } else if let Some(project) = marked(word, '+', &known.projects) {
                    self.project = Some(project);
                } else if let Some(group) = GROUP.captures(word) {
                    self.group = Some(group[1].replace('-', " "));
                } else {
                    return false;
                }
            }
        }
        true
    }
}

fn marked(word: &str, sign: char, candidates: &[Named]) -> Option<String> {
    // Attached punctuation makes it text: `@claude,` addresses someone.
    let name = word.strip_prefix(sign)?;
    let bare = name.starts_with(char::is_alphanumeric) && !name.ends_with(|c: char| c.is_ascii_punctuation());
    bare.then(|| lookup(name, candidates))?.map(str::to_owned)
}

/// The key that a name means, ignoring case, accents and punctuation. A key wins over an alias.
pub fn lookup<'a>(name: &str, candidates: &'a [Named]) -> Option<&'a str> {
    let fold = |name: &str| text::slug(name).replace('-', "");
    let wanted = Some(fold(name)).filter(|folded| !folded.is_empty())?;
    let exact = || candidates.iter().find(|named| named.key == name);
    let by_key = || candidates.iter().find(|named| fold(&named.key) == wanted);
    let by_alias = || candidates.iter().find(|named| named.aliases.iter().any(|alias| fold(alias) == wanted));
    exact().or_else(by_key).or_else(by_alias).map(|named| named.key.as_str())
}

impl Todo {
    /// The title and description of its task, given the description that came with the lines.
    pub fn title_and_description(&self, description: &str) -> (String, String) {
        let title = text::one_line(&self.text, MAX_TITLE_CHARS);
        let overflow = if title == self.text { "" } else { &self.text };
        (title, format!("{overflow}\n\n{description}").trim_start_matches('\n').trim_end().to_owned())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn todos(text: &str) -> Vec<Todo> {
        let named = |key: &str, alias: &str| Named { key: key.into(), aliases: vec![alias.into()] };
        let agents = vec![named("claude", "Claude Code"), named("codex", "Codex")];
        parse(text, &Known { agents, projects: vec![named("shop", "Café Shop")] })
    }

    fn one(text: &str) -> Todo {
        let [todo] = todos(text).try_into().unwrap();
        todo
    }

    #[test]
    fn markers_are_taken_from_anywhere_in_the_line() {
        let todo = one("@Claude fix  #bug-fixes the +cafe_shop !! totals");
        assert_eq!(todo.text, "fix the totals");
        let (agent, group, project) = (Some("claude".into()), Some("bug fixes".into()), Some("shop".into()));
        assert_eq!(todo.markers, Markers { agent, group, project, model: Some(Model::Heavy) });
    }

    #[test]
    fn the_last_marker_of_a_kind_wins() {
        let markers = one("x @claude !! @codex !quick").markers;
        assert_eq!((markers.agent.as_deref(), markers.model), (Some("codex"), Some(Model::Light)));
        assert_eq!(one("x @claude @auto").markers.agent, None);
    }

    #[test]
    fn words_that_only_look_like_markers_stay_in_the_text() {
        for text in
            ["fix #123", "done!", "ask @claude, then", "a@b.c", "@nobody +1 c++", "# title", "1.5x", "-v"]
        {
            assert_eq!(one(text), Todo { text: text.into(), ..Todo::default() });
        }
    }

    #[test]
    fn list_prefixes_and_checkboxes_are_dropped() {
        for prefix in ["-", "*", "•", "[]", "[ ]", "1.", "12)", "- [ ]", "  * []", "\u{feff}-"] {
            assert_eq!(one(&format!("{prefix} write it")).text, "write it", "{prefix}");
        }
    }

    #[test]
    fn a_line_of_markers_applies_to_the_lines_below() {
        let lines = todos("first\r\n@codex !!\r\n\r\nsecond\r\nthird @claude !\r\nfourth\r\n- [ ]");
        let seen: Vec<_> =
            lines.iter().map(|todo| (todo.markers.agent.as_deref(), todo.markers.model)).collect();
        let codex = (Some("codex"), Some(Model::Heavy));
        assert_eq!(seen, [(None, None), codex, (Some("claude"), Some(Model::Light)), codex]);
    }

    #[test]
    fn an_angle_bracket_waits_for_the_line_before() {
        let lines = todos("> a\n>b\n- > c\n> - d\ne > f");
        let seen: Vec<_> = lines.iter().map(|todo| (todo.text.as_str(), todo.after_previous)).collect();
        assert_eq!(seen, [("a", false), ("b", true), ("c", true), ("d", true), ("e > f", false)]);
    }

    #[test]
    fn a_pasted_checklist_gives_only_its_open_items() {
        let lines = todos(
            "## Today\n- [x] done already\n- [ ] one\n---\n>= 5 items break the cart\n- [x] two\n> three",
        );
        let seen: Vec<_> = lines.iter().map(|todo| (todo.text.as_str(), todo.after_previous)).collect();
        assert_eq!(seen, [("one", false), (">= 5 items break the cart", false), ("three", false)]);
    }

    #[test]
    fn a_very_long_line_is_kept_whole_in_the_description() {
        let line = "語".repeat(600);
        let (title, description) = one(&line).title_and_description("More.");
        assert_eq!(title.chars().count(), 500);
        assert_eq!(description, format!("{line}\n\nMore."));
    }

    proptest::proptest! {
        #![proptest_config(proptest::test_runner::Config {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default()
        })]
        #[test]
        fn a_task_holds_only_words_that_were_typed(text in "[-@#+!>\\[\\] \nа-яa-z1.語]{0,60}") {
            for todo in todos(&text) {
                proptest::prop_assert!(!todo.text.is_empty());
                proptest::prop_assert!(todo.text.split(' ').all(|word| text.contains(word)));
            }
        }
    }
}
