use std::path::PathBuf;

use agentboard_model::{Error, Result};
use clap::Args;

use super::{Context, connect, read_text};
use crate::output;

#[derive(Args)]
pub struct GroundRules {
    /// Take them from this file, or from standard input with -, and give them to each installed agent
    #[arg(long, value_name = "FILE")]
    set: Option<PathBuf>,
    /// Take them out of each agent's instructions again
    #[arg(long, conflicts_with = "set")]
    clear: bool,
}

impl GroundRules {
    pub fn run(self, context: &Context) -> Result<()> {
        let (client, text) = (connect()?, self.set.as_deref().map(read_text).transpose()?);
        let rules = match text.or(self.clear.then(String::new)) {
            Some(text) => client.set_ground_rules(text)?,
            None => client.ground_rules()?,
        };
        context.show(&rules, |rules| {
            if rules.text.is_empty() {
                return output::hint(
                    "There are no ground rules. Set them: `agentboard ground-rules --set FILE`.",
                );
            }
            output::say(&rules.text);
            for file in rules.files.iter().filter(|file| file.problem.is_none()) {
                output::hint(format!(
                    "{} has them in {}.",
                    file.agent,
                    file.path.as_deref().unwrap_or("each task's prompt")
                ));
            }
        });
        let problems: Vec<String> =
            rules.files.iter().filter_map(|it| Some(it.problem.as_ref()?.to_string())).collect();
        if problems.is_empty() { Ok(()) } else { Err(Error::failed(problems.join("\n"))) }
    }
}
