//! `project.md`.

use agentboard_model::{ProjectFile, StatusDefinition, Time};
use serde::Deserialize;

use crate::frontmatter::{self, list, scalar};

#[derive(Deserialize)]
struct Written {
    name: Option<String>,
    key: String,
    statuses: Option<Vec<StatusDefinition>>,
    labels: Option<Vec<String>>,
    created: Option<Time>,
}

pub fn parse(slug: &str, text: &str) -> Result<ProjectFile, String> {
    let written: Written = frontmatter::parse(text)?;
    Ok(ProjectFile {
        slug: slug.to_owned(),
        name: written.name.unwrap_or_else(|| slug.to_owned()),
        key: written.key.to_ascii_uppercase(),
        statuses: written
            .statuses
            .filter(|list| !list.is_empty())
            .unwrap_or_else(ProjectFile::default_statuses),
        labels: written.labels.unwrap_or_default(),
        created: written.created.unwrap_or_default(),
    })
}

pub fn render(project: &ProjectFile) -> String {
    let status = |StatusDefinition { id, name, color }: &_| {
        format!("  - id: {}\n    name: {}\n    color: {}\n", scalar(id), scalar(name), scalar(color))
    };
    format!(
        "---\nname: {}\nkey: {}\nstatuses:\n{}labels:{}\ncreated: '{}'\n---\n",
        scalar(&project.name),
        scalar(&project.key),
        project.statuses.iter().map(status).collect::<String>(),
        list(&project.labels),
        project.created,
    )
}
