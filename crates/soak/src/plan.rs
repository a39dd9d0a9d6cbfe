//! What each task is to do. `work.sh` does it.

use fastrand::Rng;

pub const PROJECTS: [&str; 3] = ["shop", "site", "tools"];
/// That project squashes, so its agents' own commits are not meant to stay.
pub const SQUASHING: &str = "tools";
/// It never passes its check.
pub const HOPELESS: &str = "hopeless";

/// The first nine are the short form's.
const KINDS: [&str; 14] = [
    "conflict",
    "failing",
    "asking",
    "conflict",
    "limited",
    "serving",
    "committing",
    "plain",
    HOPELESS,
    "clashing",
    "clashing",
    "plain",
    "conflict",
    "plain",
];

pub struct Planned {
    pub id: String,
    pub project: &'static str,
    pub kind: &'static str,
    pub agent: &'static str,
    pub after: Option<String>,
    /// Of each of its turns, in tenths of a second.
    pub length: u32,
}

pub fn plan(count: usize, real: &[&'static str], random: &mut Rng) -> Vec<Planned> {
    let mut tasks: Vec<Planned> = Vec::new();
    for index in 0..count {
        let kind = KINDS.get(index).copied().unwrap_or_else(|| KINDS[random.usize(..KINDS.len())]);
        let project = PROJECTS[if index < 9 { index % 3 } else { random.usize(..3) }];
        let earlier = Vec::from_iter(tasks.iter().filter(|it| it.project == project));
        let agent = match kind {
            "asking" | "limited" => "talker",
            "plain" | "conflict" | "failing" if !real.is_empty() && random.u8(..5) == 0 => {
                real[random.usize(..real.len())]
            }
            _ if random.bool() => "talker",
            _ => "runner",
        };
        // One that waited for a hopeless task would hold up a whole chain.
        let after = random.choice(&earlier).filter(|it| it.kind != HOPELESS && random.u8(..4) == 0);
        let (id, after) =
            (format!("{}-{}", project.to_uppercase(), earlier.len() + 1), after.map(|it| it.id.clone()));
        tasks.push(Planned { id, project, kind, agent, after, length: random.u32(2..30) });
    }
    tasks
}
