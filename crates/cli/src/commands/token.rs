use agentboard_model::{NewToken, Result, Scope, Token, text::listed};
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
        #[arg(long = "scope", value_name = "SCOPE", value_parser = PossibleValuesParser::new(Scope::NAMES).try_map(|name| name.parse::<Scope>()))]
        scopes: Vec<Scope>,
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
            Self::Create { name, scopes } => {
                context.show(&client.create_token(&NewToken { name, scopes })?, |it| output::say(&it.token))
            }
            Self::Revoke { name } => {
                context.show(&client.revoke_token(&name)?, |_| output::say(format!("Revoked `{name}`.")))
            }
            Self::List => context.show(&client.tokens()?, |tokens| {
                let row = |it: &Token| {
                    [(BOLD, it.name.clone()), (PLAIN, it.created.to_string()), (PLAIN, listed(&it.scopes))]
                };
                output::table(["NAME", "CREATED", "SCOPES"], tokens.iter().map(row));
            }),
        }
        Ok(())
    }
}
