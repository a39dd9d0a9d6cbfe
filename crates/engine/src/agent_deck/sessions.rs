//! Agent Deck's sessions, as ended ones that resume their conversations.

use agentboard_agents::Agent;
use agentboard_journal::SessionRecord;
use agentboard_model::{
    Driver, Exit, Result, SHELL, SessionId, State, Time, group,
    text::{one_line, slug},
};
use serde_json::Value;

use super::{Importer, stored::Session};
use crate::{Events, folders::existing_folder};

const SOURCE: &str = "Agent Deck";

impl Importer<'_> {
    pub async fn sessions(&mut self, events: &Events) -> Result<()> {
        for (place, session) in (0..).zip(&self.stored.sessions) {
            let id = SessionId::from(&agentboard_os::digest(format!("{SOURCE} {}", session.id))[..8]);
            if events.journal.session(&id).await?.is_some() {
                continue;
            }
            match self.session(session).await? {
                Ok(record) => {
                    let record =
                        SessionRecord { id, order: Some((Time::now().millis() + place) as f64), ..record };
                    events.commit(|batch| batch.changed_session(&record)).await?;
                    self.report.sessions.push(record.title);
                }
                Err(cause) => self.report.left.push(format!("The session {}: {cause}.", session.title)),
            }
        }
        Ok(())
    }

    /// The inner error says why it is left.
    async fn session(&mut self, session: &Session) -> Result<Result<SessionRecord, String>> {
        let (data, name, now) = (session.data(), slug(&session.tool), Time::now());
        let text = |key: &str| data.get(key).and_then(Value::as_str).filter(|it| !it.is_empty());
        let texts = |key: &str| {
            data.get(key)
                .cloned()
                .and_then(|it| serde_json::from_value::<Vec<String>>(it).ok())
                .unwrap_or_default()
        };
        let is_known = name == SHELL || Agent::all(&self.machine.settings()).iter().any(|it| it.name == name);
        let dir = match existing_folder(&session.project_path) {
            _ if text("ssh_host").is_some() => return Ok(Err("it runs on another machine".into())),
            _ if data.get("sandbox").is_some_and(|it| it["enabled"] == true) => {
                return Ok(Err("it would run without its sandbox".into()));
            }
            _ if session.is_conductor != 0 => {
                return Ok(Err("it is a conductor, which `agentboard conductor setup` makes here".into()));
            }
            _ if !is_known => return Ok(Err(format!("there is no agent {name}"))),
            Err(_) => return Ok(Err(format!("its folder {} is gone", session.project_path.display()))),
            Ok(dir) => dir,
        };
        let account = self.account_of(session, &name)?;
        let agent = Agent::on(&name, &account, &self.machine.settings());
        let project = self.projects.holding(&dir).map(|project| project.slug);
        let mut record = SessionRecord {
            title: one_line(&session.title, 100),
            driver: agent.driver,
            permissions: self.projects.permissions(project.as_deref(), &agent),
            args: texts("extra_args"),
            notes: text("notes").unwrap_or_default().into(),
            switches: self
                .known_servers(texts("loaded_mcp_names"))
                .into_iter()
                .map(|it| (it, true))
                .collect(),
            group: group::name(&session.group_path).ok().map(|it| self.machine.settings().group_name(&it)),
            tmux_name: Some(session.tmux_session.clone()).filter(|it| !it.is_empty()),
            archived: session.archived_at > 0,
            account_source: SOURCE.into(),
            dir_source: SOURCE.into(),
            exit: Some(Exit::Stopped),
            state: State::Exited,
            reason: "Imported from Agent Deck. A restart carries it on.".into(),
            at_rest: true,
            created: now,
            since: now,
            agent: name.clone(),
            account,
            project,
            dir,
            ..SessionRecord::default()
        };
        let mut lacks = Vec::new();
        if let Some(id) = text(&format!("{name}_session_id")) {
            // Gemini CLI's files have only the start of the id.
            let transcripts = agent.transcripts(&self.machine.surroundings_of(&agent).await.environment);
            let part = if name == "gemini" { id.get(..8).unwrap_or(id) } else { id };
            let transcript =
                transcripts.into_iter().map(|it| it.path).find(|it| it.to_string_lossy().contains(part));
            if transcript.is_some() || agent.driver != Driver::Hooks {
                (record.heard.conversation, record.heard.prompted) = (Some(id.into()), true);
                record.heard.transcript = transcript;
            } else {
                lacks.push("its conversation, whose transcript is gone".to_owned());
            }
        }
        let usual =
            [&session.tool, self.stored.text(&["tools", &session.tool, "command"]).unwrap_or_default(), ""];
        lacks.extend(
            (!usual.contains(&session.command.as_str()))
                .then(|| format!("its command `{}`", session.command)),
        );
        lacks.extend((!session.wrapper.is_empty()).then(|| "its wrapper".into()));
        lacks.extend(data.contains_key("tool_options").then(|| "its launch options".into()));
        lacks.extend(
            (!session.worktree_path.is_empty())
                .then(|| "the care of its worktree, which is yours to merge and remove".into()),
        );
        if !lacks.is_empty() {
            self.report.left.push(format!("Of the session {}: {}.", record.title, lacks.join("; ")));
        }
        Ok(Ok(record))
    }

    /// Its own, else its nearest group's, else its profile's, else that of all.
    fn account_of(&mut self, session: &Session, agent: &str) -> Result<String> {
        let stored = self.stored;
        let of_profile =
            |name: &str| Some((stored.text(&["profiles", name, agent, "config_dir"])?, name.to_owned()));
        let of_group =
            |name: &str| Some((stored.text(&["groups", name, agent, "config_dir"])?, name.to_owned()));
        let found = of_profile(&session.account)
            .or_else(|| group::lineage(&session.group_path).rev().find_map(of_group))
            .or_else(|| of_profile(&stored.profile))
            .or_else(|| Some((stored.text(&[agent, "config_dir"])?, "deck".into())));
        found.map_or(Ok(agent.into()), |(dir, name)| self.account(agent, dir, &name))
    }
}
