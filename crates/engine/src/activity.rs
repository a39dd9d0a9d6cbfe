//! The activity log. Each entry is committed by whoever records the decision that it tells of.

use agentboard_model::{Deed, LogPage, Result};

use crate::{Events, Projects};

const MAX_PAGE: u32 = 1000;

pub struct ActivityLog {
    pub(crate) events: Events,
    pub(crate) projects: Projects,
}

impl ActivityLog {
    pub async fn page(
        &self,
        deed: Option<Deed>,
        project: Option<&str>,
        before: Option<i64>,
        most: u32,
    ) -> Result<LogPage> {
        let slug = project.map(|name| self.projects.find(name)).transpose()?.map(|project| project.slug);
        self.events
            .journal
            .activity(deed, slug.as_deref(), before.unwrap_or(i64::MAX), most.clamp(1, MAX_PAGE))
            .await
    }
}
