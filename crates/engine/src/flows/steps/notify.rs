//! A message to the channels, or else to the inbox.

use agentboard_model::{
    Attention, Notice, Occasion, Result,
    flow::{FlowTrouble, StepState},
    text::listed,
};

use super::{Ending, Step};

impl Step<'_> {
    pub(super) async fn notify(&self) -> Result<Ending> {
        let (flows, name, message) =
            (self.flows, &self.run.row.flow, self.own.message.clone().unwrap_or_default());
        let (occasion, notice) = match self.own.summary {
            Some(true) => {
                let summary = flows.tasks.summary_notice(self.run.definition.project.as_deref()).await?;
                (Occasion::Summary, Notice { subject: format!("{message}\n{}", summary.subject), ..summary })
            }
            _ => {
                let detail = self.run.lines_before(self.id).join("\n");
                (
                    Occasion::Flow,
                    Notice {
                        subject: message,
                        detail,
                        ..Notice::new(format!("From the flow {name}"), self.run.path())
                    },
                )
            }
        };
        self.keep(&[&notice.heading, notice.subject.trim(), &notice.detail].join("\n"))?;
        let channels = if self.own.channels.is_empty() {
            flows.channels.taking(occasion)
        } else {
            self.own.channels.clone()
        };
        if channels.is_empty() {
            let text = if occasion == Occasion::Summary { notice.heading } else { notice.subject };
            flows
                .note_trouble(
                    name,
                    FlowTrouble {
                        attention: Attention::Review,
                        ..FlowTrouble::new(text, Some(&self.run.row.id), true)
                    },
                )
                .await?;
            return Ok((StepState::Passed, "No channel takes it, so it is in the inbox.".into()));
        }
        let line = format!("It was queued for {}.", listed(&channels));
        flows
            .channels
            .send_once(&format!("notify/{}/{}", self.run.row.id, self.id), channels, &notice)
            .await?;
        Ok((StepState::Passed, line))
    }
}
