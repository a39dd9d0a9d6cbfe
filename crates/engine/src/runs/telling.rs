//! Telling a run's agent what to do: the opening prompt, feedback, and a restart.

use agentboard_agents::Agent;
use agentboard_journal::{Feedback, Letter, RunRecord, SessionRecord};
use agentboard_model::{
    Ability, Action, Error, MessageId, MessageState, Phase, Restart, Result, Session, SessionId, Time,
    memory, prompt,
    status::Heard,
    text::{one_line, within_limit},
    wikilinks,
};
use tokio::task::block_in_place;

use super::{Runs, record::Transitions};
use crate::{TaskAddress, sessions::new_id};

impl Runs {
    /// Restarts a session. Its run, if it has one, does not take the moment in between for the end, and
    /// tells an agent that was cut off in the middle of its work to carry on. A prompt is feedback to that run.
    pub async fn restart_session(&self, id: &SessionId, restart: Restart) -> Result<Session> {
        let prompt = restart.prompt.clone().filter(|prompt| !prompt.trim().is_empty());
        within_limit("The prompt", prompt.as_deref().unwrap_or_default())?;
        let Session { project, task, .. } = self.sessions.get(id).await?;
        let restart = Restart { prompt: prompt.clone(), ..restart };
        let Some(address) = task.map(|id| TaskAddress { project, id }) else {
            return self.sessions.restart(id, restart).await;
        };
        if restart.set_up {
            return Err(Error::refused(format!("Its worktree is that of {}.", address.id))
                .hint(format!("`agentboard task retry {} --fresh` sets a new one up.", address.id)));
        }
        if restart.fresh {
            return Err(Error::refused(format!("Its conversation is that of {}.", address.id))
                .hint(format!("`agentboard task retry {}` begins a new one.", address.id)));
        }
        let taken = self.take_run(&address).await.ok();
        let Some((turn, mut run)) = taken.filter(|(_, run)| run.session.as_ref() == Some(id)) else {
            return self.sessions.restart(id, restart).await;
        };
        if !run.is_at_work() {
            self.unshelve(&mut run).await?;
            let Some(text) = prompt.clone().filter(|_| run.offers(Action::Send)) else {
                return self.sessions.restart(id, restart).await;
            };
            drop(turn);
            self.send(&address, text, None).await?;
            return self.sessions.get(id).await;
        }
        self.carry_on(&mut run, prompt).await?;
        self.sessions.get(id).await
    }

    /// Starts a session again for the watchdog, unless someone has stopped or restarted it meanwhile.
    pub(crate) async fn bring_back(&self, session: &SessionRecord) -> Result<()> {
        let SessionRecord { id, project, task, .. } = session.clone();
        if let Some(task) = task
            && let Ok((_turn, mut run)) = self.take_run(&TaskAddress { project, id: task }).await
            && run.session.as_ref() == Some(&id)
            && run.is_at_work()
        {
            let is_due = self.sessions.get(&id).await?.returns.is_some();
            return if is_due { self.carry_on(&mut run, None).await } else { Ok(()) };
        }
        self.sessions.bring_back(&id).await
    }

    async fn carry_on(&self, run: &mut RunRecord, prompt: Option<String>) -> Result<()> {
        let by_person = prompt.is_some();
        run.feedback.push(Feedback { text: prompt.unwrap_or(prompt::RESTARTED.into()), by_person });
        run.enter(Phase::Working, "Restarting its agent.");
        // Were the daemon to die once the agent has been ended, the run would otherwise count as stopped.
        self.save(run).await?;
        self.end_processes(run).await?;
        self.give(run, &self.agent_of(run)).await?;
        self.save(run).await
    }

    /// Feedback that was still in the outbox when the session ended counts as not given.
    pub(super) async fn take_back_untyped(&self, run: &mut RunRecord) -> Result<()> {
        for letter in run.letters.iter_mut().rev().take_while(|letter| letter.from.is_some()) {
            let message = self.events.journal.message(&letter.message).await?;
            if message
                .is_none_or(|message| message.state != MessageState::Unconfirmed || message.sent.is_some())
            {
                break;
            }
            run.given = letter.from.take();
        }
        Ok(())
    }

    /// Gives the session what it has not had: the opening prompt, or new feedback.
    pub(super) async fn give(&self, run: &mut RunRecord, agent: &Agent) -> Result<()> {
        self.follow_account(run, agent).await?;
        let id = run.session.get_or_insert_with(|| new_id().into()).clone();
        if self.events.journal.session(&id).await?.is_none() {
            run.turns_seen = 0;
        }
        self.take_back_untyped(run).await?;
        self.save(run).await?;
        let (heard, shares_home) = self.inherited_conversation(run, agent).await?;
        let fresh = SessionRecord {
            id,
            title: one_line(&format!("{} {}", run.task.id, run.title), 100),
            agent: run.agent.clone(),
            account: run.account.clone(),
            group: run.options.group.as_ref().map(|name| self.machine.settings().group_name(name)),
            driver: agent.driver,
            planning: run.planning,
            model: run.model,
            permissions: self
                .projects
                .permissions(Some(&run.task.project), agent)
                .min(run.ceiling.unwrap_or_default()),
            dir: run.dir_in(run.workspace.as_ref().map_or(&run.repository, |workspace| &workspace.path)),
            port: run.port,
            sandboxed: run.sandboxed,
            shares_home,
            project: Some(run.task.project.clone()),
            flows: run.flows.clone(),
            forks: heard.conversation.clone(),
            heard,
            task: Some(run.task.id.clone()),
            warning: run.warning.clone(),
            created: Time::now(),
            ..SessionRecord::default()
        };
        let feedback: Vec<&str> = run.feedback.iter().map(|feedback| feedback.text.as_str()).collect();
        let briefing = self.briefing(run, agent).await;
        let opening = prompt::opening(
            &run.task.id,
            &run.request,
            run.checkout.is_some(),
            run.inherits_work || run.given.is_some(),
            &briefing
                .iter()
                .map(String::as_str)
                .chain(feedback.iter().copied().filter(|text| *text != prompt::CARRY_ON))
                .collect::<Vec<_>>(),
            run.planning,
        );
        let news = prompt::follow_up(&feedback[run.given.unwrap_or(0)..].join("\n\n"), run.planning);
        let message = MessageId::from(format!("{}-{}-{}", run.id, run.letters.len(), feedback.len()));
        let launched = self.sessions.deliver(fresh, message.clone(), news, opening).await?;
        run.letters.push(Letter {
            message,
            from: run.given.filter(|_| !launched),
            start: run.given.unwrap_or(0),
        });
        run.given = Some(run.feedback.len());
        Ok(())
    }

    /// What its agent is told beside the task. A run starts even if some of it cannot be read.
    async fn briefing(&self, run: &RunRecord, agent: &Agent) -> Vec<String> {
        let slug = &run.task.project;
        let has_file =
            agent.instructions_file(&self.machine.surroundings_of(agent).await.environment).is_some();
        let parts = [
            self.rules_briefing().filter(|_| !has_file),
            agent.can(Ability::BoardTools).then(|| prompt::board_tools(slug)),
            self.memory_briefing(run),
        ];
        parts.into_iter().flatten().collect()
    }

    pub(super) fn rules_briefing(&self) -> Option<String> {
        self.machine.ground_rules().ok().filter(|rules| !rules.is_empty()).map(|it| prompt::ground_rules(&it))
    }

    pub(super) fn memory_briefing(&self, run: &RunRecord) -> Option<String> {
        let slug = &run.task.project;
        let task = self.projects.locate(&TaskAddress::new(slug, &run.task.id));
        let comments =
            task.iter().flat_map(|task| &task.file.body.comments).map(|comment| comment.text.as_str());
        let linked = wikilinks([run.request.as_str()].into_iter().chain(comments));
        let notes = block_in_place(|| self.projects.vault.notes(slug)).ok();
        notes.map(|notes| memory::briefing(&notes.items, &linked))
    }

    /// That of the task which this one follows, if the same agent had it and can copy it; and the sandbox that has it.
    async fn inherited_conversation(
        &self,
        run: &RunRecord,
        agent: &Agent,
    ) -> Result<(Heard, Option<SessionId>)> {
        let Some(id) = run.follows.as_ref().filter(|_| agent.can_fork()) else {
            return Ok(Default::default());
        };
        let earlier = self.events.journal.session(id).await?.filter(|earlier| earlier.agent == run.agent);
        let Some(earlier) = earlier.filter(|_| run.given.is_none()) else { return Ok(Default::default()) };
        Ok((
            Heard { turns: 0, ..self.sessions.carried_over(&earlier, agent).await? },
            earlier.home_to_share(),
        ))
    }
}
