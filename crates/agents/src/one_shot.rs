//! One question to an agent's light model, outside any session.

use std::{path::Path, time::Duration};

use agentboard_config::AgentSettings;
use agentboard_os::{
    command::{Command, Output},
    files,
};

use crate::{Agent, Surroundings};

impl Agent {
    pub fn can_be_asked_once(&self) -> bool {
        self.manifest().one_shot.is_some()
    }

    /// It runs in a folder of ours, so it reads no repository's files or settings.
    pub async fn ask_once(
        &self,
        prompt: &str,
        surroundings: &Surroundings,
        dir: &Path,
        limit: Duration,
    ) -> Option<String> {
        let switch = self.manifest().one_shot.as_ref()?;
        files::create_private_dir(dir).ok()?;
        switch.files.iter().try_for_each(|(name, text)| files::write_private(&dir.join(name), text)).ok()?;
        self.make_account_folders(&surroundings.environment).ok()?;
        let line = self.locate(surroundings, Path::new("/")).ok()?;
        let command = Command::new(&line[0], &surroundings.environment, limit).dir(dir);
        // The user's arguments may choose the provider, and nothing should go to another than the session's.
        let AgentSettings { args, light, normal, .. } = &self.settings;
        let own = args.iter().chain(light.as_ref().or(normal.as_ref())).flatten();
        let command = command.args(&line[1..]).args(&switch.args).args(own);
        let command = switch.env.iter().fold(command, |command, (name, value)| command.env(name, value));
        let output = command.input(self.as_text(prompt).into()).output().await.ok();
        output.filter(Output::success).map(|output| output.text())
    }
}
