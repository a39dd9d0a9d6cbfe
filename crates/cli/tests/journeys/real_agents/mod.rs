//! The real CLIs, against the scripted model.

use agentboard_testkit::{
    RealAgent::{self, *},
    World,
    model::{ROUTE, ScriptedModel, Step, Step::*, TOKENS},
};
use serde_json::json;

use crate::support::*;

/// Runs each function as one test for each of the CLIs that follow it. Those after a comma are slow to start, and take a
/// path of ours that another takes too.
macro_rules! with_clis {
    ($($test:ident: $($cli:ident)+ $(, $($more:ident)+)?;)*) => {
        $(mod $test {
            $(#[test] fn $cli() { super::$test(crate::real_agents::named(stringify!($cli))) })+
            $($(
                #[test]
                #[ignore = "`cargo xtask test --every-cli` runs it"]
                fn $more() { super::$test(crate::real_agents::named(stringify!($more))) }
            )+)?
        })*
    };
}

mod accounts;
mod automations;
mod board;
mod equipment;
mod forks;
mod hosts;
mod messages;
mod requests;
mod runs;
mod sandbox;
mod spending;
mod states;
mod tmux;

fn named(name: &str) -> RealAgent {
    RealAgent::ALL.into_iter().find(|agent| agent.name() == name).unwrap()
}

fn setup_with_trust(
    agent: RealAgent,
    rules: Vec<(&'static str, Vec<Step>)>,
    trusted: bool,
) -> (World, ScriptedModel) {
    let (mut world, model) = (world(), ScriptedModel::start(rules));
    world.install_agent(agent, &model, trusted);
    world.ok(&["project", "add", ".", "--agent", agent.name(), "--route", "false"]);
    // It comes last, so that a test can add to it.
    world.configure(&format!("[agents.{}]\npermissions = 'ask'", agent.name()));
    model.works_in(&world.path(".agentboard/worktrees/shop/SHOP-1"));
    (world, model)
}

fn setup(agent: RealAgent, rules: Vec<(&'static str, Vec<Step>)>) -> (World, ScriptedModel) {
    setup_with_trust(agent, rules, true)
}

/// The first choice of its dialog.
fn yes(agent: RealAgent) -> &'static str {
    if agent == Gemini { "1. Allow once" } else { "1. Yes" }
}
