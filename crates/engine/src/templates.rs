//! Tasks and to-do lines that are written often.

use agentboard_model::{
    Change, Error, Result, Template, fields,
    text::{listed, slug, within_limit},
};
use agentboard_vault::Vault;
use tokio::task::block_in_place;

use crate::Events;

#[derive(Clone)]
pub struct Templates {
    pub(crate) events: Events,
    pub(crate) vault: Vault,
}

impl Templates {
    /// With the files that could not be read.
    pub fn list(&self) -> Result<(Vec<Template>, Vec<Error>)> {
        self.vault.templates().map(|listing| (listing.items, listing.damaged))
    }

    /// By its id or its name.
    pub fn find(&self, name: &str) -> Result<Template> {
        let ((templates, damaged), wanted) = (self.list()?, slug(name));
        let by_id = templates.iter().find(|it| it.id == wanted);
        by_id.or(templates.iter().find(|it| slug(&it.name) == wanted)).cloned().ok_or_else(|| {
            let ids: Vec<&str> = templates.iter().map(|it| it.id.as_str()).collect();
            let hint = match ids.as_slice() {
                [] => "`agentboard template save` makes one.".into(),
                ids => format!("The templates are {}.", listed(ids)),
            };
            let own = damaged.into_iter().find(|error| error.message.contains(&format!("/{wanted}.md")));
            own.unwrap_or(Error::not_found(format!("There is no template `{name}`.")).hint(hint))
        })
    }

    /// Makes it, or replaces the one with this id.
    pub async fn save(&self, id: &str, template: Template) -> Result<Template> {
        within_limit("The template", format!("{}{}", template.text, template.description))?;
        if template.text.trim().is_empty() && template.description.trim().is_empty() {
            return Err(Error::usage("The template is empty.").hint("Give its text, or a description."));
        }
        let template = Template {
            id: slug(id),
            name: fields::title(if template.name.trim().is_empty() { id } else { &template.name })?,
            text: template.text.trim().into(),
            description: template.description.trim().into(),
            agent: template.agent.filter(|agent| !agent.trim().is_empty()),
            labels: fields::labels(template.labels)?,
            ..template
        };
        let saved = block_in_place(|| self.vault.save_template(&template))?;
        self.events.announce(Change::Templates).await;
        Ok(saved)
    }
}
