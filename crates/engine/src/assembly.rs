//! Making each subject, from those that it uses.

use std::{path::Path, sync::Arc};

use agentboard_config::Database;
use agentboard_model::Result;
use agentboard_vault::Vault;

use crate::*;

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
        let channels =
            Channels::new(machine.clone(), events.clone(), secrets.clone(), files.clone(), needs.clone());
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
        let doctor = Doctor {
            machine: machine.clone(),
            events: events.clone(),
            projects: projects.clone(),
            hosts: sessions.hosts.clone(),
            updates: updates.clone(),
            channels: channels.clone(),
            flows: flows.clone(),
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
        let engine = Self {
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
        };
        engine.start_loops(&vault, needs).await.map(|()| engine)
    }
}
