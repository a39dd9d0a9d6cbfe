//! What commands take: paths, times, names, and text from a file or standard input.

use std::{
    fs::File,
    io::{self, Read},
    path::{self, Path, PathBuf},
    str::FromStr,
    time::{Duration, Instant},
};

use agentboard_client::Client;
use agentboard_model::{
    Context as _, Error, Result,
    attachment::{MAX_ATTACHMENT_BYTES, within_size},
    text::{MAX_TEXT_BYTES, within_limit},
};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use strum::VariantNames;

/// The daemon runs elsewhere, so it is only ever given absolute paths.
pub fn absolute(path: &Path) -> Result<PathBuf> {
    path::absolute(path).context(format!("find the folder `{}`", path.display()))
}

pub fn current_dir() -> Option<PathBuf> {
    std::env::current_dir().ok().filter(|dir| dir.to_str().is_some())
}

pub fn deadline(seconds: Option<f64>) -> Option<Instant> {
    Instant::now().checked_add(Duration::try_from_secs_f64(seconds?).ok()?)
}

/// A text may start with a hyphen, but a mistyped option must not start an agent.
pub fn not_an_option(text: &str) -> Result<String, &'static str> {
    match text
        .strip_prefix("--")
        .filter(|rest| rest.starts_with(char::is_alphabetic) && !rest.contains(char::is_whitespace))
    {
        Some(_) => Err("there is no such option; if you mean that text, give it on standard input, with -"),
        None => Ok(text.into()),
    }
}

/// One of an enum's names, which the help and the completions then list.
pub fn named<T: VariantNames + FromStr<Err = strum::ParseError> + Clone + Send + Sync + 'static>()
-> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(T::VARIANTS).try_map(|name| name.parse())
}

/// Also in the words of `config.toml`.
pub fn switch(text: &str) -> Result<bool, &'static str> {
    match text {
        "on" | "true" => Ok(true),
        "off" | "false" => Ok(false),
        _ => Err("give on or off"),
    }
}

/// A number of seconds on the command line.
pub fn seconds(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|seconds| *seconds >= 0.0).ok_or("give a number of seconds")
}

/// Puts files in the vault, and returns the text with a link to each.
pub fn with_attachments(client: &Client, text: Option<String>, files: &[PathBuf]) -> Result<Option<String>> {
    let read = |path: &PathBuf| {
        let (name, mut content) =
            (path.file_name().unwrap_or_default().to_string_lossy().into_owned(), Vec::new());
        let read = File::open(path)
            .and_then(|file| file.take(MAX_ATTACHMENT_BYTES as u64 + 1).read_to_end(&mut content));
        within_size(&name, read.context(format!("read {}", path.display()))?).map(|()| (name, content))
    };
    let mut parts = Vec::from_iter(text);
    for (name, content) in files.iter().map(read).collect::<Result<Vec<_>>>()? {
        parts.push(client.attach_file(&name, content)?.markdown);
    }
    Ok((!parts.is_empty()).then(|| parts.join("\n\n")))
}

/// The argument itself, or standard input if it is `-`.
pub fn text_or_stdin(text: String) -> Result<String> {
    if text == "-" { read_text(Path::new("-")) } else { Ok(text) }
}

/// A file's text, or standard input's for `-`.
pub fn read_text(path: &Path) -> Result<String> {
    let (name, source): (_, io::Result<Box<dyn Read>>) = match path.to_str() {
        Some("-") => ("standard input".into(), Ok(Box::new(io::stdin()))),
        _ => (path.display().to_string(), File::open(path).map(|file| Box::new(file) as _)),
    };
    let mut bytes = Vec::new();
    source
        .and_then(|source| source.take(MAX_TEXT_BYTES as u64 + 1).read_to_end(&mut bytes))
        .context(format!("read {name}"))?;
    within_limit(&format!("The text of {name}"), &bytes)?;
    let text = String::from_utf8(bytes).ok().filter(|text| !text.contains('\0'));
    let text = text.ok_or_else(|| {
        Error::usage(format!("The text of {name} is not UTF-8, or holds a NUL."))
            .hint("Save it as plain UTF-8.")
    })?;
    Ok(text.trim_start_matches('\u{feff}').to_owned())
}
