//! The page that lists every setting.

use agentboard_model::{Setting, SettingSection};
use serde_json::Value;

use crate::{catalogue::CATALOGUE, edit::toml_value};

const INTRODUCTION: &str = "# Settings

Every key of [`config.toml`](configuration.md), in the sections of the Settings screen. All are optional. `NAME` is the name of
an agent, a group and so on. [config.schema.json](config.schema.json) says the same to an editor.

`cargo xtask schema` writes this page from the code.
";

pub fn reference() -> String {
    let mut page = String::from(INTRODUCTION);
    for section in SettingSection::ALL {
        page += &format!("\n## {section}\n\n| Key | Sets | Takes | Default |\n|---|---|---|---|\n");
        page.extend(CATALOGUE.iter().map(|it| &it.setting).filter(|it| it.section == *section).map(row));
    }
    page
}

fn row(Setting { key, title, description, kind, default, needs_restart, .. }: &Setting) -> String {
    let restart = if *needs_restart { " It is read when the daemon starts." } else { "" };
    let is_empty = [Value::Array(Vec::new()), Value::Object(Default::default())].contains(default);
    let default = toml_value(default).filter(|_| !is_empty).map(|it| format!("`{it}`")).unwrap_or_default();
    format!(
        "| `{key}` | {}{restart} | {} | {default} |\n",
        format!("{title}. {description}").trim_end(),
        kind.takes()
    )
}
