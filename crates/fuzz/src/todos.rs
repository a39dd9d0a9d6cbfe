use agentboard_model::todo::{self, Known, MAX_TITLE_CHARS, Named};

use crate::Subject;

pub const SUBJECT: Subject = Subject { name: "todos", samples, check };

fn samples() -> Vec<String> {
    vec![
        "fix the rounding @claude #back-end/api +shop !!\n> then test it !light".into(),
        "\u{feff}# Today\r\n- [x] done\r\n- [ ] > café @auto\r\n2) two\r\n---\r\n@claude\r\n• last".into(),
    ]
}

/// Every word that is no marker or list sign reaches a task.
fn check(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let named = |key: &str| vec![Named { key: key.into(), aliases: vec!["Other Name".into()] }];
    let known = Known { agents: named("claude"), projects: named("shop") };
    let todos = todo::parse(&text, &known);
    assert!(todos.first().is_none_or(|first| !first.after_previous));
    let mut kept = String::from_iter(todo::skipped(&text));
    for todo in todos {
        let (title, description) = todo.title_and_description("");
        assert!(title.chars().count() <= MAX_TITLE_CHARS && !title.contains(['\n', '\r']));
        kept.extend([title, description]);
    }
    for word in text.split_whitespace().filter(|word| word.chars().all(char::is_alphabetic)) {
        assert!(kept.contains(word), "{word:?} is lost");
    }
    todo::parse_single(&text, &known);
    todo::as_typed(&text).for_each(drop);
}
