//! Templates: `templates/ID.md`, with the description as the body.

use std::{fs, path::PathBuf};

use agentboard_model::{Context, Error, Result, Template, TemplateKind, is_file_id};
use serde::Deserialize;

use crate::{
    Listing, Vault, damaged,
    frontmatter::{self, Several, list, scalar},
    lock::LockFile,
    read, read_each, refuse_link,
    task::word,
    write,
};

#[derive(Deserialize)]
struct Written {
    name: Option<String>,
    kind: Option<TemplateKind>,
    text: Option<String>,
    agent: Option<String>,
    priority: Option<String>,
    labels: Option<Several>,
    worktree: Option<bool>,
}

impl Vault {
    /// In order of id.
    pub fn templates(&self) -> Result<Listing<Template>> {
        read_each(&self.templates_dir(), parse)
    }

    pub fn save_template(&self, template: &Template) -> Result<Template> {
        let (path, dir) = (self.template_path(&template.id)?, self.templates_dir());
        fs::create_dir_all(&dir).context(format!("create {}", dir.display()))?;
        let _lock = LockFile::take(&path)?;
        let old = read(&path, |text| Ok(text.to_owned()))?.unwrap_or("---\n---\n".into());
        let edited = edited(&old, template).and_then(|text| {
            let saved = parse(&template.id, &text)?;
            let reads_back = (&saved.name, &saved.text, &saved.labels)
                == (&template.name, &template.text, &template.labels);
            frontmatter::confirm(reads_back).map(|()| (saved, text))
        });
        let (saved, text) = edited.map_err(|cause| damaged(&path, &cause))?;
        write(&path, &text).map(|()| saved)
    }

    pub fn templates_dir(&self) -> PathBuf {
        self.root.join("templates")
    }

    pub(crate) fn template_path(&self, id: &str) -> Result<PathBuf> {
        let path = is_file_id(id).then(|| self.templates_dir().join(format!("{id}.md")));
        refuse_link(path.ok_or_else(|| {
            Error::usage("That is no name for a template.").hint("Use a few words, with a letter or digit.")
        })?)
    }
}

fn parse(id: &str, text: &str) -> Result<Template, String> {
    let written: Written = frontmatter::parse(text)?;
    Ok(Template {
        id: id.into(),
        name: written.name.unwrap_or(id.into()),
        kind: written.kind.unwrap_or_default(),
        text: written.text.unwrap_or_default(),
        description: text[frontmatter::locate(text)?.1..].replace("\r\n", "\n").trim().into(),
        agent: written.agent,
        priority: word(written.priority, "priority", "low, medium, high or urgent")?,
        labels: Several::collect(written.labels),
        worktree: written.worktree,
    })
}

/// Keys that we do not know stay.
fn edited(old: &str, template: &Template) -> Result<String, String> {
    let Template { name, kind, text, description, agent, priority, labels, worktree, .. } = template;
    let scalars = [
        ("name", Some(scalar(name))),
        ("kind", Some(kind.to_string())),
        ("text", Some(scalar(text))),
        ("agent", agent.as_deref().map(scalar)),
        ("priority", priority.map(|it| it.to_string())),
        ("worktree", worktree.map(|it| it.to_string())),
    ];
    let scalars = scalars.into_iter().map(|(key, value)| (key, value.map(|value| format!(" {value}"))));
    let mut head = frontmatter::ended(&old[..frontmatter::locate(old)?.1]);
    for (key, yaml) in scalars.chain([("labels", (!labels.is_empty()).then(|| list(labels)))]) {
        head = frontmatter::rewrite(&head, key, yaml.as_deref())?;
    }
    Ok(format!("{head}{}", if description.is_empty() { String::new() } else { format!("{description}\n") }))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_text_of_several_paragraphs_is_replaced_whole() {
        let old = "---\ntext: |\n  one\n\n  two\n\nagent: claude\n---\n";
        let template = Template { text: "Fix it".into(), ..parse("fix", old).unwrap() };
        assert_eq!(parse("fix", &edited(old, &template).unwrap()).unwrap(), template);
    }
}
