//! What a session is called: what a person says, else what its agent does, else what a light model does.

use std::time::Duration;

use agentboard_journal::{SessionRecord, Titled};
use agentboard_model::{
    Result, prompt,
    status::{Ending, Turn},
    text::{inert, one_line},
};

use super::Sessions;

const PATIENCE: Duration = Duration::from_secs(90);
const MAX_CHARS: usize = 100;
/// A first message that is no longer is a title as it stands.
const SHORT_CHARS: usize = 50;

pub fn by_hand(record: &mut SessionRecord, title: &str) {
    (record.title, record.titled) = (one_line(title, MAX_CHARS), Titled::ByHand);
}

pub fn by_prompt(record: &mut SessionRecord, prompt: &str) {
    if record.titled == Titled::ByPlace && !prompt.trim().is_empty() {
        (record.title, record.titled) = (one_line(prompt, MAX_CHARS), Titled::ByPrompt);
        record.first_words = one_line(prompt, 2000);
    }
}

pub fn by_agent(record: &mut SessionRecord, title: impl FnOnce(&SessionRecord) -> Option<String>) {
    if record.titled != Titled::ByHand
        && let Some(title) = title(record).map(|title| one_line(&inert(&title), MAX_CHARS))
        // Some agents' title is only the start of the first message.
        && !record.first_words.starts_with(title.trim_end_matches(['…', '.']))
    {
        (record.title, record.titled) = (title, Titled::ByAgent);
    }
}

impl Sessions {
    /// Asks the session's own agent, once, after a first turn that has brought no title.
    pub(super) async fn have_it_named(&self, record: &SessionRecord) -> Result<()> {
        let (Titled::ByPrompt, Turn::Ended(Ending::Said(_))) = (&record.titled, &record.heard.turn) else {
            return Ok(());
        };
        let agent = self.agent_of(record).await?;
        // What was said to a local model stays on this machine.
        let may_ask = self.machine.settings().sessions.model_titles
            && record.local.is_none()
            && self.accounts.require_allowed(record.project.as_deref(), &agent).is_ok();
        if !may_ask || !agent.can_be_asked_once() || record.first_words.chars().count() <= SHORT_CHARS {
            return Ok(());
        }
        let (sessions, id, question) =
            (self.clone(), record.id.clone(), prompt::title_for(&record.first_words));
        self.amend(&id, |record| {
            if record.titled == Titled::ByPrompt {
                record.titled = Titled::ByModel;
            }
        })
        .await?;
        tokio::spawn(async move {
            let answer = sessions.machine.ask(&agent, &question, PATIENCE).await?;
            let title = answer.trim().trim_matches(['"', '“', '”', '*', '`', '.']);
            let is_title = !title.is_empty() && !title.contains('\n') && title.chars().count() <= MAX_CHARS;
            let rename = |record: &mut SessionRecord| {
                if is_title && record.titled == Titled::ByModel {
                    record.title = inert(title);
                }
            };
            sessions.amend(&id, rename).await.ok()
        });
        Ok(())
    }
}
