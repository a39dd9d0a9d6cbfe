//! A new session for a conversation that was found by a search.

use agentboard_agents::Agent;
use agentboard_journal::SessionRecord;
use agentboard_model::{Driver, Error, Result, Resume, Session, Transcript, status::Heard};

use super::{Sessions, titles};
use crate::folders::existing_folder;

impl Sessions {
    /// `earlier` is the session that last had it.
    pub(crate) async fn take_up(
        &self,
        transcript: &Transcript,
        resume: Resume,
        earlier: Option<&SessionRecord>,
    ) -> Result<Session> {
        let agent = Agent::on(&transcript.agent, &transcript.account, &self.machine.settings());
        let own_dir = transcript.dir.as_ref().and_then(|dir| existing_folder(dir).ok());
        let of_project = || self.projects.dir(earlier?.project.as_ref()?).filter(|dir| dir.exists());
        let given = resume.dir.as_deref().map(existing_folder).transpose()?;
        let dir = given.or(own_dir.clone()).or_else(of_project);
        let Some(dir) = dir.filter(|dir| agent.resumes_anywhere() || Some(dir) == own_dir.as_ref()) else {
            let own = transcript
                .dir
                .as_ref()
                .map_or("a folder that we do not know".into(), |dir| dir.display().to_string());
            return Err(match agent.resumes_anywhere() {
                true => Error::refused(format!("That conversation was in {own}, which is gone."))
                    .hint("Give another folder."),
                false => {
                    Error::refused(format!("{} resumes that conversation only in {own}.", agent.label()))
                        .hint("Resume it there, after making that folder if it is gone.")
                }
            });
        };
        self.projects.require_allowed(&dir)?;
        let project = self.projects.holding(&dir).map(|project| project.slug);
        let group = resume.group.as_deref().map(|name| self.group_name(name)).transpose()?;
        let source = "the conversation that it resumes";
        let mut record = SessionRecord {
            permissions: self.projects.permissions(project.as_deref(), &agent),
            heard: Heard {
                conversation: Some(transcript.conversation.clone()),
                transcript: (agent.driver == Driver::Hooks).then(|| transcript.path.clone()),
                prompted: true,
                ..Heard::default()
            },
            driver: agent.driver,
            agent: agent.name,
            account: agent.account,
            account_source: source.into(),
            dir_source: source.into(),
            group: group.or(earlier.and_then(|it| it.group.clone())),
            dir,
            project,
            ..SessionRecord::default()
        };
        titles::by_hand(
            &mut record,
            if transcript.title.is_empty() { &transcript.conversation } else { &transcript.title },
        );
        self.require_startable(&record).await?;
        self.begin(record, None).await
    }
}
