//! libFuzzer's entry, for `cargo xtask fuzz`. `SUBJECT` names the parser, and its samples are put into `CORPUS`.

#![cfg_attr(feature = "engine", no_main)]

use std::{env, fs, path::PathBuf, sync::LazyLock};

use agentboard_fuzz::SUBJECTS;

static CHECK: LazyLock<fn(&[u8])> = LazyLock::new(|| {
    let name = env::var("SUBJECT").expect("run this through `cargo xtask fuzz`");
    let subject = SUBJECTS.iter().find(|it| it.name == name).expect("there is such a subject");
    if let Some(corpus) = env::var_os("CORPUS").map(PathBuf::from) {
        for (number, sample) in (subject.samples)().iter().enumerate() {
            fs::write(corpus.join(format!("sample-{number}")), sample).expect("the corpus can be written");
        }
    }
    subject.check
});

#[cfg(feature = "engine")]
libfuzzer_sys::fuzz_target!(init: { LazyLock::force(&CHECK); }, |input: &[u8]| CHECK(input));

/// Without libFuzzer it replays the files that it is given.
#[cfg(not(feature = "engine"))]
fn main() {
    env::args_os().skip(1).for_each(|file| CHECK(&fs::read(file).expect("it is a file")));
}
