use agentboard_model::{
    Branch, Branches, CheckoutState, DiskUse, NewBranch, Push, Result, SessionId, Switch,
    text::{counted, listed, one_line, size},
};
use clap::Subcommand;

use super::{Context, connect};
use crate::output::{self, BOLD, DIM, PLAIN};

#[derive(Subcommand)]
pub enum Command {
    /// List the project's branches, active ones first
    List,
    /// Make a branch
    Create {
        name: String,
        /// [default: the project's base]
        #[arg(long, value_name = "BRANCH")]
        from: Option<String>,
    },
    /// Put your checkout on a branch
    Switch {
        name: String,
        /// Switch this session's checkout instead
        #[arg(long, value_name = "ID")]
        session: Option<SessionId>,
    },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let client = connect()?;
        let project = || context.slug(&client);
        match self {
            Self::List => {
                let (branches, sizes) = (client.branches(&project()?)?, client.disk_use(&project()?)?);
                context.show(&branches, |branches| table(branches, &sizes));
            }
            Self::Create { name, from } => {
                let branches = client.create_branch(&project()?, &NewBranch { name: name.clone(), from })?;
                context.show(&branches, |_| output::say(format!("Made {name}.")));
            }
            Self::Switch { name, session } => {
                let switch = Switch { branch: name };
                let state = match session {
                    Some(session) => client.switch_session(&session, &switch)?,
                    None => client.switch(&project()?, &switch)?,
                };
                context.show(&state, now_on);
            }
        }
        Ok(())
    }
}

pub fn now_on(state: &CheckoutState) {
    output::say(format!("Now on {}.", described(state)));
}

pub fn described(CheckoutState { branch, uncommitted }: &CheckoutState) -> String {
    let branch = branch.as_deref().unwrap_or("no branch");
    if uncommitted.is_empty() {
        branch.into()
    } else {
        format!("{branch}, with {}", counted(uncommitted.len(), "uncommitted change"))
    }
}

fn table(Branches { base, branches, trouble }: &Branches, sizes: &[DiskUse]) {
    let row = |it: &Branch| {
        let disk = sizes.iter().find(|size| Some(&size.worktree) == it.worktree.as_ref());
        let push = match &it.push {
            _ if it.is_remote => "remote only".into(),
            None => "not pushed".into(),
            Some(Push { gone: true, .. }) => "deleted there".into(),
            Some(Push { ahead: 0, behind: 0, .. }) => "pushed".into(),
            Some(Push { ahead, behind, .. }) => format!("↑{ahead} ↓{behind}"),
        };
        [
            (
                if it.is_active { BOLD } else { PLAIN },
                format!("{}{}", if it.is_current { "* " } else { "" }, it.name),
            ),
            (PLAIN, listed(&it.tasks)),
            (PLAIN, listed(&it.sessions)),
            (PLAIN, format!("↑{} ↓{}", it.ahead, it.behind)),
            (PLAIN, push),
            (PLAIN, it.issues.iter().map(|number| format!("#{number} ")).collect()),
            (PLAIN, it.pull_request.iter().map(|it| format!("#{} {}", it.number, it.state)).collect()),
            (PLAIN, disk.map(|it| size(it.bytes)).unwrap_or_default()),
            (DIM, one_line(&it.commit.subject, 72)),
        ]
    };
    let from = format!("FROM {}", base.to_uppercase());
    output::table(
        ["BRANCH", "TASKS", "SESSIONS", &from, "REMOTE", "ISSUE", "PULL REQUEST", "DISK", "LAST COMMIT"],
        branches.iter().map(row),
    );
    trouble.iter().for_each(|cause| output::warn(format!("Pull requests may be missing. {cause}")));
}
