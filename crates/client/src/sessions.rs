//! The routes of sessions, their groups and their conversations.

use agentboard_model::*;
use reqwest::Method;

use crate::Client;

impl Client {
    pub fn sessions(&self) -> Result<Vec<Session>> {
        self.get(&["sessions"])
    }

    pub fn session(&self, id: &SessionId) -> Result<Session> {
        self.get(&["sessions", id.as_str()])
    }

    pub fn start_session(&self, new: &NewSession) -> Result<Session> {
        self.post(&["sessions"], new)
    }

    pub fn change_session(&self, id: &SessionId, change: &SessionChange) -> Result<Session> {
        self.patch(&["sessions", id.as_str()], change)
    }

    pub fn explain_session(&self, id: &SessionId) -> Result<status::Explanation> {
        self.get(&["sessions", id.as_str(), "explanation"])
    }

    pub fn interrupt_session(&self, id: &SessionId) -> Result<Session> {
        self.post(&["sessions", id.as_str(), "interrupt"], &())
    }

    pub fn answer_questions(&self, id: &SessionId, replies: &Replies) -> Result<Session> {
        self.post(&["sessions", id.as_str(), "answers"], replies)
    }

    pub fn stop_session(&self, id: &SessionId) -> Result<Session> {
        self.post(&["sessions", id.as_str(), "stop"], &())
    }

    pub fn restart_session(&self, id: &SessionId, restart: &Restart) -> Result<Session> {
        self.post(&["sessions", id.as_str(), "restart"], restart)
    }

    pub fn clear_sessions(&self, project: Option<&str>) -> Result<Vec<SessionId>> {
        self.fetch(self.request(Method::POST, &["sessions", "clear"]).query(&[("project", project)]))
    }

    pub fn timeline(&self, id: &SessionId) -> Result<Vec<TimelineEntry>> {
        self.get(&["sessions", id.as_str(), "timeline"])
    }

    pub fn remove_session(&self, id: &SessionId, stop: bool) -> Result<Session> {
        self.fetch(self.request(Method::DELETE, &["sessions", id.as_str()]).query(&[("stop", stop)]))
    }

    pub fn read_session(&self, id: &SessionId, lines: usize, skip: usize) -> Result<Output> {
        let request = self.request(Method::GET, &["sessions", id.as_str(), "output"]);
        self.fetch(request.query(&[("lines", lines), ("skip", skip)]))
    }

    pub fn send_message(&self, id: &SessionId, text: String) -> Result<Message> {
        self.post(&["sessions", id.as_str(), "messages"], &NewMessage { text })
    }

    pub fn message(&self, session: &SessionId, id: &MessageId) -> Result<Message> {
        self.get(&["sessions", session.as_str(), "messages", id.as_str()])
    }

    pub fn archived_sessions(&self) -> Result<Vec<Session>> {
        self.fetch(self.request(Method::GET, &["sessions"]).query(&[("archived", true)]))
    }

    pub fn restore_session(&self, id: &SessionId) -> Result<Session> {
        self.post(&["sessions", id.as_str(), "restore"], &())
    }

    pub fn move_session(&self, id: &SessionId, before: Option<SessionId>) -> Result<Session> {
        self.post(&["sessions", id.as_str(), "move"], &SessionMove { before })
    }

    pub fn fork_session(&self, id: &SessionId, fork: &Fork) -> Result<Session> {
        self.post(&["sessions", id.as_str(), "fork"], fork)
    }

    pub fn duplicate_session(&self, id: &SessionId) -> Result<Session> {
        self.post(&["sessions", id.as_str(), "duplicate"], &())
    }

    pub fn finish_session(&self, id: &SessionId, finish: &Finish) -> Result<Task> {
        self.post(&["sessions", id.as_str(), "finish"], finish)
    }

    pub fn last_reply(&self, id: &SessionId) -> Result<Output> {
        self.get(&["sessions", id.as_str(), "reply"])
    }

    pub fn forward(&self, id: &SessionId, forward: &Forward) -> Result<Message> {
        self.post(&["sessions", id.as_str(), "forward"], forward)
    }

    pub fn groups(&self) -> Result<Vec<Group>> {
        self.get(&["groups"])
    }

    pub fn change_group(&self, name: &str, change: &GroupChange) -> Result<Group> {
        self.put(&["groups", name], change)
    }

    pub fn remove_group(&self, name: &str) -> Result<Group> {
        self.delete(&["groups", name])
    }

    pub fn search_conversations(&self, search: &ConversationSearch) -> Result<ConversationHits> {
        self.fetch(self.request(Method::GET, &["conversations"]).query(search))
    }

    pub fn resume_conversation(&self, id: &str, resume: &Resume) -> Result<Session> {
        self.post(&["conversations", id, "resume"], resume)
    }
}
