//! A [`World`] for tests that are not written in Rust. It lasts until standard input closes.
//!
//! The first line of input is a [`Wish`], answered by the world's home and environment. Each further line
//! is a JSON string, answered by the first prompt that the scripted model gets with that text in it;
//! or a boolean, which mends or cuts the link to its host.

use std::{collections::BTreeMap, io, path::PathBuf};

use agentboard_testkit::{
    GitHub, RealAgent, Sshd, World,
    model::{ScriptedModel, Step},
};
use serde::Deserialize;
use serde_json::{Value, json};

#[derive(Deserialize)]
struct Wish {
    binary: PathBuf,
    #[serde(default)]
    agents: Vec<String>,
    trusted: Option<bool>,
    #[serde(default)]
    github: bool,
    /// A second world, which `far@box` reaches.
    #[serde(default)]
    host: bool,
    #[serde(default)]
    script: Vec<(String, Vec<WishedStep>)>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum WishedStep {
    Say(String),
    Run(String),
    Ask(String),
    Call(String, Value),
    Error(u16),
    Limit(u64),
    Hang,
}

fn main() -> io::Result<()> {
    let mut lines = io::stdin().lines();
    let first = lines.next().transpose()?.unwrap_or_default();
    let wish: Wish = serde_json::from_str(&first)?;
    let rules =
        wish.script.into_iter().map(|(text, steps)| (&*text.leak(), steps.into_iter().map(step).collect()));
    let far = wish.host.then(|| World::new(&wish.binary));
    let (model, mut world) = (ScriptedModel::start(rules), World::new(wish.binary));
    for agent in RealAgent::ALL.into_iter().filter(|it| wish.agents.contains(&it.name().into())) {
        world.install_agent(agent, &model, wish.trusted.unwrap_or(true));
    }
    let _github = wish.github.then(|| GitHub::start(&mut world));
    let sshd = far.as_ref().map(|far| Sshd::start(&world, far));
    let mut described = describe(&world);
    described["host"] = far.as_ref().map(describe).into();
    println!("{described}");
    for line in lines {
        let answer = match serde_json::from_str(&line?)? {
            Value::String(text) => json!(model.await_prompt(&text).text),
            is_up => json!(sshd.as_ref().map(if is_up == true { Sshd::mend } else { Sshd::cut })),
        };
        println!("{answer}");
    }
    Ok(())
}

fn describe(world: &World) -> Value {
    let env = world.env.iter().map(|(name, value)| (name.to_string_lossy(), value.to_string_lossy()));
    json!({"home": world.path(""), "env": BTreeMap::from_iter(env)})
}

fn step(wished: WishedStep) -> Step {
    match wished {
        WishedStep::Say(text) => Step::Say(text.leak()),
        WishedStep::Run(command) => Step::Run(command.leak()),
        WishedStep::Ask(command) => Step::Ask(command.leak()),
        WishedStep::Call(tool, input) => Step::Call(tool.leak(), input),
        WishedStep::Error(status) => Step::Error(status),
        WishedStep::Limit(seconds) => Step::Limit(seconds),
        WishedStep::Hang => Step::Hang,
    }
}
