//! What agents ask of each other: who is there, what they print, a message, and a child.

use std::sync::Arc;

use agentboard_agents::Agent;
use agentboard_journal::SessionRecord;
use agentboard_model::{
    Error, ErrorKind, MAX_PEER_MESSAGE_CHARS, Message, Model, NewChild, NewSession, Peer, PeerOutput,
    Permissions, Result, SHELL, SessionId, Time, Token, prompt,
    text::{counted, listed, one_line},
};
use tokio::sync::Mutex;

use crate::{
    Machine, Projects, Sessions, TaskAddress,
    allowance::Allowance,
    sandboxes::other_project,
    sessions::{Origin, ceiling, closed, outside},
};

const MAX_LINES: usize = 400;
const MAX_TITLE_CHARS: usize = 60;
/// Of those that have ended, only the latest are listed.
const ENDED_LISTED: usize = 20;

pub struct Peers {
    pub(crate) machine: Arc<Machine>,
    pub(crate) projects: Projects,
    pub(crate) sessions: Sessions,
    pub(crate) allowance: Allowance,
    /// Held from counting an agent's children until the new one is among them.
    pub(crate) starting: Mutex<()>,
}

impl Peers {
    pub async fn list(&self, caller: &Token) -> Result<Vec<Peer>> {
        let (live, mut ended): (Vec<_>, Vec<_>) =
            self.sessions.listed().await?.into_iter().partition(SessionRecord::is_live);
        ended.sort_by_key(|record| std::cmp::Reverse(record.since));
        Ok(live
            .iter()
            .chain(ended.iter().take(ENDED_LISTED))
            .map(|record| self.view(caller, record))
            .collect())
    }

    pub async fn read(&self, caller: &Token, name: &str, lines: usize) -> Result<PeerOutput> {
        let id = self.find(caller, name).await?.id;
        let text = self.sessions.read_as(caller, &id, lines.clamp(1, MAX_LINES), 0).await?.text;
        Ok(PeerOutput { peer: self.view(caller, &self.sessions.current(&id).await?.record), text })
    }

    pub async fn send(&self, caller: &Token, name: &str, text: &str) -> Result<Message> {
        let (own, to) = (self.acting(caller).await?, self.find(caller, name).await?);
        if caller.session.as_ref() == Some(&to.id) {
            return Err(Error::refused("That is your own session.").hint("list_agents shows the others."));
        } else if !to.accepts_messages() {
            return Err(closed(&to));
        }
        let is_awaited =
            own.as_ref().is_some_and(|own| to.asked.contains(&own.id) || own.parent.as_ref() == Some(&to.id));
        if caller.sandboxed && !to.sandboxed && !is_awaited {
            return Err(outside(&to));
        }
        let text = signed(caller, own.as_ref(), text)?;
        self.allowance.spend(caller)?;
        self.sessions.send_from(caller.session.as_ref(), &to.id, &text).await
    }

    pub async fn start(&self, caller: &Token, new: NewChild) -> Result<Peer> {
        let (own, _one_at_a_time) = (self.acting(caller).await?, self.starting.lock().await);
        if new.agent.trim().eq_ignore_ascii_case(SHELL) {
            return Err(
                forbidden("No agent may open a shell.".into()).hint("Name a kind of agent, such as claude.")
            );
        }
        let (settings, depth) = (self.machine.settings(), own.as_ref().map_or(0, |own| own.depth) + 1);
        let children = self.running_children(caller).await?;
        if depth > settings.teamwork.depth {
            let levels = counted(settings.teamwork.depth as usize, "level");
            return Err(forbidden(format!("Agents may start others to a depth of {levels}."))
                .hint("Do this part yourself."));
        } else if children.len() >= settings.teamwork.children {
            return Err(forbidden(format!(
                "You have reached the limit of {} running children.",
                settings.teamwork.children
            ))
            .hint(format!("Give the work to one of them with send_to_agent: {}.", listed(&children))));
        }
        let own_dir = own.as_ref().map(|own| own.dir.clone()).or(new.dir).filter(|dir| dir.is_absolute());
        let own_project = own_dir.as_ref().and_then(|dir| self.projects.holding(dir)).map(|it| it.slug);
        let named = new.project.map(|name| self.projects.find(&name)).transpose()?.map(|it| it.slug);
        let agent = Agent::find(&new.agent, &settings)?;
        let mut ceiling = ceiling(caller, own.as_ref(), &agent)?;
        let named = named.filter(|slug| Some(slug) != own_project.as_ref());
        let dir = match &named {
            Some(_) if caller.sandboxed => {
                return Err(other_project());
            }
            Some(slug) => {
                // What it changes there passes no review.
                ceiling = Permissions::Ask;
                self.projects.repository(slug).await?.root().to_owned()
            }
            None => own_dir.ok_or_else(|| {
                Error::usage("It is not clear where it is to work.").hint("Give a project.")
            })?,
        };
        let message = new.message.filter(|text| !text.trim().is_empty());
        let title = new.title.or(message.clone()).map(|title| one_line(&title, MAX_TITLE_CHARS));
        let prompt = message.map(|text| signed(caller, own.as_ref(), &text)).transpose()?;
        self.allowance.spend(caller)?;
        let group = own.as_ref().filter(|_| named.is_none()).and_then(|own| own.group.clone());
        let inherited =
            own.filter(|own| own.agent == agent.account && named.is_none()).map(|own| own.account);
        let account = inherited.unwrap_or(agent.account);
        let model = if new.light { Model::Light } else { Model::Normal };
        let session = NewSession {
            agent: Some(account),
            dir: Some(dir),
            group,
            title,
            model,
            prompt,
            sandbox: caller.sandboxed,
            ..NewSession::default()
        };
        let child = self
            .sessions
            .start_from(
                session,
                Some(Origin { parent: caller.session.clone(), depth, ceiling, flows: caller.flows.clone() }),
            )
            .await?;
        Ok(self.view(caller, &self.sessions.current(&child.id).await?.record))
    }

    /// No tool stops a child, so at the limit those that have long been idle and unwatched make room.
    async fn running_children(&self, caller: &Token) -> Result<Vec<SessionId>> {
        let (settings, mut children) = (self.machine.settings(), self.sessions.live().await?);
        children.retain(|it| it.depth > 0 && it.parent == caller.session);
        let is_left = |child: &SessionRecord| {
            let since = child.unwatched_since.map(|unwatched| unwatched.max(child.since));
            child.at_rest
                && !child.owes_parent
                && since.is_some_and(|it| it + settings.queue.idle_seconds.get() < Time::now())
        };
        if let Some(left) =
            children.iter().position(is_left).filter(|_| children.len() >= settings.teamwork.children)
        {
            self.sessions.stop(&children.remove(left).id).await?;
        }
        Ok(children.into_iter().map(|child| child.id).collect())
    }

    /// The caller's session, unless that may only read.
    async fn acting(&self, caller: &Token) -> Result<Option<SessionRecord>> {
        let own = self.sessions.of_caller(caller).await?;
        if own.as_ref().is_some_and(|own| own.planning) {
            return Err(forbidden("While you plan, you may set no other agent to work.".into())
                .hint("Put it in your plan."));
        }
        Ok(own)
    }

    /// By its id, its title or its task, and then by its kind. One that is running and not the caller comes first.
    async fn find(&self, caller: &Token, name: &str) -> Result<SessionRecord> {
        let (all, name) = (self.sessions.listed().await?, name.trim().to_lowercase());
        let kind = Agent::find(&name, &self.machine.settings()).map_or(name.clone(), |agent| agent.name);
        // Lower is closer.
        let closeness = |record: &SessionRecord| {
            let by_id = record.id.as_str() == name;
            let by_name = record.title.to_lowercase() == name || record.task == Some(name.as_str().into());
            let is_own = caller.session.as_ref() == Some(&record.id);
            (by_id || by_name || record.agent == kind).then_some([
                !by_id,
                !record.is_live(),
                !by_name,
                is_own,
            ])
        };
        let best = all.iter().filter_map(closeness).min();
        let mut found: Vec<_> =
            all.into_iter().filter(|it| best.is_some() && closeness(it) == best).collect();
        match found.len() {
            1 => Ok(found.remove(0)),
            0 => Err(Error::not_found(format!("No session is called `{}`.", one_line(&name, 60)))
                .hint("list_agents shows them.")),
            _ => {
                let ids: Vec<_> = found.iter().map(|it| format!("{} ({})", it.id, it.title)).collect();
                Err(Error::usage(format!("Several sessions match: {}.", listed(&ids))).hint("Give one's id."))
            }
        }
    }

    fn view(&self, caller: &Token, record: &SessionRecord) -> Peer {
        let address = record.task.clone().map(|id| TaskAddress { project: record.project.clone(), id });
        let is_open = Sessions::may_read(caller, record).is_ok();
        Peer {
            id: record.id.clone(),
            title: record.title.clone(),
            agent: record.agent.clone(),
            project: record.project.clone(),
            task: record.task.clone(),
            group: address
                .and_then(|it| self.projects.locate(&it).ok()?.file.fields.options.group)
                .or(record.group.clone()),
            parent: record.parent.clone(),
            state: record.state,
            // It may quote the session's output.
            reason: if is_open { record.reason.clone() } else { String::new() },
            accepts_messages: record.accepts_messages() && record.exit.is_none(),
            you: caller.session.as_ref() == Some(&record.id),
        }
    }
}

/// The message, under a line that says whose it is.
fn signed(caller: &Token, own: Option<&SessionRecord>, text: &str) -> Result<String> {
    if text.trim().is_empty() || text.chars().count() > MAX_PEER_MESSAGE_CHARS {
        return Err(Error::usage(format!("A message has 1 to {MAX_PEER_MESSAGE_CHARS} characters."))
            .hint("Put a long text in a note or a file, and name that."));
    }
    let sender = own.map_or(caller.holder(), |own| {
        format!("“{}” ({})", one_line(&own.title, MAX_TITLE_CHARS), own.agent)
    });
    Ok(prompt::from_peer(&sender, caller.session.as_ref(), text))
}

fn forbidden(cause: String) -> Error {
    Error::new(ErrorKind::Forbidden, cause)
}
