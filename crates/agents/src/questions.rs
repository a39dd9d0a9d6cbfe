//! Questions, as the agents' tools for asking spell them.

use agentboard_model::{
    Choice, Question,
    status::{Request, Tool},
};
use serde_json::Value;

use crate::cli::items;

/// `input` is the tool's.
pub fn questions(input: &Value) -> Vec<Question> {
    let text = |value: &Value| value.as_str().unwrap_or_default().to_owned();
    let choice = |option: &Value| Choice {
        label: text(option.get("label").unwrap_or(option)),
        description: text(&option["description"]),
    };
    let question = |asked: &Value| {
        let yes_or_no = ["Yes", "No"].map(Value::from);
        let options = items(&asked["options"]).chain(yes_or_no.iter().filter(|_| asked["type"] == "yesno"));
        Question {
            text: text(asked.get("question").unwrap_or(&asked["title"])),
            header: text(&asked["header"]),
            options: options.map(choice).collect(),
            multiple: asked["multiSelect"] == true,
        }
    };
    items(&input["questions"]).map(question).collect()
}

pub fn request(tool: Tool, input: &Value) -> Request {
    let questions = questions(input);
    Request { tool, text: Question::all_text(&questions), questions, ..Request::default() }
}
