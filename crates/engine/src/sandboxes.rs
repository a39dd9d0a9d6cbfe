//! What a sandboxed program is given: its workspace, a home of its own, and the way to its holder's hooks.

use std::{
    fs,
    path::{Path, PathBuf},
};

use agentboard_agents::Belongings;
use agentboard_model::{Context, Error, ErrorKind, Result};
use agentboard_os::files::canonicalize;
use agentboard_os::{environment::Environment, files, socket};
use agentboard_sandbox::{Access, Mounts, Sandbox, cannot_start, inside::Furnishing};
use agentboard_terminal::{HOOK_SOCKET_VARIABLE, Holder, Spec};

use crate::Machine;

/// In the user's own folder, what agents, editors and shells run commands from when they are opened there.
const TOOL_SETTINGS: [&str; 11] = [
    ".agentboard",
    ".agent-deck",
    ".claude",
    ".codex",
    ".cursor",
    ".envrc",
    ".gemini",
    ".idea",
    ".mcp.json",
    ".opencode",
    ".vscode",
];
/// How far into such a folder other repositories are looked for.
const REPOSITORY_DEPTH: usize = 4;

/// What one sandbox has beyond what all have.
#[derive(Default)]
pub(crate) struct Cell {
    pub home: PathBuf,
    /// The one that does the work, if the command only leads to it.
    pub program: Option<String>,
    pub readable: Vec<PathBuf>,
    pub belongings: Option<Belongings>,
    /// What its home starts with, and where.
    pub seeds: Vec<(PathBuf, PathBuf)>,
    /// Beside those that agentboard has set.
    pub variables: Vec<String>,
}

impl Cell {
    pub fn at(home: PathBuf) -> Self {
        Self { home, ..Self::default() }
    }
}

impl Machine {
    pub(crate) fn wants_sandbox(&self, project: Option<&str>, group: Option<&str>) -> bool {
        let settings = self.settings();
        project.and_then(|slug| settings.projects.get(slug)).is_some_and(|project| project.sandbox)
            || settings.lineage(group).iter().any(|(_, group)| group.sandbox)
    }

    /// The same program in a sandbox. It fails if that cannot start.
    pub(crate) async fn enclose(
        &self,
        cell: Cell,
        holder: Option<&Holder>,
        spec: Spec,
        environment: &Environment,
    ) -> Result<(Spec, Environment)> {
        let (settings, users) = (&self.settings().sandbox, self.environment_without_secrets().await);
        let private = users.get("HOME").map(PathBuf::from).into_iter().chain([self.home.root().into()]);
        let mut mounts = Mounts::hiding(private.collect());
        for (paths, access) in [(&settings.write, Access::Write), (&settings.read, Access::Read)] {
            paths.iter().try_for_each(|path| mounts.add(&self.home.resolve(path), access))?;
        }
        self.add_workspace(&mut mounts, &spec.dir).await?;
        files::create_private_dir(&cell.home).context("make its sandbox's home")?;
        mounts.add(&cell.home, Access::Write)?;

        let is_ours = |(name, value): &(&_, &_)| users.iter().all(|inherited| inherited != (*name, *value));
        let ours = environment.iter().filter(is_ours).filter_map(|(name, _)| name.to_str().map(String::from));
        let mut variables = Vec::from_iter(ours.chain(cell.variables).chain([HOOK_SOCKET_VARIABLE.into()]));
        let mut environment = environment.clone();
        let mut readable = [cell.readable, vec![self.home.bin(), self.home.skills()]].concat();
        if let Some(holder) = holder {
            let sockets = socket::private_folder(&self.home.sockets()).context("make its sockets")?;
            files::create_private_dir(holder.folder()).context("create its folder")?;
            mounts.add(holder.folder(), Access::Read)?;
            mounts.expect(&holder.hook_socket(&sockets));
            environment.set(HOOK_SOCKET_VARIABLE, holder.hook_socket(&sockets));
        }
        let mut furnishing = Furnishing::default();
        if let Some(Belongings { sign_in, settings, variables: its_own, written }) = cell.belongings {
            for file in holder.iter().flat_map(|holder| written.iter().map(|name| holder.folder().join(name)))
            {
                files::append_private(&file).context("create its files")?;
                mounts.add(&file, Access::Write)?;
            }
            sign_in.iter().try_for_each(|(own, _)| mounts.add(own, Access::Write))?;
            readable.extend(settings.iter().map(|(own, _)| own.clone()));
            (furnishing.links, furnishing.copies) = settings.into_iter().partition(|(own, _)| own.is_dir());
            furnishing.links.extend(sign_in);
            variables.extend(its_own);
        }
        readable
            .iter()
            .chain(cell.seeds.iter().map(|(from, _)| from))
            .try_for_each(|it| mounts.add(it, Access::Read))?;
        mounts.add_tools(&[cell.program.as_ref().unwrap_or(&spec.command[0]), "agentboard"], &environment);
        (furnishing.home, furnishing.seeds) = (Some(cell.home), cell.seeds);

        let (binary, dir, terminal) = (&self.binary, &spec.dir, spec.terminal);
        let sandbox = Sandbox { settings, binary, mounts, furnishing, variables, dir, terminal };
        let enclosed = sandbox.enclose(&spec.command, &environment).await?;
        Ok((
            Spec { command: enclosed.command, afterwards: enclosed.afterwards, ..spec },
            enclosed.environment,
        ))
    }

    /// The whole checkout that holds `dir`, or else that folder; but nothing that runs outside can be changed.
    async fn add_workspace(&self, mounts: &mut Mounts, dir: &Path) -> Result<()> {
        if canonicalize(dir).context(format!("open {}", dir.display()))? != dir {
            return Err(cannot_start(&format!("{} is behind a symbolic link", dir.display()))
                .hint("Give its real path."));
        }
        let checkout = match self.git().await.open(dir).await {
            Ok(repository) => Some(repository.checkout().await?),
            Err(_) => None,
        };
        let root = checkout.as_ref().map_or(dir, |checkout| checkout.path());
        mounts.add(root, Access::Write)?;
        let mut kept = Vec::new();
        if let Some(checkout) = &checkout {
            mounts.add(checkout.history(), Access::Read)?;
            kept = checkout.confine().await?;
        }
        // Git takes the nearest repository, so none may be made on the way up. It passes over an empty folder.
        for place in
            dir.ancestors().take_while(|folder| folder.starts_with(root)).map(|folder| folder.join(".git"))
        {
            let _ = fs::create_dir(&place);
            kept.push(place);
        }
        if checkout.as_ref().is_none_or(|checkout| checkout.history().starts_with(root)) {
            kept.extend(
                [root, dir].into_iter().flat_map(|folder| TOOL_SETTINGS.map(|name| folder.join(name))),
            );
            let is_searched = |entry: &walkdir::DirEntry| {
                !entry.path().parent().is_some_and(|it| it.ends_with(".git") || it.ends_with("node_modules"))
            };
            let entries =
                walkdir::WalkDir::new(root).max_depth(REPOSITORY_DEPTH).into_iter().filter_entry(is_searched);
            kept.extend(
                entries
                    .flatten()
                    .filter(|entry| entry.file_name() == ".git")
                    .map(walkdir::DirEntry::into_path),
            );
        }
        kept.sort();
        kept.iter().for_each(|path| mounts.protect(path));
        Ok(())
    }
}

pub(crate) fn other_project() -> Error {
    Error::new(ErrorKind::Forbidden, "Another project is outside your sandbox.")
        .hint("Add a task to its backlog.")
}
