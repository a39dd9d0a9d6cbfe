//! Hiding secrets in output that comes in pieces.

use std::borrow::Cow;

const SHOWN: &[u8] = b"***";
/// A shorter line of a secret, such as a brace, tells nothing.
const LEAST_LINE_BYTES: usize = 8;

pub struct Mask {
    /// The longest first.
    secrets: Vec<Vec<u8>>,
    /// What may be the start of one.
    held: Vec<u8>,
}

impl Mask {
    pub fn new(values: impl IntoIterator<Item = String>) -> Self {
        let with_lines = |value: String| {
            let lines = value.lines().map(str::trim).filter(|line| line.len() >= LEAST_LINE_BYTES);
            Vec::from_iter(lines.chain([value.trim()]).map(Vec::from))
        };
        let mut secrets = Vec::from_iter(values.into_iter().flat_map(with_lines).filter(|it| !it.is_empty()));
        secrets.sort_by_key(|secret| std::cmp::Reverse(secret.len()));
        Self { secrets, held: Vec::new() }
    }

    /// What can be shown now. An empty chunk is the end.
    pub fn pass<'a>(&mut self, chunk: &'a [u8]) -> Cow<'a, [u8]> {
        if self.secrets.is_empty() {
            return chunk.into();
        }
        self.held.extend(chunk);
        let (mut shown, mut rest) = (Vec::new(), &self.held[..]);
        while let Some(byte) = rest.first() {
            let agrees = |secret: &&Vec<u8>| {
                rest.starts_with(secret) || (!chunk.is_empty() && secret.starts_with(rest))
            };
            match self.secrets.iter().filter(|secret| secret[0] == *byte).find(agrees) {
                Some(secret) if secret.len() > rest.len() => break,
                Some(secret) => {
                    shown.extend(SHOWN);
                    rest = &rest[secret.len()..];
                }
                None => {
                    shown.push(*byte);
                    rest = &rest[1..];
                }
            }
        }
        self.held = rest.into();
        shown.into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_secret_is_hidden_however_the_output_is_cut() {
        let output = b"key=s3cret-long s3cret s3c\n second line\n{ s3cret";
        for size in 1..=output.len() {
            let mut mask =
                Mask::new(["s3cret", "s3cret-long", "{\nfirst line\nsecond line\n}"].map(String::from));
            let shown: Vec<u8> =
                output.chunks(size).chain([&[][..]]).flat_map(|it| mask.pass(it).into_owned()).collect();
            assert_eq!(String::from_utf8(shown).unwrap(), "key=*** *** s3c\n ***\n{ ***");
        }
    }
}
