//! Tools for projects.

use agentboard_client::Client;
use agentboard_model::{NewProject, Project, Result};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    Tool, entry,
    shapes::picked,
    tool::{Answer, Effect, Entry},
};

pub fn tools() -> Vec<Entry> {
    vec![entry::<ListProjects>(), entry::<CreateProject>(), entry::<DeleteProject>()]
}

/// List the projects, each with its slug, its statuses and how many tasks it has in each. The last status
/// means finished.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct ListProjects {}

impl Tool for ListProjects {
    const NAME: &str = "list_projects";
    const EFFECT: Effect = Effect::Reads;

    fn call(self, board: &Client) -> Result<Answer> {
        Answer::json(Value::from_iter(board.projects()?.into_iter().map(shown)))
    }
}

/// Make a project, for tasks and notes. A person ties it to a repository.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct CreateProject {
    name: String,
    /// What its task ids start with.
    key: Option<String>,
}

impl Tool for CreateProject {
    const NAME: &str = "create_project";
    const EFFECT: Effect = Effect::Writes;

    fn call(self, board: &Client) -> Result<Answer> {
        Answer::json(shown(board.add_project(&NewProject {
            name: Some(self.name),
            key: self.key,
            ..NewProject::default()
        })?))
    }
}

/// Move a project, with its tasks and notes, to the bin. Do this only when your user asks for it.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DeleteProject {
    /// The project's slug.
    project: String,
}

impl Tool for DeleteProject {
    const NAME: &str = "delete_project";
    const EFFECT: Effect = Effect::Deletes;

    fn call(self, board: &Client) -> Result<Answer> {
        Answer::json(json!({"deleted": board.delete_project(&self.project)?.id}))
    }
}

fn shown(project: Project) -> Value {
    picked(project, "slug name key statuses labels created taskCount counts blockedCount", "path")
}
