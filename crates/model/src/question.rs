use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

/// Something that an agent asks a person. Any text answers it, not only one of its options.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Question {
    pub text: String,
    /// A word or two on its subject.
    pub header: String,
    pub options: Vec<Choice>,
    /// Several options may be chosen.
    pub multiple: bool,
}

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Choice {
    pub label: String,
    pub description: String,
}

/// One reply for each open question, in their order.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Replies {
    pub replies: Vec<Reply>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(deny_unknown_fields)]
pub struct Reply {
    /// Its text, so that a reply cannot land on a later question.
    pub question: String,
    pub answer: String,
}

impl Question {
    /// A number stands for the option in that place, unless it is itself an option.
    pub fn reply(&self, typed: &str) -> Reply {
        let is_label = self.options.iter().any(|option| option.label == typed);
        let numbered =
            typed.parse().ok().filter(|_| !is_label).and_then(|n: usize| self.options.get(n.checked_sub(1)?));
        Reply { question: self.text.clone(), answer: numbered.map_or(typed, |option| &option.label).into() }
    }

    pub fn all_text(questions: &[Self]) -> String {
        questions.iter().map(|question| question.text.as_str()).collect::<Vec<_>>().join(" ")
    }
}
