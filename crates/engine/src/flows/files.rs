//! The files of flows, read as they are now, with what is wrong with each.

use std::{fs, path::PathBuf, sync::Arc};

use agentboard_agents::Agent;
use agentboard_config::flows::{parse, written};
use agentboard_model::{
    ChannelKind, Context, Error, Occasion, Result,
    flow::{
        CheckedFlow, FlowDefinition, FlowDraft, FlowFile, FlowProblem, TriggerKind,
        explain::{self, Circumstances},
        problems::{self, Named},
        require_name,
    },
    require_secret_name,
    text::{MAX_TEXT_BYTES, within_limit},
};
use agentboard_os::files;

use crate::{
    Machine, Projects, channels::no_such_channel, conductors::no_such_conductor, secrets::no_such_secret,
};

#[derive(Clone)]
pub struct FlowFiles {
    pub(crate) machine: Arc<Machine>,
    pub(crate) projects: Projects,
}

impl FlowFiles {
    pub(crate) fn all(&self) -> Vec<FlowFile> {
        let entries = fs::read_dir(self.machine.home.flows()).into_iter().flatten().flatten();
        let names =
            entries.filter_map(|entry| Some(entry.file_name().to_str()?.strip_suffix(".toml")?.to_owned()));
        let mut all = Vec::from_iter(
            names.filter(|name| !name.starts_with(['.', '#'])).filter_map(|name| self.read(&name)),
        );
        all.sort_by(|a, b| a.name.cmp(&b.name));
        all
    }

    pub fn get(&self, name: &str) -> Result<FlowFile> {
        let is_inside = !name.contains(['/', '\\', '\0']);
        is_inside.then(|| self.read(name)).flatten().ok_or_else(|| {
            Error::not_found(format!("There is no flow `{name:.60}`."))
                .hint("`agentboard flow list` shows them.")
        })
    }

    pub fn check(&self, FlowDraft { text, definition }: FlowDraft) -> Result<CheckedFlow> {
        within_limit("A flow", &text)?;
        let text = match &definition {
            Some(definition) if definition.steps.len() + definition.triggers.len() > problems::MAX_NODES => {
                return Err(Error::usage(self.problems(definition)[0].text.clone()).hint("Split it in two."));
            }
            Some(definition) => written(&text, definition)
                .map_err(|it| Error::usage(it.text).hint("Correct the file's text first."))?,
            None => text,
        };
        within_limit("A flow", &text)?;
        let (settings, (definition, problems)) = (self.machine.settings(), self.inspect(&text));
        let sound = definition.as_ref().filter(|it| it.steps.len() <= problems::MAX_NODES);
        let explanation = sound.map(|flow| {
            let has_channel = settings.channels.values().any(|it| it.takes(Occasion::Flow));
            let has_check = self.look_up(Named::Check, flow.project.as_deref().unwrap_or_default()).is_ok();
            explain::of(
                flow,
                &Circumstances { secrets: settings.secrets.keys().collect(), has_channel, has_check },
            )
        });
        Ok(CheckedFlow { text, definition, problems, explanation: explanation.unwrap_or_default() })
    }

    pub(super) fn write(&self, name: &str, text: &str) -> Result<()> {
        let (path, folder) = (self.path(name), self.machine.home.flows());
        files::create_private_dir(&folder)
            .and_then(|()| files::write_private(&path, text))
            .context(format!("write {}", path.display()))
    }

    pub(super) fn path(&self, name: &str) -> PathBuf {
        self.machine.home.flows().join(format!("{name}.toml"))
    }

    fn read(&self, name: &str) -> Option<FlowFile> {
        let path = self.path(name);
        let read = path.exists().then(|| files::read_within(&path, MAX_TEXT_BYTES))?;
        let read = read
            .context("read it")
            .map_err(|it| if it.hint.is_some() { it } else { it.hint("Save it as UTF-8 text.") });
        let (text, (definition, problems)) = match require_name("a flow", name).and(read) {
            Ok(text) => (text.clone(), self.inspect(&text)),
            Err(error) => {
                (String::new(), (None, vec![FlowProblem { at: None, field: None, text: error.to_string() }]))
            }
        };
        Some(FlowFile { name: name.into(), path: path.display().to_string(), text, definition, problems })
    }

    fn inspect(&self, text: &str) -> (Option<FlowDefinition>, Vec<FlowProblem>) {
        parse(text)
            .map_or_else(|problem| (None, vec![problem]), |flow| (Some(flow.clone()), self.problems(&flow)))
    }

    fn problems(&self, flow: &FlowDefinition) -> Vec<FlowProblem> {
        problems::of(flow, &|what, name| self.look_up(what, name).err().map(|error| error.to_string()))
    }

    fn look_up(&self, what: Named, name: &str) -> Result<()> {
        let (settings, projects) = (self.machine.settings(), &self.projects);
        match what {
            Named::Project => projects.find(name).map(drop),
            Named::UsualProject => {
                projects.choose(None, None).map(drop).map_err(|_| Error::usage("It needs a project."))
            }
            Named::Check => match projects.choose(Some(name).filter(|it| !it.is_empty()), None) {
                Ok(project) if projects.settings(&project.slug).check.is_none() => {
                    Err(Error::refused(format!("{} has no check command.", project.name))
                        .hint(format!("Give it one with `agentboard project set {} --check COMMAND`, or put a command in this step.", project.slug)))
                }
                _ => Ok(()),
            },
            Named::Agent => Agent::find(name, &settings).map(drop),
            // It may be the value itself.
            Named::Secret if require_secret_name(name).is_err() => Err(Error::usage("This takes the name of a secret, such as HOOK_SECRET, and not its value.")),
            Named::Secret => settings.secrets.get(name).map(drop).ok_or_else(|| no_such_secret(name)),
            Named::Conductor => {
                settings.conductors.get(name).map(drop).ok_or_else(|| no_such_conductor(name))
            }
            Named::Channel => settings.channels.get(name).map(drop).ok_or_else(|| no_such_channel(name)),
            Named::Source(trigger) => {
                match (trigger, settings.channels.get(name).ok_or_else(|| no_such_channel(name))?) {
                    (TriggerKind::Ntfy, channel) if channel.kind != ChannelKind::Ntfy => {
                        Err(Error::usage(format!("`{name}` is no ntfy channel.")))
                    }
                    (TriggerKind::Slack, channel)
                        if channel.kind != ChannelKind::Slack || !channel.can_listen() =>
                    {
                        Err(Error::usage(format!(
                            "`{name}` is no Slack channel with an app token and a chat."
                        )))
                    }
                    _ => Ok(()),
                }
            }
        }
    }
}

/// Fails with every problem that it has.
pub fn runnable(FlowFile { name, definition, problems, path, .. }: &FlowFile) -> Result<&FlowDefinition> {
    definition.as_ref().filter(|_| problems.is_empty()).ok_or_else(|| {
        let problems: String = problems.iter().map(|problem| format!("\n{problem}")).collect();
        Error::refused(format!("The flow {name} cannot run.{problems}"))
            .hint(format!("Correct {path}, or open it under Flows."))
    })
}
