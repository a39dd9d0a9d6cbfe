//! How text must be shaped to reach an agent as text.

use agentboard_model::{Driver, text};

use crate::Agent;

/// Claude Code labels a longer paste as something the user may not have written.
const PART_LINES: usize = 3;
const PART_CHARS: usize = 600;
/// Each part takes a moment, so what is left after this many goes as one.
const MAX_PARTS: usize = 40;

/// Claude Code ends when one of these is the whole message.
const QUIT_WORDS: [&str; 6] = ["exit", "quit", ":q", ":q!", ":wq", ":wq!"];

impl Agent {
    /// A message as the pastes that carry it.
    pub fn pastes(&self, message: &str) -> Vec<String> {
        let text = self.as_text(message);
        if self.cli().is_none() || !self.manifest().small_pastes {
            return vec![text];
        }
        let mut parts = vec![String::new()];
        let (mut lines, mut chars) = (1, 0);
        for c in text.chars() {
            let full = chars >= PART_CHARS || (c == '\n' && lines >= PART_LINES);
            if full && parts.len() < MAX_PARTS {
                parts.push(String::new());
                (lines, chars) = (1, 0);
            }
            (lines, chars) = (lines + usize::from(c == '\n'), chars + 1);
            parts.last_mut().into_iter().for_each(|part| part.push(c));
        }
        parts
    }

    /// No control character survives, and nothing reads as a command. A shell is meant to run what it gets.
    pub(crate) fn as_text(&self, message: &str) -> String {
        let mut text = text::inert(message.trim_end());
        if self.name == "gemini" {
            // It would take `@word` for a file, attach that, and rewrite the text.
            text = text.replace("\\@", "@").replace('@', "\\@");
        }
        let lead = match text.trim_start() {
            _ if self.is_shell() => "",
            // The CLIs with hooks take a space to mean "not a shell command", but trim it before they look for `/`.
            bang if bang.starts_with('!') && self.cli().is_some() => " ",
            command if command.starts_with(['!', '/']) || QUIT_WORDS.contains(&command) => "Message: ",
            file if file.starts_with('@') && self.is_built_in() && !self.reports() => "Message: ",
            _ => "",
        };
        // The trailing space keeps a final `\`, `@file` or a subcommand's name from meaning anything.
        format!("{lead}{text}{}", if self.is_built_in() && self.driver != Driver::Acp { " " } else { "" })
    }
}

/// Whether the prompt that a hook reports is this message. CLIs change white space and add wrappers, and we escape.
pub fn is_receipt(prompt: &str, message: &str) -> bool {
    let bare = |text: &str| squeezed(text).replace('\\', "");
    let start: String = bare(&text::inert(message)).chars().take(60).collect();
    bare(prompt).contains(&start)
}

pub(crate) fn squeezed(text: &str) -> String {
    text.split_whitespace().collect()
}
