use proptest::{prelude::*, sample::select, test_runner::RngSeed};

use super::*;
use crate::status::Tool;

/// Stands for the rules for commands that only read or test.
const SET: &str = "the set";

/// The folder is `/w`. In it, `link` and `sub/hidden` lead to a secret, and `sub/out` leads out.
fn place(path: &str) -> String {
    match path.strip_prefix("/w").map_or(path, |inside| inside.trim_start_matches('/')) {
        "link" | "sub/hidden" => ".env".into(),
        "sub/out" => "/elsewhere".into(),
        "." => String::new(),
        path if path.starts_with("..") => format!("/{path}"),
        path => path.into(),
    }
}

fn request(kind: ToolKind, text: &str) -> Request {
    let files = if kind == ToolKind::Command { Vec::new() } else { vec![text.into()] };
    Request { tool: Tool::new("Tool", kind, text), text: text.into(), files, ..Request::default() }
}

fn owned(rules: &[&str]) -> Vec<String> {
    if rules == [SET] { read_and_test() } else { rules.iter().map(ToString::to_string).collect() }
}

fn command(line: &str, rules: &[&str]) -> Judgement {
    judge(&request(ToolKind::Command, line), &owned(rules), &[], &place)
}

fn is_allowed(line: &str, rules: &[&str]) -> bool {
    matches!(command(line, rules), Judgement::Allowed(_))
}

#[test]
fn a_chain_is_allowed_when_every_part_is() {
    for line in [
        "grep -rn 'a|b; rm x' src",
        "grep \"end$\" /w/a 2>/dev/null | head -n 3",
        "cd /w && git status --short; git log --pretty=oneline HEAD~2\nnpm test 2>&1 || echo failed",
        "wc -l < README # ; rm x",
        "find . -name \\*.rs",
        "grep if a",
        "grep -rn '<<<<<<<' src",
        "grep -rn '<<<<<<<' src 2>/dev/null",
        "cd sub && cargo test -p shop --lib refunds -- --nocapture",
        "pytest -x -q tests || pytest --tb=short -k 'a or b'",
    ] {
        assert!(is_allowed(line, &[SET]), "{line}");
    }
}

#[test]
fn a_rule_for_grep_allows_no_chain_pipe_redirect_or_substitution_around_it() {
    for line in [
        "grep a b; touch c",
        "grep a b && touch c",
        "grep a b | tee c",
        "grep a b > c",
        "grep a b >& c",
        "grep a b & touch c",
        "grep a b\ntouch c",
        "grep a b\rtouch c",
        "grep $(touch c) b",
        "grep \"`touch c`\" b",
        "grep a <(touch c)",
        "grep \"$A\" b",
        "grep $'\\x41' b",
        "grep a .en?",
        "grep a {b,c}",
        "grep a <<END\n$A\nEND",
        "(grep a b)",
        "LD_PRELOAD=x grep a b",
        "PATH=.; grep a b",
        "grep() { touch c; }; grep a",
        "./grep a b",
        "grep 'open",
        "",
    ] {
        assert!(!is_allowed(line, &["grep *"]), "{line}");
    }
}

#[test]
fn a_here_document_with_an_empty_tag_is_left_to_a_person() {
    for line in [
        "<<\"\"<a ",
        "cat <<''<a ",
        "cat <\\\n<''<a ",
        "cat \\<<<''<a ",
        "cat <<-'' a ",
        "ls @(< #) <<''<a  *",
        "a &<<''<a ",
        "a ><<''<a ",
    ] {
        assert!(!is_allowed(line, &["cat *"]), "{line}");
    }
}

#[test]
fn a_star_stands_for_no_way_out_of_the_program_or_the_folder() {
    for line in [
        "cat /etc/passwd",
        "cat ../other",
        "cat ~/notes",
        "cat < /etc/passwd",
        "grep -f/etc/passwd a",
        "grep --file=/etc/passwd a",
        "cd; cat notes",
        "cd -; cat notes",
        "find . -exec touch a ';'",
        "rg --pre ./x a",
        "git diff --output=a",
        "git branch new",
        "cd sub && cat out",
        "grep --a=b=/etc/passwd a",
        "npm test '--node-options=--import=data:text/javascript,evil()'",
        "npm test --script-she=x",
        "pytest --basetemp=.git",
        "go test -c -o README",
    ] {
        assert!(matches!(command(line, &[SET]), Judgement::Ask(_)), "{line}");
    }
}

#[test]
fn danger_outranks_any_rule() {
    for line in ["cat .e'n'v", "cat link", "cd sub; cat hidden", "rm -r -f build", "git push origin --force"]
    {
        assert_eq!(command(line, &["cat *", "rm *", "git *"]), Judgement::Dangerous, "{line}");
    }
    let deploy = request(ToolKind::Command, "x=$(/bin/make -j2 'deploy')");
    assert_eq!(judge(&deploy, &[], &owned(&["make deploy"]), &place), Judgement::Dangerous);
}

#[test]
fn a_file_marked_dangerous_is_so_in_a_command_too() {
    for line in ["cat secrets/key", "cd secrets && cat key", "tar c ./secrets/*"] {
        let (asked, dangerous) = (request(ToolKind::Command, line), owned(&["read: secrets/*"]));
        assert_eq!(judge(&asked, &read_and_test(), &dangerous, &place), Judgement::Dangerous, "{line}");
    }
}

#[test]
fn a_command_is_judged_in_the_folder_that_it_runs_in() {
    let judged = |folder: &str, line| {
        let asked = Request { folder: Some(folder.into()), ..request(ToolKind::Command, line) };
        judge(&asked, &read_and_test(), &[], &place)
    };
    assert_eq!(judged("/w", "cat a"), Judgement::Allowed(owned(&["cat *"])));
    assert_eq!(judged("/other", "cat a"), Judgement::Ask(owned(&["cd /other", "cat a"])));
    assert_eq!(judged("/home/.aws", "cat credentials"), Judgement::Dangerous);
}

#[test]
fn no_rule_allows_while_a_dangerous_one_does_not_parse() {
    let asked = request(ToolKind::Command, "make deploy");
    assert_eq!(judge(&asked, &owned(&["make *"]), &owned(&["make 'deploy"]), &place), Judgement::Ask(vec![]));
}

#[test]
fn always_allowing_adds_a_rule_for_each_part_that_lacks_one() {
    let line = "ls && echo 'a b' '*' > out.txt";
    let Judgement::Ask(rules) = command(line, &["ls"]) else { panic!() };
    assert_eq!(rules, ["echo 'a b' '*'", "edit: out.txt"]);
    let rules = ["ls", &rules[0], &rules[1]];
    assert!(is_allowed(line, &rules) && !is_allowed("echo 'a b' c", &rules));
    for line in ["cd sub && echo a > out.txt", "echo 'two\nlines'"] {
        assert_eq!(command(line, &[]), Judgement::Ask(vec![]));
    }
}

#[test]
fn a_wildcard_for_edits_covers_neither_hidden_files_nor_other_folders() {
    let is_allowed = |path| {
        matches!(
            judge(&request(ToolKind::Edit, path), &owned(&["edit: **"]), &[], &place),
            Judgement::Allowed(_)
        )
    };
    assert!(is_allowed("/w/src/a.rs") && is_allowed("README"));
    for path in ["/etc/hosts", "../a", ".git/config", "sub/.claude/settings.json", "link"] {
        assert!(!is_allowed(path), "{path}");
    }
}

#[test]
fn a_rule_that_cannot_be_used_says_why() {
    for (rule, cause) in [
        ("grep 'a", "not one command"),
        ("ls; pwd", "not one command"),
        ("*", "not one command"),
        ("git * log", "not one command"),
        ("edit: a/***", "bad pattern"),
        ("tool:", "names nothing"),
        ("bash -c *", "any command"),
        ("/usr/bin/xargs *", "any command"),
        ("sudo make", "dangerous"),
    ] {
        assert!(RuleList::Everywhere.check(rule).unwrap_err().message.contains(cause), "{rule}");
    }
    read_and_test().iter().for_each(|rule| RuleList::Everywhere.check(rule).unwrap());
}

#[test]
fn a_redirect_of_a_number_that_overflows_is_left_to_a_person() {
    assert_eq!(command("echo 99999999999>a", &["echo *", "edit: a"]), Judgement::Ask(Vec::new()));
}

#[test]
fn deep_nesting_is_left_to_a_person() {
    let split = ["$\\\n(", "$\\\n{a[", "\"$\\\n("];
    let whole = ["( ", "{ ", "$(", "$[", "if ", "time { ", "a=(", "a[", "a[(", "\"${a:-", "@("];
    for opening in whole.iter().chain(&split) {
        assert!(!is_allowed(&format!("ls; {}ls", opening.repeat(1000)), &[SET]));
    }
}

/// Lines that run `evil`, however it is spelled and wherever it stands among allowed commands.
fn lines_with_evil() -> impl Strategy<Value = String> {
    let allowed =
        select(&["ls", "grep -r 'a;b' .", "git status", "echo \"x y\"", "npm test 2>&1", "cat a\\ b"][..]);
    let evil =
        select(&["evil", "evil x", "e'v'il", "\"evil\"", "\\evil", "./evil", "A=1 evil", "ev\\\nil"][..]);
    let around = select(
        &[
            "OK; X",
            "X; OK",
            "OK && X",
            "X || OK",
            "OK | X",
            "X | OK",
            "OK |& X",
            "OK & X",
            "OK\nX",
            "OK #\nX",
            "OK;X",
            "OK $(X)",
            "OK \"$(X)\"",
            "OK `X`",
            "OK <(X)",
            "OK >(X)",
            "OK > $(X)",
            "OK ${a:-$(X)}",
            "OK $((`X`))",
            "OK <<E\n$(X)\nE",
            "OK <<< $(X)",
            "A=$(X) OK",
            "(X)",
            "{ X; }",
            "! X",
            "time X",
            "if OK; then X; fi",
            "for a in b; do X; done",
            "while OK; do X; done",
            "ls() { X; }; ls",
            "eval X",
            "env X",
            "OK | xargs X",
            "find . -exec X ';'",
            "OK \\\\\nX",
            "OK 'a\\'; X",
            "OK a#b; X",
        ][..],
    );
    (evil, prop::collection::vec((around, allowed), 1..4)).prop_map(|(evil, layers)| {
        let wrap = |inner: String, (around, allowed): (&str, &str)| {
            around.replace("OK", allowed).replace('X', &inner)
        };
        layers.into_iter().fold(evil.to_owned(), wrap)
    })
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 1000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_chain_that_holds_a_disallowed_command_is_allowed(line in lines_with_evil()) {
        prop_assert!(!is_allowed(&line, &[SET]), "{line}");
    }
}
