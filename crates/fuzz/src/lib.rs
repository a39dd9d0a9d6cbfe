//! What must hold of our parsers, whatever they are given. A check that does not hold panics.

mod commands;
mod flows;
mod holder;
mod hooks;
mod terminal;
mod todos;
mod vault;

pub struct Subject {
    pub name: &'static str,
    /// Good inputs, from which the others are made.
    pub samples: fn() -> Vec<String>,
    pub check: fn(&[u8]),
}

pub const SUBJECTS: [Subject; 8] = [
    commands::SUBJECT,
    flows::SUBJECT,
    holder::SUBJECT,
    hooks::SUBJECT,
    vault::NOTES,
    vault::TASKS,
    terminal::SUBJECT,
    todos::SUBJECT,
];

#[cfg(test)]
mod tests {
    #[test]
    fn each_parser_takes_its_samples_and_splices_of_them() {
        for subject in super::SUBJECTS {
            let (samples, mut random) = ((subject.samples)(), fastrand::Rng::with_seed(1));
            samples.iter().for_each(|sample| (subject.check)(sample.as_bytes()));
            for _ in 0..40 {
                let [first, second] =
                    [(); 2].map(|()| random.choice(&samples).expect("it has samples").as_bytes());
                (subject.check)(
                    &[&first[..random.usize(..=first.len())], &second[random.usize(..=second.len())..]]
                        .concat(),
                );
            }
        }
    }
}
