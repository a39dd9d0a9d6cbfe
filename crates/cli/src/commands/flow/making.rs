use agentboard_client::Client;
use agentboard_model::{
    Error, ErrorKind, Result,
    flow::{FlowDefinition, FlowDraft, FlowFile, FlowWish, NewFlow, require_name, templates},
    text::listed,
};
use clap::Args;

use super::print;
use crate::{
    commands::{Context, text_or_stdin},
    output::{self, Progress},
};

#[derive(Args)]
pub struct Add {
    /// `agentboard flow templates` lists them
    template: String,
    /// [default: the template's]
    name: Option<String>,
}

#[derive(Args)]
pub struct Design {
    /// A flow that exists is changed
    name: String,
    /// What it is to do; - reads standard input
    description: String,
    /// Save it without asking
    #[arg(long, short)]
    yes: bool,
}

impl Add {
    pub fn run(self, context: &Context, client: &Client) -> Result<()> {
        let all = client.flow_templates()?;
        let template = all.iter().find(|it| it.name == self.template).ok_or_else(|| {
            let names = Vec::from_iter(templates::ALL.iter().map(|it| it.0));
            Error::not_found(format!("There is no template `{}`.", self.template))
                .hint(format!("There are {}.", listed(&names)))
        })?;
        // A summary is of all projects, unless one is named.
        let is_for_all = template.definition.steps.values().all(|step| step.summary == Some(true))
            && context.project().is_none();
        let project = (!is_for_all).then(|| context.slug(client)).transpose()?;
        let definition = Some(FlowDefinition { project, ..template.definition.clone() });
        let new = NewFlow { draft: FlowDraft { text: template.text.clone(), definition }, previous: None };
        let file = client.save_flow(self.name.as_ref().unwrap_or(&self.template), &new)?;
        context.show(&file, saved);
        Ok(())
    }
}

impl Design {
    pub fn run(self, context: &Context, client: &Client) -> Result<()> {
        require_name("a flow", &self.name)?;
        let previous = match client.flow_file(&self.name) {
            Err(error) if error.kind == ErrorKind::NotFound => None,
            file => Some(file?.text),
        };
        let draft = FlowDraft { text: previous.clone().unwrap_or_default(), definition: None };
        let wish = FlowWish {
            description: text_or_stdin(self.description)?,
            draft,
            project: context.slug(client).ok(),
        };
        let progress = Progress::new("Asking a model.");
        let designed = client.design_flow(&wish)?;
        drop(progress);
        context.show(&designed, |it| {
            output::say(it.text.trim_end());
            print::explanation(&it.explanation, &it.problems);
        });
        if self.yes || (!context.json && output::agrees(&format!("\nSave it as {}?", self.name), false)) {
            let file = client.save_flow(
                &self.name,
                &NewFlow { draft: FlowDraft { text: designed.text, definition: None }, previous },
            )?;
            output::hint(format!("Saved {}.", file.path));
        } else {
            output::hint("Nothing was saved. Accept it in a terminal, or give --yes.");
        }
        Ok(())
    }
}

fn saved(FlowFile { name, path, definition, problems, .. }: &FlowFile) {
    let starts = Vec::from_iter(
        definition.iter().flat_map(|it| it.triggers.values()).map(agentboard_model::flow::explain::starts),
    );
    output::say(format!(
        "Saved {path}. It starts {}.",
        if starts.is_empty() { "by hand".into() } else { starts.join(", and ") }
    ));
    problems.iter().for_each(|problem| output::warn(format!("It cannot run yet. {problem}")));
    let issue = if definition.iter().any(|it| it.needs_issue()) { " --issue NUMBER" } else { "" };
    output::hint(format!(
        "`agentboard flow explain {name}` says what it does, and `agentboard flow run {name}{issue} --wait` tries it."
    ));
}
