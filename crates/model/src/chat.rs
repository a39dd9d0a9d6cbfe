//! What a named user can tell the board from a chat.

pub const HELP: &str = "!status: what needs you\n\
    !sessions: what is running\n\
    !add TEXT: queue a task\n\
    !answer ID TEXT: answer a task's or a session's agent\n\
    !allow ID, !deny ID [REASON]: answer a request\n\
    NAME: TEXT talks to that conductor";

#[derive(Debug, PartialEq)]
pub enum ChatCommand<'a> {
    Status,
    Sessions,
    Add(&'a str),
    Answer(&'a str, &'a str),
    Allow(&'a str),
    Deny(&'a str, &'a str),
    /// A conductor, and what it is told.
    Talk(&'a str, &'a str),
    Help,
}

impl<'a> ChatCommand<'a> {
    /// None for talk among people. Where others read along, a command opens with `!` or `/`.
    pub fn parse(text: &'a str, is_direct: bool, conductors: &[&'a str]) -> Option<Self> {
        let text = text.trim();
        if let Some((name, words)) = text.split_once(':')
            && let Some(name) = conductors.iter().find(|it| it.eq_ignore_ascii_case(name.trim()))
        {
            return Some(Self::Talk(name, words.trim()));
        }
        let (word, rest) = first_word(text.strip_prefix(['!', '/']).or(is_direct.then_some(text))?);
        let (id, more) = first_word(rest);
        // In a group, Telegram adds the bot's name to a command.
        Some(match word.split('@').next()?.to_lowercase().as_str() {
            "status" => Self::Status,
            "sessions" => Self::Sessions,
            "add" if !rest.is_empty() => Self::Add(rest),
            "answer" if !more.is_empty() => Self::Answer(id, more),
            "allow" | "approve" if !id.is_empty() && more.is_empty() => Self::Allow(id),
            "deny" if !id.is_empty() => Self::Deny(id, more),
            "help" | "start" | "add" | "answer" | "allow" | "approve" | "deny" => Self::Help,
            _ => return is_direct.then_some(Self::Help),
        })
    }
}

fn first_word(text: &str) -> (&str, &str) {
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

#[cfg(test)]
mod tests {
    use super::{ChatCommand::*, *};

    #[test]
    fn talk_among_people_is_no_command() {
        let shared = |text| ChatCommand::parse(text, false, &["ops"]);
        assert_eq!(["add that to the list", "!important", "note: later"].map(shared), [None, None, None]);
        assert_eq!(shared("/Add@board_bot fix it\nand this"), Some(Add("fix it\nand this")));
        assert_eq!(shared("Ops: how is it going?"), Some(Talk("ops", "how is it going?")));
        assert_eq!(shared("!allow 1a2b or !deny 1a2b"), Some(Help));
        assert_eq!(ChatCommand::parse("deny 1a2b not now", true, &[]), Some(Deny("1a2b", "not now")));
    }
}
