use agentboard_model::{NewToken, Result, Scope, Time, Token, text::listed};
use clap::{
    Subcommand,
    builder::{PossibleValuesParser, TypedValueParser},
};

use super::{Context, connect};
use crate::output::{self, BOLD, PLAIN};

#[derive(Subcommand)]
pub enum Command {
    /// Make a token and print it, this once
    Create {
        name: String,
        /// What it may do (repeatable) [default: everything]
        #[arg(long = "scope", value_name = "SCOPE", value_parser = PossibleValuesParser::new([Scope::NAMES, &["tasks:read"]].concat()).try_map(|name| name.parse::<Scope>()))]
        scopes: Vec<Scope>,
        /// After how long it stops working, such as 12h or 30d [default: never]
        #[arg(long, value_name = "SPAN", value_parser = from_now)]
        expires: Option<Time>,
    },
    /// List tokens
    List,
    /// Make a token stop working
    Revoke { name: String },
}

impl Command {
    pub fn run(self, context: &Context) -> Result<()> {
        let client = connect()?;
        match self {
            Self::Create { name, scopes, expires } => context
                .show(&client.create_token(&NewToken { name, scopes, expires })?, |it| {
                    output::say(&it.token)
                }),
            Self::Revoke { name } => {
                context.show(&client.revoke_token(&name)?, |_| output::say(format!("Revoked `{name}`.")))
            }
            Self::List => context.show(&client.tokens()?, |tokens| {
                let row = |it: &Token| {
                    let expires = match it.expires {
                        Some(end) if end <= Time::now() => "expired".into(),
                        end => end.map_or("never".into(), Time::local_stamp),
                    };
                    [
                        (BOLD, it.name.clone()),
                        (PLAIN, it.created.local_stamp()),
                        (PLAIN, expires),
                        (PLAIN, if it.scopes == Scope::ALL { "all".into() } else { listed(&it.scopes) }),
                    ]
                };
                output::table(["NAME", "CREATED", "EXPIRES", "SCOPES"], tokens.iter().map(row));
            }),
        }
        Ok(())
    }
}

pub fn from_now(span: &str) -> Result<Time, &'static str> {
    Time::now().after_span(span).ok_or("give a number with its unit, such as 12h, 30d or 6months")
}
