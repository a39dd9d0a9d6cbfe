//! The tools' own descriptions, as a page of the manual.

use serde_json::Value;

use crate::{INSTRUCTIONS, tool::Entry};

pub fn reference() -> String {
    let tools: String = crate::tools().iter().map(section).collect();
    let conductors: String =
        crate::conducting::own_tools().iter().map(|tool| section(tool).replacen("## ", "### ", 1)).collect();
    format!(
        "# MCP tools\n\n<!-- Written by `cargo xtask schema`. -->\n\nThis is what agents are told. [Agents on the board](mcp.md) \
         says how to set the server up, and what its limits are.\n\n> {INSTRUCTIONS}\n{tools}\n## A conductor's\n\nA [conductor](conductor.md) has these, \
         and of the others those that only read, and `add_task`.\n{conductors}"
    )
}

fn section(Entry { name, description, schema, .. }: &Entry) -> String {
    let is_required = |name: &str| {
        schema.get("required").and_then(Value::as_array).is_some_and(|all| all.contains(&name.into()))
    };
    let row = |(name, parameter): (&String, &Value)| {
        let words = |list: &Vec<Value>| list.iter().filter_map(Value::as_str).collect::<Vec<_>>().join(", ");
        let kind =
            match (parameter["enum"].as_array().or(parameter["type"].as_array()), parameter["type"].as_str())
            {
                (Some(list), _) => words(list),
                (_, Some("array")) => "list of strings".into(),
                (_, other) => other.unwrap_or_default().into(),
            };
        let (need, help) = (if is_required(name) { "yes" } else { "" }, parameter["description"].as_str());
        format!("| `{name}` | {kind} | {need} | {} |\n", help.unwrap_or_default())
    };
    let mut parameters: Vec<_> = schema["properties"].as_object().into_iter().flatten().collect();
    parameters.sort_by_key(|(name, _)| (!is_required(name), *name != "project", *name));
    let rows: String = parameters.into_iter().map(row).collect();
    let head = if rows.is_empty() { "" } else { "\n| Parameter | Type | Required | |\n|---|---|---|---|\n" };
    format!("\n## `{name}`\n\n{description}\n{head}{rows}")
}
