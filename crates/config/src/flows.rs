//! The text of a flow's file: reading it, and changing it as little as will do.

use agentboard_model::flow::{FlowDefinition, FlowProblem, StepKind, TriggerKind};
use serde_json::{Value, from_value, json};
use toml_edit::{DocumentMut, TableLike};

use crate::{
    edit::{put, rewrite, table_at, toml_value, with_lost_comments},
    loaded::Mistake,
};

const TOP_KEYS: [&str; 5] = ["description", "project", "enabled", "parallel", "limit"];

pub fn parse(text: &str) -> Result<FlowDefinition, FlowProblem> {
    toml::from_str(text).map_err(|error| {
        let Mistake { line, cause } = Mistake::at(text, error.span(), error.message());
        let cause = reworded(text, cause);
        let text = line.map_or(format!("{cause}."), |line| format!("Line {line}: {cause}."));
        FlowProblem { at: None, field: None, text }
    })
}

/// The parser's words for the usual mistakes do not say what to write.
fn reworded(text: &str, cause: String) -> String {
    let Some((key, _)) = cause.strip_prefix("unknown field `").and_then(|rest| rest.split_once('`')) else {
        return cause
            .replace("found a table, expected a text in quotes", "this needs a text in quotes")
            .replace("found a list, expected a table", "each needs a name, as in [steps.NAME]")
            .replace("unknown variant", "there is no");
    };
    let file: Value = toml::from_str(text).unwrap_or_default();
    let kind_in = |table: &str| {
        Some(file[table].as_object()?.values().find(|it| it.get(key).is_some())?["kind"].clone())
    };
    let of_step = kind_in("steps").and_then(|it| from_value(it).ok()).map(StepKind::keys);
    match of_step.or_else(|| from_value(kind_in("triggers")?).ok().map(TriggerKind::keys)) {
        Some(_) if TOP_KEYS.contains(&key) => format!("`{key}` belongs at the top of the file"),
        Some((needed, optional)) => {
            format!("unknown field `{key}`. Its kind takes {}", [needed, optional].concat().join(", "))
        }
        None => cause,
    }
}

/// The text, changed to say this. New steps come last, in the order in which they run.
pub fn written(text: &str, flow: &FlowDefinition) -> Result<String, FlowProblem> {
    let (present, wanted) = (json!(parse(text)?), json!(flow));
    let mut document = text.parse::<DocumentMut>().unwrap_or_default();
    let root = document.as_table_mut();
    for key in TOP_KEYS.into_iter().filter(|key| wanted[key] != present[key]) {
        put(root, key, toml_value(&wanted[key]));
    }
    let steps = flow.in_order().into_iter().map(|(id, _)| id).collect();
    for (key, order) in [("triggers", Vec::from_iter(flow.triggers.keys())), ("steps", steps)] {
        if let Ok(table) = table_at(root, [key]) {
            rewrite_each(table, &order, &present[key], &wanted[key]);
        }
    }
    Ok(with_lost_comments(text, &document.to_string()))
}

fn rewrite_each(table: &mut dyn TableLike, order: &[&String], present: &Value, wanted: &Value) {
    let mut added = Vec::from_iter(order.iter().filter(|id| present[id].is_null()));
    for (gone, was) in present.as_object().into_iter().flatten().filter(|(id, _)| !order.contains(id)) {
        // One that has only been renamed keeps its place and its comments.
        let renamed =
            added.iter().position(|id| wanted[id]["kind"] == was["kind"]).map(|at| added.remove(at));
        if let Some((item, id)) = table.remove(gone).zip(renamed) {
            table.insert(id, item);
        }
    }
    for id in order.iter().filter(|id| present[id] != wanted[id]) {
        rewrite(table, id, &wanted[id]);
    }
}

#[cfg(test)]
mod tests {
    use agentboard_model::flow::{FlowStep, problems, templates};

    use super::*;

    #[test]
    fn every_template_has_no_problem_and_is_written_back_as_it_is() {
        for (name, _, text) in templates::ALL {
            let flow = parse(text).unwrap();
            assert_eq!(problems::of(&flow, &|_, _| None), [], "{name}");
            assert_eq!(written(text, &flow).unwrap(), *text);
            assert_eq!(parse(&written("", &flow).unwrap()).unwrap(), flow);
        }
    }

    #[test]
    fn a_renamed_step_keeps_its_place_and_its_comments() {
        let text =
            "# On b\n[steps.b]\nrun = 'x' # why\nkind = 'command'\n\n# On a\n[steps.a]\nkind = 'concept'\n";
        let renamed = text.replace("steps.b", "steps.c");
        assert_eq!(written(text, &parse(&renamed).unwrap()).unwrap(), renamed);
    }

    #[test]
    fn a_change_keeps_the_comments_and_the_spelling_of_all_else() {
        let text =
            "# Mine\n[steps.test] # first\nkind = 'command'\nrun = '''\nnpm test'''\nminutes = 5 # slow\n";
        let mut flow = parse(text).unwrap();
        flow.enabled = Some(false);
        flow.steps.get_mut("test").unwrap().minutes = Some(9);
        flow.steps.insert(
            "a".into(),
            FlowStep { kind: StepKind::Notify, after: vec!["test".into()], ..FlowStep::default() },
        );
        let added = "\n[steps.a]\nkind = \"notify\"\nafter = [\"test\"]\n";
        assert_eq!(
            written(text, &flow).unwrap(),
            format!("enabled = false\n{}{added}", text.replace('5', "9"))
        );
    }

    #[test]
    fn a_cycle_a_dangling_edge_and_an_unknown_field_are_each_named() {
        let told = |text: &str| match parse(text) {
            Ok(flow) => problems::of(&flow, &|_, _| None).iter().map(ToString::to_string).collect(),
            Err(problem) => problem.text,
        };
        let step = |rest: &str| format!("[steps.a]\nkind = 'command'\nrun = 'true'\n{rest}");
        for (text, cause) in [
            (
                step("after = ['b']\n[steps.b]\nkind = 'concept'\nafter = 'a'"),
                "a: It waits for itself, in the cycle of a, b.",
            ),
            (step("after = ['gone.error']"), "a: It comes after `gone`, which is no step"),
            (step("[steps.b]\nkind = 'concept'\nafter = ['a.yes']"), "Write `a` or `a.error`"),
            (
                step("minuts = 5"),
                "Line 4: unknown field `minuts`. Its kind takes run, project, in, minutes, secrets.",
            ),
            (step("enabled = false"), "Line 4: `enabled` belongs at the top"),
            ("[[steps]]\nkind = 'concept'".into(), "as in [steps.NAME]"),
            (step("prompt = 'x'"), "`prompt` is no field of the step `command`"),
            (step("in = 'a'"), "`a` is no Agent step that leads"),
            (step("[triggers.t]\nkind = 'daily'\nat = 03:00:00"), "Line 6: this needs a text in quotes"),
            (step("[triggers.t]\nkind = 'daily'\nat = '25:00'"), "no time of day"),
            (step("[triggers.t]\nkind = 'cron'\ncron = '0 0 30 2 *'"), "never comes"),
            (step("[triggers.t]\nkind = 'github'\nsecret = 'S'\nevents = ['issue']"), "Write `issues`"),
            (step("[triggers.t]\nkind = 'webhook'"), "t: It needs `secret`."),
            ("[steps.a]\nkind = 'comand'".into(), "there is no `comand`, expected one of `agent`"),
            ("parallel = 'two'".into(), "found string \"two\", expected a whole number"),
            ("enabled = 1".into(), "expected true or false"),
            (String::new(), "It has no step"),
        ] {
            assert!(told(&text).contains(cause), "{}", told(&text));
        }
    }
}
