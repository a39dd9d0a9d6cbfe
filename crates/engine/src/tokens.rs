//! Who may call the API. The owner's token is a private file; of the others only a hash is kept.

use std::sync::Arc;

use agentboard_journal::{Batch, SessionRecord};
use agentboard_model::{
    Change, Context, Deed, Error, ErrorKind, IssuedToken, LogEntry, NewToken, OWNER, Result, Scope,
    SessionId, State, Time, Token,
};
use agentboard_os::{digest, files, random_hex};
use futures_util::FutureExt;
use tokio::sync::watch;

use crate::{Events, Machine, events::sleep_until};

#[derive(Clone)]
pub struct Tokens {
    machine: Arc<Machine>,
    events: Events,
    owner_hash: String,
    /// Whether phone access is on.
    pub(crate) takes_handsets: watch::Sender<bool>,
}

impl Tokens {
    pub(crate) fn open(machine: Arc<Machine>, events: Events) -> Result<Self> {
        let path = machine.home.owner_token();
        let action = format!("keep the owner's token in {}", path.display());
        let secret =
            match files::read_if_present(&path).context(&action)?.filter(|text| !text.trim().is_empty()) {
                Some(secret) => secret,
                None => {
                    let secret = new_secret();
                    files::write_private(&path, &secret).context(action).map(|()| secret)?
                }
            };
        Ok(Self {
            machine,
            events,
            owner_hash: digest(secret.trim()),
            takes_handsets: watch::Sender::default(),
        })
    }

    pub async fn authenticate(&self, secret: &str) -> Result<Token> {
        // Comparing hashes tells a guesser nothing, however long it takes.
        let hash = digest(secret);
        if hash == self.owner_hash {
            return Ok(Token { name: OWNER.into(), scopes: Scope::ALL.into(), ..Token::default() });
        }
        let mut token = self.events.journal.token(&hash).await?;
        // A power that is taken away is gone at once.
        if let Some(Token { conductor: Some(name), scopes, .. }) = &mut token {
            *scopes = self.machine.settings().conductors.get(name).map(|it| it.scopes()).unwrap_or_default();
        }
        let cause = match token {
            Some(Token { expires: Some(end), .. }) if end <= Time::now() => "This token has expired.",
            Some(token) => return Ok(token),
            None => "This token is not valid.",
        };
        Err(Error::new(ErrorKind::Unauthorized, cause).hint(
            "Make one with `agentboard token create NAME`, and send it as `Authorization: Bearer TOKEN`.",
        ))
    }

    pub async fn list(&self) -> Result<Vec<Token>> {
        Ok(self.events.journal.tokens().await?.into_iter().filter(|token| token.session.is_none()).collect())
    }

    /// A token never makes one that can do more than it can, or for longer.
    pub async fn create(
        &self,
        caller: &Token,
        NewToken { name, scopes, expires }: NewToken,
    ) -> Result<IssuedToken> {
        if name.is_empty()
            || name.len() > 100
            || !name.chars().all(|c| c.is_alphanumeric() || " -_.".contains(c))
        {
            return Err(Error::usage("That is no name for a token.")
                .hint("Use up to 100 letters, digits, spaces, hyphens, underscores and dots."));
        }
        if self.list().await?.iter().any(|token| token.name == name) {
            return Err(Error::refused(format!("There is already a token `{name}`."))
                .hint("Choose another name, or revoke it with `agentboard token revoke`."));
        }
        let scopes = if scopes.is_empty() { Scope::ALL.into() } else { scopes };
        scopes.iter().try_for_each(|scope| caller.require(*scope))?;
        let expires = expiry(caller, expires)?;
        let mut batch = Batch::default();
        batch.announce(Change::Token);
        self.issue_with(Token { name, scopes, expires, created: Time::now(), ..Token::default() }, batch)
            .await
    }

    pub async fn revoke(&self, caller: &Token, name: &str) -> Result<Token> {
        let token = self.list().await?.into_iter().find(|token| token.name == name).ok_or_else(|| {
            Error::not_found(format!("There is no token `{name}`."))
                .hint("`agentboard token list` shows them.")
        })?;
        let entry = LogEntry::new(caller.holder(), Deed::Revoked, name);
        self.events
            .commit(|batch| batch.forget_token(name).log(&entry).announce(Change::Token))
            .await
            .map(|()| token)
    }

    /// Returns once this token has stopped working or a device's grant has changed, so that a stream it opened can end with it.
    pub async fn revoked(self, token: Token) {
        let mut listener = self.events.listen();
        let is_listed = |tokens: Vec<Token>| {
            let is_same = |it: &Token| it.handset.is_none() || it.scopes == token.scopes;
            tokens.iter().any(|it| (&it.name, it.created) == (&token.name, token.created) && is_same(it))
        };
        let mut takes_handsets = self.takes_handsets.subscribe();
        while token.name == OWNER || self.events.journal.tokens().await.is_ok_and(is_listed) {
            tokio::select! {
                () = listener.until(|change| matches!(change, Change::Token | Change::Session { state: State::Exited, .. })) => {}
                () = sleep_until(token.expires) => return,
                () = takes_handsets.wait_for(|takes| !takes).map(drop), if token.handset.is_some() => return,
            }
        }
    }

    /// It replaces the session's earlier one.
    pub(crate) async fn issue_for_agent(&self, session: &SessionRecord) -> Result<String> {
        let token = Token {
            name: agent_token_name(&session.id),
            scopes: Scope::AGENT.into(),
            session: Some(session.id.clone()),
            conductor: session.conductor.clone(),
            sandboxed: session.sandboxed,
            flows: session.flows.clone(),
            created: Time::now(),
            ..Token::default()
        };
        Ok(self.issue(token).await?.token)
    }

    async fn issue(&self, details: Token) -> Result<IssuedToken> {
        self.issue_with(details, Batch::default()).await
    }

    pub(crate) async fn issue_with(&self, details: Token, mut batch: Batch) -> Result<IssuedToken> {
        let token = new_secret();
        batch.token(&digest(&token), &details);
        self.events.commit_batch(batch).await?;
        Ok(IssuedToken { token, details })
    }
}

/// Of a token that this one makes.
pub(crate) fn expiry(maker: &Token, wanted: Option<Time>) -> Result<Option<Time>> {
    if wanted.is_some_and(|end| end <= Time::now()) {
        return Err(Error::usage("It would have expired already.").hint("Give a time that is still to come."));
    }
    Ok(wanted.into_iter().chain(maker.expires).min())
}

/// No person's token can have this name.
pub(crate) fn agent_token_name(session: &SessionId) -> String {
    format!("session:{session}")
}

fn new_secret() -> String {
    format!("ab_{}", random_hex(24))
}
