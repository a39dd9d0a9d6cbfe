//! Why a session is in its state.

use agentboard_model::{
    Driver, Result, SessionId, Time, Token,
    status::{Explanation, Testimony, Witness},
    text::one_line,
};

use super::{Observed, Sessions};

impl Sessions {
    pub async fn explain(&self, caller: &Token, id: &SessionId) -> Result<Explanation> {
        let Observed { record, evidence, because: (decisive, because), .. } = self.current(id).await?;
        Self::may_read(caller, &record)?;
        let settings = match caller.is_agent() {
            true => Vec::new(),
            false => self.settings_of(&record, &self.agent_of(&record).await?),
        };
        let process = match (&record.exit, record.pid) {
            (Some(exit), _) => {
                Testimony::new(Witness::Process, "its process", format!("It {exit}."), record.since)
            }
            (_, pid) => {
                let saw =
                    pid.map_or("It is being started.".into(), |pid| format!("It runs as process {pid}."));
                Testimony::new(Witness::Process, "its process", saw, record.launched)
            }
        };
        let reports = record.heard.testimony(match record.driver {
            Driver::Hooks => "its hooks",
            Driver::Acp => "its side of ACP",
            Driver::Screen => "its turns, as far as its screen shows them",
        });
        let mut witnesses = vec![process, reports];
        if record.exit.is_none() {
            witnesses.extend(evidence.published.map(|published| published.testimony()));
            witnesses.push(evidence.sight.testimony());
        }
        let outbox = self.events.journal.outbox(id).await?;
        let waiting =
            outbox.iter().map(|message| format!("“{}” {}", one_line(&message.text, 60), message.reason));
        let saw = waiting.chain(record.unconfirmed).reduce(|all, next| format!("{all} {next}"));
        let at = outbox.last().map_or(Time::default(), |message| message.created);
        witnesses.push(Testimony::new(
            Witness::Outbox,
            "its outbox",
            saw.unwrap_or("No message waits.".into()),
            at,
        ));
        Ok(Explanation {
            state: record.state,
            reason: record.reason,
            decisive,
            because: because.into(),
            witnesses,
            settings,
        })
    }
}
