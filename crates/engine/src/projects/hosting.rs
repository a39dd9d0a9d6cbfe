//! Finding a repository's forge.

use agentboard_forge::Forge;
use agentboard_git::{Base, Repository};
use agentboard_model::{Error, ErrorKind, Hosted, Result};

use super::Projects;

/// Where a base's pull requests and issues are.
pub struct Hosting {
    pub remote: String,
    pub forge: Forge,
    /// Where branches are pushed: the same, or the user's fork.
    pub push_remote: String,
    pub fork: Forge,
}

impl Projects {
    /// None if its base is on no forge that we know.
    pub async fn hosted(&self, project: &str) -> Result<Option<Hosted>> {
        match self.hosting_of(&self.find(project)?.slug).await {
            Err(error) if error.kind == ErrorKind::Refused => Ok(None),
            hosting => Ok(Some(hosting?.forge.hosted())),
        }
    }

    pub(crate) async fn base(&self, slug: &str, repository: &Repository) -> Result<Base> {
        Ok(match self.settings(slug).base {
            Some(name) => repository.base(&name).await?,
            None => repository.default_base().await?,
        })
    }

    pub(crate) async fn hosting_of(&self, slug: &str) -> Result<Hosting> {
        let repository = self.repository(slug).await?;
        self.hosting(&repository, &self.base(slug, &repository).await?).await
    }

    pub(crate) async fn hosting(&self, repository: &Repository, base: &Base) -> Result<Hosting> {
        let remote = repository.remote_of(base).await?.ok_or_else(|| {
            Error::refused(format!("The branch {} is on no remote.", base.target))
                .hint(format!("Push it first: `git push -u origin {}`.", base.target))
        })?;
        let push_remote = repository.push_remote(&remote).await?;
        let (forge, fork) =
            (self.forge(repository, &remote).await?, self.forge(repository, &push_remote).await?);
        Ok(Hosting { remote, forge, push_remote, fork })
    }

    async fn forge(&self, repository: &Repository, remote: &str) -> Result<Forge> {
        for address in repository.addresses_of(remote).await? {
            if let Some(forge) = Forge::at(&address, &self.machine.surroundings().await.environment).await {
                return Ok(forge);
            }
        }
        Err(Error::refused(format!("The remote {remote} is not on GitHub."))
            .hint("If it is on a GitHub of your company's, run `gh auth login --hostname HOST`."))
    }
}
