use agentboard_model::flow::NewFlowRun;
use agentboard_model::{
    ChosenIssue, Issue, IssueFilter, IssuesToQueue, Result, Time,
    text::{counted, listed, one_line},
};
use clap::{Args, Subcommand};

use super::{Context, connect, task};
use crate::output::{self, BOLD, DIM, NEEDS_YOU, PLAIN};

#[derive(Subcommand)]
pub enum Command {
    /// List the open issues, the latest first
    List(Filter),
    /// Show an issue's text, as an agent would get it
    Show {
        #[arg(value_parser = number)]
        number: u64,
    },
    /// Make a task of each, whose pull request closes it
    Queue {
        #[arg(value_name = "NUMBER", required_unless_present = "all", conflicts_with_all = ["all", "Filter"], value_parser = number)]
        numbers: Vec<u64>,
        /// All that the filters let through, except outsiders' and those that have a task
        #[arg(long)]
        all: bool,
        /// An outsider's issue needs the version that `issue show` has printed (repeatable)
        #[arg(long, value_name = "VERSION", conflicts_with = "all")]
        read: Vec<String>,
        /// An agent or an account
        #[arg(long)]
        agent: Option<String>,
        /// Write the tasks without queueing them
        #[arg(long)]
        backlog: bool,
        #[command(flatten)]
        filter: Filter,
    },
    /// Have an agent fix one, and open a pull request once the check has passed
    Fix {
        #[arg(value_parser = number)]
        number: u64,
        /// An outsider's issue needs the version that `issue show` has printed
        #[arg(long, value_name = "VERSION")]
        read: Option<String>,
        #[command(flatten)]
        waiting: super::flow::Waiting,
    },
}

#[derive(Args)]
pub struct Filter {
    /// Only those with this label (repeatable)
    #[arg(long)]
    label: Vec<String>,
    #[arg(long, value_name = "LOGIN")]
    author: Option<String>,
    /// A login, or none
    #[arg(long, value_name = "LOGIN")]
    assignee: Option<String>,
    /// Only those with these words in their title or body
    #[arg(long, value_name = "WORDS")]
    search: Option<String>,
}

impl From<Filter> for IssueFilter {
    fn from(Filter { label, author, assignee, search }: Filter) -> Self {
        Self { label: (!label.is_empty()).then(|| label.join(",")), author, assignee, text: search }
    }
}

fn number(text: &str) -> std::result::Result<u64, std::num::ParseIntError> {
    text.trim_start_matches('#').parse()
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let client = connect()?;
        let project = context.slug(&client)?;
        match self {
            Self::List(filter) => {
                context.show(&client.issues(&project, &filter.into())?, |issues| table(issues))
            }
            Self::Show { number } => context.show(&client.issue(&project, number)?, details),
            Self::Fix { number, read, waiting } => {
                let run = client.fix_issue(
                    &project,
                    &NewFlowRun { issue: Some(number), read, ..NewFlowRun::default() },
                )?;
                waiting.follow(context, client, run)?;
            }
            Self::Queue { mut numbers, all, read, agent, backlog, filter } => {
                if all {
                    let open = client
                        .issues(&project, &filter.into())?
                        .into_iter()
                        .rev()
                        .filter(|it| it.task.is_none());
                    let (outside, own): (Vec<_>, Vec<_>) = open.partition(|issue| issue.outsider);
                    if !outside.is_empty() {
                        let names: Vec<String> =
                            outside.iter().map(|issue| format!("#{}", issue.number)).collect();
                        output::warn(format!(
                            "Outsiders' issues are left out until you have read them: {}.",
                            listed(&names)
                        ));
                    }
                    numbers = own.iter().map(|issue| issue.number).collect();
                }
                let choose = |number| {
                    let version =
                        if read.is_empty() { None } else { Some(client.issue(&project, number)?.version) };
                    let read = read.iter().find(|it| Some(*it) == version.as_ref()).or(read.first()).cloned();
                    Ok(ChosenIssue { number, read })
                };
                let issues: Vec<_> = numbers.into_iter().map(choose).collect::<Result<_>>()?;
                let tasks = if issues.is_empty() {
                    Vec::new()
                } else {
                    client.queue_issues(&project, &IssuesToQueue { issues, agent, backlog })?
                };
                context.show(&tasks, |tasks| {
                    if tasks.is_empty() {
                        output::hint("There is no issue to queue.")
                    } else {
                        task::table(tasks)
                    }
                });
            }
        }
        Ok(())
    }
}

fn author(issue: &Issue) -> String {
    format!("{}{}", issue.author, if issue.outsider { " (outsider)" } else { "" })
}

fn age(issue: &Issue) -> String {
    match Time::now().since(issue.created).as_secs() as usize / 3600 {
        hours @ ..48 => counted(hours, "hour"),
        hours => counted(hours / 24, "day"),
    }
}

fn table(issues: &[Issue]) {
    if issues.is_empty() {
        return output::hint("No open issues here.");
    }
    let row = |it: &Issue| {
        [
            (BOLD, format!("#{}", it.number)),
            (PLAIN, it.task.as_ref().map(ToString::to_string).unwrap_or_default()),
            (DIM, age(it)),
            (if it.outsider { NEEDS_YOU } else { PLAIN }, author(it)),
            (PLAIN, listed(&it.assignees)),
            (DIM, it.comments.to_string()),
            (PLAIN, listed(&it.labels)),
            (PLAIN, one_line(&it.title, 80)),
        ]
    };
    output::table(
        ["ISSUE", "TASK", "AGE", "AUTHOR", "ASSIGNEES", "COMMENTS", "LABELS", "TITLE"],
        issues.iter().map(row),
    );
}

fn details(issue: &Issue) {
    let some = |names: &[String]| (!names.is_empty()).then(|| listed(names));
    output::fields(&[
        ("Issue", Some(issue.url.clone())),
        ("Author", Some(format!("{}, {} ago", author(issue), age(issue)))),
        ("Labels", some(&issue.labels)),
        ("Assignees", some(&issue.assignees)),
        ("Task", issue.task.as_ref().map(ToString::to_string)),
    ]);
    output::section("Title", &issue.title);
    output::section("Body", &issue.body);
    if issue.task.is_none() {
        let read = if issue.outsider { format!(" --read {}", issue.version) } else { String::new() };
        output::hint(format!("\n`agentboard issue queue {}{read}` makes a task of it.", issue.number));
    }
}
