//! Starting a program when the user logs in: by systemd, by launchd, or from Windows's Startup folder.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use crate::files;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Starter {
    Systemd,
    Launchd,
    StartupFolder,
}

/// A program that stays in the foreground. What it has started must outlive it.
pub struct Service {
    pub command: Vec<String>,
    pub variables: Vec<(String, String)>,
}

impl Starter {
    pub const HERE: Self = match () {
        () if cfg!(target_os = "macos") => Self::Launchd,
        () if cfg!(windows) => Self::StartupFolder,
        () => Self::Systemd,
    };

    pub fn file(self, name: &str) -> io::Result<PathBuf> {
        let user = std::env::home_dir().ok_or_else(|| io::Error::other("there is no home folder"))?;
        let folder = |variable, usual| {
            std::env::var_os(variable)
                .map(PathBuf::from)
                .filter(|it| it.is_absolute())
                .unwrap_or(user.join(usual))
        };
        Ok(match self {
            Self::Systemd => {
                folder("XDG_CONFIG_HOME", ".config").join(format!("systemd/user/{name}.service"))
            }
            Self::Launchd => user.join(format!("Library/LaunchAgents/{name}.plist")),
            Self::StartupFolder => folder("APPDATA", "AppData/Roaming")
                .join(format!("Microsoft/Windows/Start Menu/Programs/Startup/{name}.cmd")),
        })
    }

    /// Returns its file, which is private since a variable may hold a password.
    pub fn install(self, name: &str, service: &Service) -> io::Result<PathBuf> {
        let mut texts = service.command.iter().chain(service.variables.iter().map(|(_, value)| value));
        if texts.any(|text| text.contains(char::is_control)) {
            return Err(io::Error::other("a path or a variable has a control character in it"));
        }
        let file = self.file(name)?;
        for path in [Some(file.clone()), self.enabler(&file)].into_iter().flatten() {
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
        }
        files::write_private(&file, self.text(name, service))?;
        self.enabler(&file).map_or(Ok(()), |link| files::link(&link, &file)).map(|()| file)
    }

    /// Returns its file, if it had one.
    pub fn uninstall(self, name: &str) -> io::Result<Option<PathBuf>> {
        let file = self.file(name)?;
        self.enabler(&file).into_iter().for_each(|link| drop(fs::remove_file(link)));
        file.exists().then(|| fs::remove_file(&file).map(|()| file)).transpose()
    }

    /// The link that `systemctl enable` would make, which needs no running systemd.
    fn enabler(self, file: &Path) -> Option<PathBuf> {
        Some(file.with_file_name("default.target.wants").join(file.file_name()?))
            .filter(|_| self == Self::Systemd)
    }

    fn text(self, name: &str, Service { command, variables }: &Service) -> String {
        let each = |line: &dyn Fn(&str, &str) -> String| {
            String::from_iter(variables.iter().map(|(name, value)| line(name, value)))
        };
        let words = |word: &dyn Fn(&str) -> String, between| {
            Vec::from_iter(command.iter().map(|it| word(it))).join(between)
        };
        match self {
            Self::Systemd => {
                let quoted = |text: &str| {
                    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"").replace('%', "%%"))
                };
                let variables =
                    each(&|name, value| format!("Environment={}\n", quoted(&format!("{name}={value}"))));
                // The colon keeps a `$` as it is.
                format!(
                    "[Unit]\nDescription={name}\n\n[Service]\nExecStart=:{}\n{variables}Restart=on-failure\nRestartSec=10\n\
                     KillMode=process\n\n[Install]\nWantedBy=default.target\n",
                    words(&quoted, " ")
                )
            }
            Self::Launchd => {
                let string = |text: &str| {
                    format!(
                        "<string>{}</string>",
                        text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
                    )
                };
                format!(
                    "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\"><dict>\n<key>Label</key>{}\n\
                     <key>ProgramArguments</key><array>{}</array>\n<key>EnvironmentVariables</key><dict>\n{}</dict>\n\
                     <key>RunAtLoad</key><true/>\n<key>KeepAlive</key><dict><key>Crashed</key><true/></dict>\n\
                     <key>AbandonProcessGroup</key><true/>\n</dict></plist>\n",
                    string(name),
                    words(&string, ""),
                    each(&|name, value| format!("<key>{name}</key>{}\n", string(value))),
                )
            }
            Self::StartupFolder => {
                let quoted = |text: &str| format!("\"{}\"", text.replace('%', "%%"));
                let variables =
                    each(&|name, value| format!("set {}\r\n", quoted(&format!("{name}={value}"))));
                format!(
                    "@echo off\r\nchcp 65001 >nul\r\n{variables}start \"{name}\" /min {}\r\n",
                    words(&quoted, " ")
                )
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn odd_paths_and_values_stay_text_for_each_system() {
        let service = Service {
            command: vec!["/my $apps/a&b".into(), "run".into()],
            variables: vec![("URL".into(), "p%40<ss".into())],
        };
        for (starter, wanted) in [
            (Starter::Systemd, [r#"ExecStart=:"/my $apps/a&b" "run""#, r#"Environment="URL=p%%40<ss""#]),
            (
                Starter::Launchd,
                ["<string>/my $apps/a&amp;b</string><string>run", "<key>URL</key><string>p%40&lt;ss<"],
            ),
            (Starter::StartupFolder, [r#"/min "/my $apps/a&b" "run""#, r#"set "URL=p%%40<ss""#]),
        ] {
            let text = starter.text("board", &service);
            assert!(wanted.iter().all(|part| text.contains(part)), "{text}");
        }
    }
}
