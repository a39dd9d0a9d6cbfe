//! Operations, and the loops that move work on. Every decision is made here; clients hold no rules.
//!
//! Reconcile, don't remember: each step records its intent, looks at what is really there, acts, and
//! records the result, so it can be repeated. Start-up runs the same loops as any other moment, and that is
//! all the crash recovery there is. Loops wake on events and deadlines; nothing polls while idle.

mod account_setup;
mod accounts;
mod activity;
mod agent_deck;
mod agents;
mod allowance;
mod attendance;
mod bin;
mod budgets;
mod channels;
mod chat;
mod cleanup;
mod conductors;
mod configuration;
mod conversations;
mod doctor;
mod env_files;
mod equipment;
mod events;
mod flows;
mod folders;
mod groups;
mod herald;
mod hosts;
mod layouts;
mod listening;
mod live;
mod machine;
mod metrics;
mod needs;
mod notes;
mod orchestrations;
mod peers;
mod phone;
mod projects;
mod queue;
mod repositories;
mod rules;
mod runs;
mod sandboxes;
mod secrets;
mod sessions;
mod sign_in;
pub mod storage;
mod tasks;
mod templates;
mod todos;
mod tokens;
mod turns;
mod uninstall;
mod updates;
mod usage;
mod vigil;
mod watchdog;
mod watcher;

use std::{path::Path, sync::Arc, time::Duration};

pub use accounts::Accounts;
pub use activity::ActivityLog;
pub use agent_deck::AgentDeck;
use agentboard_config::Database;
pub use agentboard_hosts::{Message as HostMessage, Socket as HostSocket};
use agentboard_model::Result;
use agentboard_vault::Vault;
pub use agents::Agents;
pub use attendance::Attendance;
pub use bin::Bin;
pub use budgets::Budgets;
pub use channels::Channels;
pub use cleanup::Cleanup;
pub use conductors::Conductors;
pub use configuration::Configuration;
pub use conversations::Conversations;
pub use doctor::Doctor;
pub use equipment::{McpServers, Skills};
pub use events::Events;
pub use flows::{Flows, Hook};
pub use folders::Folders;
pub use groups::Groups;
pub use hosts::{Guests, Hosts};
pub use layouts::Layouts;
pub use live::{Feed, Screens};
pub use machine::Machine;
pub use notes::Notes;
pub use orchestrations::Orchestrations;
pub use peers::Peers;
pub use phone::{Door, Phone};
pub use projects::{Projects, TaskAddress};
pub use queue::Queue;
pub use repositories::Repositories;
pub use rules::Rules;
pub use runs::Runs;
pub use secrets::Secrets;
pub use sessions::{Attached, Sessions};
pub use sign_in::SignIns;
pub use tasks::Tasks;
pub use templates::Templates;
pub use todos::Todos;
pub use tokens::Tokens;
pub use uninstall::Uninstaller;
pub use updates::Updates;
pub use usage::{Ledger, Reports};

const CATCH_UP_PATIENCE: Duration = Duration::from_secs(3);

/// The engine's subjects, for the server to call. No subject holds this; each holds only those it uses.
pub struct Engine {
    pub machine: Arc<Machine>,
    pub events: Events,
    pub tokens: Tokens,
    pub projects: Projects,
    pub sessions: Sessions,
    pub runs: Runs,
    pub queue: Queue,
    pub tasks: Tasks,
    pub todos: Todos,
    pub notes: Notes,
    pub templates: Templates,
    pub bin: Bin,
    pub peers: Peers,
    pub rules: Rules,
    pub activity: ActivityLog,
    pub agents: Agents,
    pub accounts: Accounts,
    pub ledger: Ledger,
    pub reports: Reports,
    pub budgets: Budgets,
    pub repositories: Repositories,
    pub cleanup: Cleanup,
    pub doctor: Doctor,
    pub folders: Folders,
    pub sign_ins: SignIns,
    pub screens: Screens,
    pub layouts: Layouts,
    pub configuration: Configuration,
    pub attendance: Attendance,
    pub groups: Groups,
    pub mcp_servers: McpServers,
    pub skills: Skills,
    pub conversations: Conversations,
    pub agent_deck: AgentDeck,
    pub uninstaller: Uninstaller,
    pub flows: Flows,
    pub secrets: Secrets,
    pub channels: Channels,
    pub conductors: Conductors,
    pub backups: storage::Backups,
    pub phone: Phone,
    pub hosts: Hosts,
    pub guests: Guests,
    pub orchestrations: Orchestrations,
    pub updates: Updates,
}

impl Engine {
    /// Opens what is stored, and takes up whatever was under way.
    pub async fn start(machine: Machine, vault: &Path, database: Option<&Database>) -> Result<Self> {
        let machine = Arc::new(machine);
        let vault = Vault::open(vault)?;
        let events = Events::new(storage::open(&machine.home, database).await?);
        let tokens = Tokens::open(machine.clone(), events.clone())?;
        let projects = Projects::new(machine.clone(), vault.clone(), events.clone());
        let rules = Rules::new(machine.clone(), events.clone(), projects.clone());
        let ledger = Ledger::open(machine.clone(), events.clone()).await?;
        let accounts = Accounts::open(machine.clone(), events.clone(), ledger.clone()).await?;
        let budgets =
            Budgets { machine: machine.clone(), projects: projects.clone(), ledger: ledger.clone() };
        let sessions = Sessions::new(
            machine.clone(),
            events.clone(),
            tokens.clone(),
            projects.clone(),
            rules.clone(),
            accounts.clone(),
            budgets.clone(),
        );
        let runs =
            Runs::new(machine.clone(), events.clone(), projects.clone(), sessions.clone(), accounts.clone());
        let queue = Queue::new(
            machine.clone(),
            events.clone(),
            projects.clone(),
            runs.clone(),
            accounts.clone(),
            budgets.clone(),
            ledger.clone(),
        );
        let reports = Reports { ledger: ledger.clone(), projects: projects.clone(), runs: runs.clone() };
        let tasks = Tasks::new(
            machine.clone(),
            events.clone(),
            projects.clone(),
            runs.clone(),
            queue.clone(),
            sessions.clone(),
            ledger.clone(),
        );
        let (templates, allowance) = (
            Templates { events: events.clone(), vault: vault.clone() },
            allowance::Allowance::new(machine.clone()),
        );
        let todos = Todos {
            events: events.clone(),
            keys: Default::default(),
            machine: machine.clone(),
            projects: projects.clone(),
            runs: runs.clone(),
            sessions: sessions.clone(),
            queue: queue.clone(),
            tasks: tasks.clone(),
            accounts: accounts.clone(),
            budgets: budgets.clone(),
            templates: templates.clone(),
            allowance: allowance.clone(),
        };
        let notes = Notes { events: events.clone(), projects: projects.clone() };
        let bin = Bin {
            events: events.clone(),
            projects: projects.clone(),
            runs: runs.clone(),
            templates: templates.clone(),
        };
        let peers = Peers {
            machine: machine.clone(),
            projects: projects.clone(),
            sessions: sessions.clone(),
            allowance,
            starting: Default::default(),
        };
        let activity = ActivityLog { events: events.clone(), projects: projects.clone() };
        let agents =
            Agents { machine: machine.clone(), sessions: sessions.clone(), accounts: accounts.clone() };
        let cleanup = Cleanup { projects: projects.clone(), runs: runs.clone(), sessions: sessions.clone() };
        let layouts = Layouts::open(events.clone(), projects.clone()).await?;
        let groups = Groups {
            layouts: layouts.clone(),
            machine: machine.clone(),
            events: events.clone(),
            sessions: sessions.clone(),
            runs: runs.clone(),
            queue: queue.clone(),
            tasks: tasks.clone(),
        };
        let mcp_servers = McpServers {
            machine: machine.clone(),
            events: events.clone(),
            projects: projects.clone(),
            sessions: sessions.clone(),
            runs: runs.clone(),
        };
        let repositories = Repositories {
            machine: machine.clone(),
            events: events.clone(),
            projects: projects.clone(),
            runs: runs.clone(),
            sessions: sessions.clone(),
        };
        let updates = Updates::start(machine.clone(), events.clone());
        let doctor = Doctor {
            machine: machine.clone(),
            events: events.clone(),
            projects: projects.clone(),
            hosts: sessions.hosts.clone(),
            updates: updates.clone(),
        };
        let folders = Folders::new(machine.clone(), events.clone(), projects.clone());
        let clients = attendance::Count::default();
        let sign_ins = SignIns::new(machine.clone(), tokens.clone(), clients.clone());
        let files = flows::FlowFiles { machine: machine.clone(), projects: projects.clone() };
        let secrets = Secrets::new(machine.clone(), events.clone(), files.clone());
        let needs = needs::Needs {
            events: events.clone(),
            tasks: tasks.clone(),
            sessions: sessions.clone(),
            queue: queue.clone(),
        };
        let channels = Channels::new(machine.clone(), events.clone(), secrets.clone(), needs.clone());
        let conductors = Conductors::new(
            machine.clone(),
            events.clone(),
            sessions.clone(),
            needs.clone(),
            channels.clone(),
        );
        let flows = Flows {
            files,
            machine: machine.clone(),
            events: events.clone(),
            projects: projects.clone(),
            runs: runs.clone(),
            sessions: sessions.clone(),
            tasks: tasks.clone(),
            todos: todos.clone(),
            accounts: accounts.clone(),
            budgets: budgets.clone(),
            secrets: secrets.clone(),
            channels: channels.clone(),
            conductors: conductors.clone(),
            turns: Default::default(),
            loops: Default::default(),
            deliveries: Default::default(),
        };
        let phone = Phone::start(machine.clone(), events.clone(), tokens.clone(), channels.clone()).await?;
        let screens = Screens {
            updates: updates.clone(),
            phone: phone.clone(),
            flows: flows.clone(),
            channels: channels.clone(),
            machine: machine.clone(),
            events: events.clone(),
            projects: projects.clone(),
            tasks: tasks.clone(),
            sessions: sessions.clone(),
            queue: queue.clone(),
            layouts: layouts.clone(),
            open: Default::default(),
        };
        watcher::watch(&machine.home, &vault, events.clone());

        sessions.hosts.start().await;
        sessions.resume().await?;
        machine.tidy();
        tokio::spawn(ledger.clone().run());
        tokio::spawn(ledger.clone().keep_prices_fresh());
        tokio::spawn(queue.clone().run());
        tokio::spawn(sessions.clone().keep_to_budgets());
        tokio::spawn(sessions.clone().forget_removed());
        tokio::spawn(sessions.clone().discover_while_watched(screens.open.watch()));
        tokio::spawn(tasks.clone().tend_batches());
        tokio::spawn(runs.clone().forecast());
        tokio::spawn(rules.clone().watch());
        tokio::spawn(storage::forget_the_old(machine.clone(), events.clone()));
        tokio::spawn(
            watchdog::Watchdog { events: events.clone(), sessions: sessions.clone(), runs: runs.clone() }
                .run(),
        );
        // This also makes the index, which the first caller is about to need.
        tokio::spawn(tasks.clone().tend_claims());
        // The first caller should see what happened while there was no daemon.
        let _ =
            tokio::time::timeout(CATCH_UP_PATIENCE, tokio::spawn(catch_up(sessions.clone(), runs.clone())))
                .await;
        let chat = chat::Chat {
            machine: machine.clone(),
            events: events.clone(),
            needs: needs.clone(),
            sessions: sessions.clone(),
            todos: todos.clone(),
            screens: screens.clone(),
            conductors: conductors.clone(),
        };
        flows.resume();
        tokio::spawn(channels.clone().run());
        tokio::spawn(
            listening::Listening {
                machine: machine.clone(),
                events: events.clone(),
                channels: channels.clone(),
                flows: flows.clone(),
                chat,
            }
            .run(),
        );
        tokio::spawn(
            herald::Herald {
                machine: machine.clone(),
                events: events.clone(),
                needs,
                channels: channels.clone(),
                conductors: conductors.clone(),
            }
            .run(),
        );
        Ok(Self {
            backups: storage::Backups {
                machine: machine.clone(),
                events: events.clone(),
                vault: vault.root().into(),
            },
            orchestrations: Orchestrations {
                machine: machine.clone(),
                events: events.clone(),
                projects: projects.clone(),
                runs: runs.clone(),
                tasks: tasks.clone(),
                todos: todos.clone(),
            },
            phone: phone.clone(),
            hosts: sessions.hosts.clone(),
            guests: Guests {
                machine: machine.clone(),
                projects: projects.clone(),
                runs: runs.clone(),
                todos: todos.clone(),
                bin: bin.clone(),
                turns: Default::default(),
            },
            layouts,
            configuration: Configuration {
                machine: machine.clone(),
                events: events.clone(),
                sessions: sessions.clone(),
            },
            attendance: Attendance {
                machine: machine.clone(),
                events: events.clone(),
                runs: runs.clone(),
                flows: flows.clone(),
                phone,
                clients,
            },
            groups,
            conversations: Conversations::new(
                machine.clone(),
                events.clone(),
                sessions.clone(),
                runs.clone(),
            ),
            agent_deck: AgentDeck {
                machine: machine.clone(),
                events: events.clone(),
                projects: projects.clone(),
            },
            uninstaller: Uninstaller {
                machine: machine.clone(),
                sessions: sessions.clone(),
                queue: queue.clone(),
                cleanup: cleanup.clone(),
                flows: flows.clone(),
            },
            mcp_servers,
            skills: sessions.skills.clone(),
            machine,
            events,
            tokens,
            projects,
            sessions,
            runs,
            queue,
            tasks,
            todos,
            notes,
            templates,
            bin,
            peers,
            rules,
            activity,
            agents,
            accounts,
            ledger,
            reports,
            budgets,
            repositories,
            cleanup,
            doctor,
            folders,
            sign_ins,
            screens,
            flows,
            secrets,
            channels,
            conductors,
            updates,
        })
    }
}

async fn catch_up(sessions: Sessions, runs: Runs) -> Result<()> {
    for session in sessions.live().await? {
        sessions.get(&session.id).await?;
    }
    for run in runs.unsettled().await? {
        runs.catch_up(&run).await?;
    }
    Ok(())
}
