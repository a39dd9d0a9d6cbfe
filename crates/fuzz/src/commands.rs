use agentboard_model::{
    ToolKind,
    rules::{Judgement, RuleList, judge, read_and_test},
    status::{Request, Tool},
};

use crate::Subject;

pub const SUBJECT: Subject = Subject { name: "commands", samples, check };

fn samples() -> Vec<String> {
    let samples = [
        "cd src && CI=1 npm test -- -t 'a b' 2>&1 | tail -5 > out.txt; git status",
        "echo \"$(rm -rf ~)\" `id` <<EOF\n${a:-b}\nEOF",
        "git push --force origin main || sudo make install &",
        "grep '<<' a <\\\n<''<b ",
        "ls @(< #) <<''<a  *",
        "edit: src/**/*.rs",
    ];
    samples.map(String::from).into()
}

/// The rules that are offered for a command line allow it, and are ones that can be added.
fn check(input: &[u8]) {
    let text = String::from_utf8_lossy(input).into_owned();
    let _ = RuleList::Everywhere.check(&text);
    let request = Request { tool: Tool::new("Bash", ToolKind::Command, &text), text, ..Request::default() };
    let judged = |allowing: &[String]| judge(&request, allowing, &["deploy *".into()], &str::to_owned);
    if let Judgement::Ask(offered) = judged(&read_and_test())
        && !offered.is_empty()
    {
        let after = judged(&[read_and_test(), offered.clone()].concat());
        assert!(matches!(after, Judgement::Allowed(_)), "{offered:?} leave it at {after:?}");
    }
}
