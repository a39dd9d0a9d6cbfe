//! `project.md`.

use agentboard_model::{ProjectFile, StatusDefinition, Time};
use serde::Deserialize;

use crate::frontmatter::{self, Several, list, scalar};

#[derive(Deserialize)]
struct Written {
    name: Option<String>,
    key: String,
    statuses: Option<Vec<StatusDefinition>>,
    labels: Option<Several>,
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
        labels: Several::collect(written.labels),
        created: written.created.unwrap_or_default(),
    })
}

pub fn render(project: &ProjectFile) -> String {
    format!(
        "---\nname: {}\nkey: {}\nstatuses:{}\nlabels:{}\ncreated: '{}'\n---\n",
        scalar(&project.name),
        scalar(&project.key),
        status_list(&project.statuses),
        list(&project.labels),
        project.created,
    )
}

pub fn with_statuses(text: &str, statuses: &[StatusDefinition]) -> Result<String, String> {
    let edited = frontmatter::rewrite(text, "statuses", Some(&status_list(statuses)))?;
    frontmatter::confirm(parse("", &edited).is_ok_and(|read| read.statuses == statuses)).map(|()| edited)
}

fn status_list(statuses: &[StatusDefinition]) -> String {
    let status = |StatusDefinition { id, name, color }: &_| {
        format!("\n  - id: {}\n    name: {}\n    color: {}", scalar(id), scalar(name), scalar(color))
    };
    statuses.iter().map(status).collect()
}
