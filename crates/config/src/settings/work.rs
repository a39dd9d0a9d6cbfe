//! The tables about how tasks are run.

use std::{
    num::{NonZeroU32, NonZeroUsize},
    time::Duration,
};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct QueueSettings {
    /// # Start queued tasks
    /// When this is off, those under way carry on.
    pub enabled: bool,
    /// # Pause all work
    /// Also stops the tasks under way, keeping their work and conversations.
    pub paused: bool,
    /// # Tasks that run at once
    pub parallel: NonZeroUsize,
    /// # Tasks on one account
    /// Without it, 2 for a built-in agent and any number for your own.
    pub per_account: Option<NonZeroUsize>,
    /// # Most tasks that wait for review
    /// While so many do, nothing new starts. 0 is no limit.
    pub max_reviews: usize,
    /// # Agent
    /// For tasks and projects that name none.
    #[schemars(extend("format" = "agent"))]
    pub agent: Option<String>,
    /// # Route plain lines
    /// A light model picks their agent and model.
    pub route: bool,
    /// # Seconds that a line waits to be routed
    pub route_seconds: Seconds,
    /// # Wait for parked accounts
    /// Otherwise a task that no other account can take is flagged.
    pub resume: bool,
    /// # Switch agents
    /// A task that names its agent may move to another while all its accounts are parked.
    pub switch_agents: bool,
    /// # Keep this machine awake
    /// While work runs.
    pub keep_awake: bool,
    /// # Seconds until an idle agent is stopped
    /// For one whose run is ready or blocked, and that nobody is watching.
    pub idle_seconds: Seconds,
}

impl Default for QueueSettings {
    fn default() -> Self {
        let parallel = NonZeroUsize::new(3).expect("not zero");
        Self {
            enabled: true,
            paused: false,
            parallel,
            per_account: None,
            max_reviews: 0,
            route: true,
            route_seconds: Seconds::new(30),
            resume: true,
            switch_agents: false,
            keep_awake: true,
            agent: None,
            idle_seconds: Seconds::new(300),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct CheckSettings {
    /// # Checks that run at once
    pub parallel: NonZeroUsize,
    /// # Seconds that a check may take
    /// Also for a set-up command and a cross-review.
    pub timeout_seconds: Seconds,
    /// # Rounds of cross-review
    /// How often one goes back to the agent.
    pub review_rounds: u32,
}

impl Default for CheckSettings {
    fn default() -> Self {
        Self {
            parallel: NonZeroUsize::new(2).expect("not zero"),
            timeout_seconds: Seconds::new(1800),
            review_rounds: 2,
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct GitSettings {
    /// # Seconds that git may take
    /// For a commit, merge or push, with its hooks and signing.
    pub timeout_seconds: Seconds,
    /// # Forecast conflicts
    /// Tell in advance which tasks will conflict.
    pub forecast: bool,
    /// # Fetch a task's base before it starts
    pub fetch: bool,
    /// # Seconds between looks at a pull request
    /// For one that has lately changed.
    pub poll_seconds: Seconds,
}

impl Default for GitSettings {
    fn default() -> Self {
        Self {
            timeout_seconds: Seconds::new(120),
            forecast: true,
            fetch: true,
            poll_seconds: Seconds::new(60),
        }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct WatchdogSettings {
    /// # Seconds before a critical session is restarted
    /// It doubles with each further restart.
    pub backoff_seconds: Seconds,
    /// # Seconds until a run counts as stalled
    /// How long a working run may show no progress before it is flagged.
    pub stall_seconds: Seconds,
}

impl Default for WatchdogSettings {
    fn default() -> Self {
        Self { backoff_seconds: Seconds::new(5), stall_seconds: Seconds::new(600) }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct TeamworkSettings {
    /// # Generations of children
    /// 0 lets no agent start another.
    pub depth: u32,
    /// # Children that one agent may have running
    pub children: usize,
    /// # Requests of one agent per minute
    /// Its messages, children and queued tasks together.
    pub per_minute: usize,
    /// # Seconds until a parent hears that its child is stuck
    /// That is, waiting for a person.
    pub stuck_seconds: Seconds,
}

impl Default for TeamworkSettings {
    fn default() -> Self {
        Self { depth: 2, children: 4, per_minute: 12, stuck_seconds: Seconds::new(120) }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub struct Seconds(NonZeroU32);

impl Seconds {
    fn new(seconds: u32) -> Self {
        Self(NonZeroU32::new(seconds).expect("not zero"))
    }

    pub fn get(self) -> Duration {
        Duration::from_secs(self.0.get().into())
    }
}
