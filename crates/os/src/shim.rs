//! On Windows, npm installs a CLI as a batch file. `cmd.exe` would read that one's arguments as commands and cut them at a
//! line break, so we run what the batch file would.

use std::{fs, io, path::Path};

use crate::environment::Environment;

/// What `cmd.exe` acts on, even between quotes.
const SPECIAL: [char; 11] = ['"', '%', '!', '&', '|', '<', '>', '^', '(', ')', '\n'];

/// The same command without a batch file in it, or else one whose arguments stay text.
pub fn unwrapped(command: Vec<String>, environment: &Environment) -> io::Result<Vec<String>> {
    let Some((program, args)) = command.split_first().filter(|_| cfg!(windows)) else { return Ok(command) };
    let program = which::which_in(program, environment.get("PATH"), ".").unwrap_or(program.into());
    let is_batch =
        program.extension().is_some_and(|it| ["cmd", "bat"].iter().any(|end| it.eq_ignore_ascii_case(end)));
    let inner = is_batch.then(|| target(&program, &fs::read_to_string(&program).ok()?)).flatten();
    if is_batch && inner.is_none() && args.iter().any(|arg| arg.contains(SPECIAL)) {
        return Err(io::Error::other(format!(
            "{} is a batch file, which would take part of its arguments for commands; name the program that it runs",
            program.display()
        )));
    }
    Ok([inner.unwrap_or(vec![program.display().to_string()]), args.into()].concat())
}

/// What a shim of npm's, pnpm's or Yarn's runs: a program beside it, or Node.js on a script beside it.
fn target(shim: &Path, text: &str) -> Option<Vec<String>> {
    let (folder, line) = (shim.parent()?, text.lines().rfind(|line| line.trim_end().ends_with("%*"))?);
    let (before, quoted) =
        line.trim_end().strip_suffix("%*")?.trim_end().strip_suffix('"')?.rsplit_once('"')?;
    let relative = quoted.strip_prefix("%dp0%").or(quoted.strip_prefix("%~dp0"))?;
    let file =
        relative.split('\\').fold(folder.to_owned(), |path, part| path.join(part)).display().to_string();
    let options = before.rsplit(['"', '&']).next()?.split_whitespace().filter(|word| word.starts_with('-'));
    if before.trim_start_matches('@').trim().is_empty() {
        return file.to_lowercase().ends_with(".exe").then(|| vec![file]);
    }
    let node = Some(folder.join("node.exe")).filter(|own| own.exists()).unwrap_or("node.exe".into());
    let line = [node.display().to_string()].into_iter().chain(options.map(Into::into)).chain([file]);
    text.contains(r"\node.exe").then(|| line.collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shim_gives_way_to_the_program_or_the_script_that_it_runs() {
        let (shim, node) = (Path::new("npm").join("tool.cmd"), "IF EXIST \"%dp0%\\node.exe\" (\r\n");
        let beside = |name| Path::new("npm").join("lib").join(name).display().to_string();
        let script = format!(
            "{node}endLocal & goto #_undefined_# 2>NUL || title %COMSPEC% & \"%_prog%\" --no-warnings \"%dp0%\\lib\\cli.js\" %*\r\n"
        );
        assert_eq!(target(&shim, &script).unwrap(), ["node.exe", "--no-warnings", &beside("cli.js")]);
        assert_eq!(target(&shim, "\"%dp0%\\lib\\tool.exe\"   %*\r\n").unwrap(), [beside("tool.exe")]);
        let pnpm = format!("{node}) ELSE (\r\n  node  \"%~dp0\\lib\\cli.js\" %*\r\n)\r\n");
        assert_eq!(target(&shim, &pnpm).unwrap(), ["node.exe", &beside("cli.js")]);
        assert_eq!(target(&shim, "python \"%~dp0\\lib\\tool.py\" %*"), None);
        assert_eq!(target(&shim, "@echo off\r\ncall other %*"), None);
    }
}
