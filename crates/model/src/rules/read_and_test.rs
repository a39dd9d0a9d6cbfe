//! The set of rules for commands that only read or test.

const READING: &str = "cat *, cd *, diff *, echo *, find *, grep *, head *, ls *, pwd, rg *, tail *, wc *, \
    which *, git blame *, git branch, git diff *, git log *, git ls-files *, git show *, git status *";

const TESTING: &str = "cargo check *, cargo test *, go test *, make test, npm test *, npm run test *, \
    pnpm test *, pytest *, python -m pytest *, yarn test *";

/// A test runner has too many flags that run code or delete files to list those, so these are the others.
const HARMLESS_FLAGS: &str = "-- -k -p -q -s -t -v -vv -x -count -race -run -short --all --all-features \
    --all-targets --bins --doc --exact --features --ignored --lf --lib --locked --maxfail --no-fail-fast \
    --no-run --nocapture --offline --package --quiet --release --run --runInBand --silent --tb --test --tests \
    --verbose --workspace";

pub fn read_and_test() -> Vec<String> {
    READING.split(", ").chain(TESTING.split(", ")).map(str::to_owned).collect()
}

/// Whether these words of a rule start a test runner, and the argument is a flag not known to be harmless.
pub fn is_doubtful_flag(words: &[String], argument: &str) -> bool {
    let (line, flag) = (words.join(" ") + " ", argument.split('=').next().unwrap_or(argument));
    flag.starts_with('-')
        && TESTING.split(", ").any(|rule| line.starts_with(rule.trim_end_matches('*')))
        && !HARMLESS_FLAGS.split_whitespace().any(|harmless| harmless == flag)
}
