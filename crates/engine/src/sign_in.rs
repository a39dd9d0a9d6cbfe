//! Signing a browser in. There are no cookies, since a browser sends those to every port of a host. A link
//! carries a code in its fragment, which the page trades, once, for a token of its own.

use std::{collections::HashMap, sync::Arc, time::Duration};

use agentboard_config::{Origin, Value};
use agentboard_model::{
    BROWSER, Error, ErrorKind, IssuedToken, NewSignInLink, NewToken, Result, Scope, SignIn, SignInLink, Time,
    Token,
};
use agentboard_os::{digest, random_hex};
use parking_lot::Mutex;

use crate::{
    Machine, Tokens,
    attendance::{Count, Counted},
    tokens::expiry,
};

const LINK_LIFE: Duration = Duration::from_secs(600);

/// By the hash of each: who asked for it, and when it expires. Its browser counts as a client meanwhile.
type Codes = HashMap<String, (Token, Time, Counted)>;

pub struct SignIns {
    machine: Arc<Machine>,
    tokens: Tokens,
    clients: Count,
    codes: Arc<Mutex<Codes>>,
}

impl SignIns {
    pub(crate) fn new(machine: Arc<Machine>, tokens: Tokens, clients: Count) -> Self {
        Self { machine, tokens, clients, codes: Arc::default() }
    }

    /// The browser that opens it can do no more than the caller can.
    pub fn link(
        &self,
        caller: &Token,
        NewSignInLink { at, read_only, expires }: NewSignInLink,
    ) -> Result<SignInLink> {
        let mut maker = Token { expires: expiry(caller, expires)?, ..caller.clone() };
        if read_only {
            caller.require(Scope::Read)?;
            maker.scopes = vec![Scope::Read];
        }
        let address = at.map(|at| self.allow(&at)).transpose()?.unwrap_or(self.machine.url.clone());
        let (code, now) = (random_hex(16), Time::now());
        let (codes, hash) = (self.codes.clone(), digest(&code));
        codes.lock().insert(hash.clone(), (maker, now + LINK_LIFE, self.clients.enter()));
        tokio::spawn(async move {
            tokio::time::sleep(LINK_LIFE).await;
            codes.lock().remove(&hash);
        });
        Ok(SignInLink { url: format!("{address}/#code={code}"), expires: now + LINK_LIFE })
    }

    pub async fn trade(&self, SignIn { code, token }: SignIn) -> Result<IssuedToken> {
        let found = self.codes.lock().remove(&digest(&code)).filter(|(_, expires, _)| *expires > Time::now());
        let (maker, ..) = found.ok_or_else(|| {
            Error::new(ErrorKind::Unauthorized, "This sign-in link has been used, or has expired.")
                .hint("Run `agentboard` or `agentboard url` for a new one.")
        })?;
        if let Some(token) = token
            && let Ok(details) = self.tokens.authenticate(&token).await
            && (&details.scopes, details.expires) == (&maker.scopes, maker.expires)
        {
            return Ok(IssuedToken { token, details });
        }
        let name = format!("{BROWSER}{}", random_hex(4));
        self.tokens.create(&maker, NewToken { name, scopes: maker.scopes.clone(), expires: None }).await
    }

    fn allow(&self, address: &str) -> Result<String> {
        let origin: Origin = address.parse().map_err(|cause| {
            Error::usage(format!("{cause}.")).hint("Give what the browser's address bar will show.")
        })?;
        let mut allowed = self.machine.settings().allowed_origins.clone();
        if !allowed.contains(&origin) {
            allowed.push(origin.clone());
            let list = Value::from_iter(allowed.iter().map(Origin::to_string));
            self.machine.config.set(&[], [("allowed_origins", Some(list))])?;
        }
        Ok(origin.to_string())
    }
}
