//! Pairing a device: a code that works once is traded for a token of its own.

use std::time::Duration;

use agentboard_journal::Batch;
use agentboard_model::{
    Change, Deed, Device, Error, ErrorKind, Grant, Handset, IssuedToken, LogEntry, NewPairing, Notice,
    Pairing, PhoneAccess, Result, SignIn, Time, Token,
};
use agentboard_os::{digest, random_hex};
use qrcode::{QrCode, render::svg};

use super::Phone;
use crate::Channels;

const OFFER_LIFE: Duration = Duration::from_secs(600);

pub(super) struct Offer {
    hash: String,
    expires: Time,
    grant: Grant,
    maker: Token,
}

impl Phone {
    pub async fn offer(
        &self,
        caller: &Token,
        NewPairing { grant, end_others }: NewPairing,
    ) -> Result<Pairing> {
        grant.scopes().into_iter().try_for_each(|scope| caller.require(scope))?;
        let mut state = self.state.lock().await;
        let off = || Error::refused("Phone access is off.").hint("Turn it on first: `agentboard phone on`.");
        let door = self.door.borrow().clone().ok_or_else(|| state.trouble.clone().unwrap_or_else(off))?;
        for device in self.devices().await?.iter().filter(|_| end_others) {
            self.tokens.revoke(caller, &device.name).await?;
        }
        let code = [(); 3].map(|()| random_hex(2)).join("-");
        let (url, expires) = (format!("{}/#code={code}", door.url), Time::now() + OFFER_LIFE);
        let picture = QrCode::new(&url)
            .map_err(|cause| Error::failed(format!("The link makes no QR code: {cause}.")))?;
        state.offer = Some(Offer { hash: hash(&code), expires, grant, maker: caller.clone() });
        Ok(Pairing {
            picture: picture.render::<svg::Color>().build(),
            fingerprint: door.fingerprint(),
            url,
            code,
            expires,
        })
    }

    pub async fn pair(&self, SignIn { code, token }: SignIn, handset: Handset) -> Result<IssuedToken> {
        let mut state = self.state.lock().await;
        let offer =
            state.offer.as_ref().filter(|offer| offer.hash == hash(&code) && Time::now() < offer.expires);
        let Offer { grant, maker, .. } = offer.ok_or_else(|| {
            Error::new(ErrorKind::Unauthorized, "This code is wrong, has been used, or has expired.")
                .hint("Show a new one on your computer: in Settings, or with `agentboard phone pair`.")
        })?;
        let token_of_its_own = Token {
            name: format!("phone-{}", random_hex(3)),
            scopes: grant.scopes(),
            handset: Some(handset),
            created: Time::now(),
            expires: maker.expires,
            ..Token::default()
        };
        let mut batch = Batch::default();
        // A device that is paired again keeps no second token.
        if let Ok(earlier @ Token { handset: Some(_), .. }) =
            self.tokens.authenticate(&token.unwrap_or_default()).await
        {
            batch.forget_token(&earlier.name).announce(Change::Token);
        }
        let label = Device::of(token_of_its_own.clone()).map(|device| device.label()).unwrap_or_default();
        let notice = Notice {
            subject: label.clone(),
            ..Notice::new("A new device has been paired", "/settings/phone")
        };
        for channel in self.channels.usable() {
            batch.dispatch(&Channels::dispatch(channel, notice.clone()));
        }
        batch.log(&LogEntry::new(maker.holder(), Deed::Paired, &label)).announce(Change::Phone);
        let issued = self.tokens.issue_with(token_of_its_own, batch).await?;
        tracing::info!("{label} has been paired.");
        state.offer = None;
        Ok(issued)
    }

    pub async fn grant(&self, caller: &Token, name: &str, grant: Grant) -> Result<PhoneAccess> {
        grant.scopes().into_iter().try_for_each(|scope| caller.require(scope))?;
        let token = Token { scopes: grant.scopes(), ..self.device(name).await? };
        self.events.commit(|batch| batch.changed_token(&token).announce(Change::Token)).await?;
        self.access().await
    }

    pub async fn unpair(&self, caller: &Token, name: &str) -> Result<PhoneAccess> {
        self.tokens.revoke(caller, &self.device(name).await?.name).await?;
        self.access().await
    }

    pub async fn note_blocked(&self, address: &str) {
        tracing::warn!("{address} is blocked after too many wrong tries.");
        let _ =
            self.events.commit(|batch| batch.log(&LogEntry::new("agentboard", Deed::Blocked, address))).await;
    }

    async fn device(&self, name: &str) -> Result<Token> {
        let found = self.tokens.list().await?.into_iter().find(|it| it.name == name && it.handset.is_some());
        found.ok_or_else(|| {
            Error::not_found(format!("There is no device `{name:.60}`."))
                .hint("`agentboard phone` shows them.")
        })
    }
}

/// However it has been typed.
fn hash(code: &str) -> String {
    digest(code.to_lowercase().replace(['-', ' '], ""))
}
