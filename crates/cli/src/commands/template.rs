use std::path::PathBuf;

use agentboard_model::{ErrorKind, Priority, Result, Template, TemplateKind, text::listed};
use clap::{Args, Subcommand};

use super::{Context, bin, connect, read_text, text_or_stdin};
use crate::output::{self, BOLD, DIM, PLAIN};

#[derive(Subcommand)]
pub enum Command {
    /// List the templates
    List,
    /// Show one
    Show { name: String },
    /// Make one, or change the given parts of one. `agentboard add --template NAME` uses it
    Save(Save),
    /// Move one to the bin
    Delete { name: String },
}

#[derive(Args)]
pub struct Save {
    name: String,
    /// The task's title, or to-do lines; - reads them from standard input
    #[arg(allow_hyphen_values = true)]
    text: Option<String>,
    /// It is a to-do line, which the web app puts into the composer rather than the form
    #[arg(long)]
    line: bool,
    /// Take the description from a file, or from standard input with -
    #[arg(long, value_name = "FILE")]
    description_file: Option<PathBuf>,
    /// "" leaves it to the project
    #[arg(long)]
    agent: Option<String>,
    /// low, medium, high or urgent
    #[arg(long, ignore_case = true, value_parser = crate::commands::named::<Priority>())]
    priority: Option<Priority>,
    /// Replaces its labels (repeatable; "" for none)
    #[arg(long = "label", value_name = "LABEL")]
    labels: Option<Vec<String>>,
    /// Whether the task gets a worktree, or works in your checkout
    #[arg(long, value_name = "on|off", value_parser = crate::commands::switch)]
    worktree: Option<bool>,
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let client = connect()?;
        match self {
            Self::List => context.show(&client.templates()?, |templates| table(templates)),
            Self::Show { name } => context.show(&client.template(&name)?, details),
            Self::Delete { name } => context.show(&client.delete_template(&name)?, bin::deleted),
            Self::Save(save) => {
                let old = client.template(&save.name).or_else(|error| match error.kind {
                    ErrorKind::NotFound => Ok(Template { id: save.name.clone(), ..Template::default() }),
                    _ => Err(error),
                })?;
                context.show(&client.save_template(&save.over(old)?)?, |it| {
                    output::say(format!("{}: Saved.", it.id))
                });
            }
        }
        Ok(())
    }
}

impl Save {
    fn over(self, old: Template) -> Result<Template> {
        Ok(Template {
            kind: if self.line { TemplateKind::Line } else { old.kind },
            text: self.text.map(text_or_stdin).transpose()?.unwrap_or(old.text),
            description: self
                .description_file
                .as_deref()
                .map(read_text)
                .transpose()?
                .unwrap_or(old.description),
            agent: self.agent.or(old.agent),
            priority: self.priority.or(old.priority),
            labels: self.labels.unwrap_or(old.labels),
            worktree: self.worktree.or(old.worktree),
            ..old
        })
    }
}

fn table(templates: &[Template]) {
    if templates.is_empty() {
        return output::hint("No templates yet. Save one: `agentboard template save NAME \"what to do\"`.");
    }
    let row = |it: &Template| {
        [
            (BOLD, it.id.clone()),
            (DIM, it.kind.to_string()),
            (PLAIN, it.agent.clone().unwrap_or_default()),
            (PLAIN, it.text.clone()),
        ]
    };
    output::table(["NAME", "KIND", "AGENT", "TEXT"], templates.iter().map(row));
}

fn details(template: &Template) {
    output::fields(&[
        ("Template", Some(template.name.clone())),
        ("Text", Some(template.text.clone())),
        ("Agent", template.agent.clone()),
        ("Priority", template.priority.map(|it| it.to_string())),
        ("Labels", (!template.labels.is_empty()).then(|| listed(&template.labels))),
        ("Worktree", template.worktree.map(|it| it.to_string())),
    ]);
    output::section("Description", &template.description);
}
