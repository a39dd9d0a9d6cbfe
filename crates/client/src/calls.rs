//! One method per route, for those that have no file of their own.

use agentboard_model::release::UpdateStatus;
use agentboard_model::*;
use reqwest::Method;

use crate::Client;

impl Client {
    pub fn daemon(&self) -> Result<DaemonStatus> {
        self.get(&["daemon"])
    }

    pub fn check_updates(&self) -> Result<UpdateStatus> {
        self.post(&["updates", "check"], &())
    }

    pub fn install_update(&self) -> Result<UpdateStatus> {
        self.post(&["updates", "install"], &())
    }

    pub(crate) fn ask_daemon_to_stop(&self) -> Result<DaemonStatus> {
        self.post(&["daemon", "stop"], &())
    }

    /// Everything, once.
    pub fn live(&self) -> Result<agentboard_model::Live> {
        self.get(&["live"])
    }

    pub fn tally(&self) -> Result<inbox::Tally> {
        self.get(&["tally"])
    }

    pub fn import_agent_deck(&self, import: &Import) -> Result<Imported> {
        self.post(&["imports", "agent-deck"], import)
    }

    pub fn uninstall(&self, uninstall: &Uninstall) -> Result<Uninstalled> {
        self.post(&["uninstall"], uninstall)
    }

    pub fn doctor(&self) -> Result<Vec<Finding>> {
        self.get(&["doctor"])
    }

    pub fn queue(&self) -> Result<QueueStatus> {
        self.get(&["queue"])
    }

    pub fn change_queue(&self, change: &QueueChange) -> Result<QueueStatus> {
        self.patch(&["queue"], change)
    }

    pub fn retry_failed(&self, project: Option<&str>) -> Result<Vec<Task>> {
        self.fetch(self.request(Method::POST, &["queue", "retry-failed"]).query(&[("project", project)]))
    }

    pub fn merge_all(&self, merges: &review::Merges) -> Result<review::Merged> {
        self.post(&["merges"], merges)
    }

    pub fn split(&self, new: &routing::NewSplit) -> Result<routing::Split> {
        self.post(&["todos", "split"], new)
    }

    pub fn clean(&self, project: Option<&str>, remove: bool) -> Result<Vec<Leftover>> {
        let method = if remove { Method::POST } else { Method::GET };
        self.fetch(self.request(method, &["clean"]).query(&[("project", project)]))
    }

    pub fn projects(&self) -> Result<Vec<Project>> {
        self.get(&["projects"])
    }

    pub fn project(&self, name: &str) -> Result<Project> {
        self.get(&["projects", name])
    }

    pub fn add_project(&self, new: &NewProject) -> Result<Project> {
        self.post(&["projects"], new)
    }

    pub fn change_project(&self, name: &str, change: &ProjectChange) -> Result<Project> {
        self.patch(&["projects", name], change)
    }

    pub fn clone_project(&self, new: &NewClone) -> Result<Project> {
        self.post(&["clones"], new)
    }

    pub fn sign_in_link(&self, new: &NewSignInLink) -> Result<SignInLink> {
        self.post(&["sign-in-links"], new)
    }

    pub fn attach_file(&self, name: &str, content: Vec<u8>) -> Result<attachment::Attachment> {
        self.fetch(self.request(Method::POST, &["attachments"]).query(&[("name", name)]).body(content))
    }

    pub fn approvals(&self) -> Result<Vec<Approval>> {
        self.get(&["approvals"])
    }

    pub fn answer(&self, id: &ApprovalId, answer: &Answer) -> Result<Approval> {
        self.post(&["approvals", id.as_str()], answer)
    }

    pub fn allow_all(&self, seen: &AllowAll) -> Result<AllowedAll> {
        self.post(&["approvals"], seen)
    }

    pub fn rules(&self) -> Result<rules::RuleListing> {
        self.get(&["rules"])
    }

    pub fn change_rules(&self, change: &rules::RuleChange) -> Result<rules::RuleListing> {
        self.patch(&["rules"], change)
    }

    pub fn activity(
        &self,
        project: Option<&str>,
        deed: Option<Deed>,
        before: Option<i64>,
        limit: usize,
    ) -> Result<LogPage> {
        let request =
            self.request(Method::GET, &["activity"]).query(&[("project", project)]).query(&[("deed", deed)]);
        self.fetch(request.query(&[("before", before)]).query(&[("limit", limit)]))
    }

    pub fn agents(&self) -> Result<Vec<AgentStatus>> {
        self.get(&["agents"])
    }

    pub fn install_agent(&self, name: &str) -> Result<Session> {
        self.post(&["agents", name, "install"], &())
    }

    pub fn sign_in_to_agent(&self, name: &str) -> Result<Session> {
        self.post(&["agents", name, "sign-in"], &())
    }

    pub fn change_agent(&self, name: &str, change: &AgentChange) -> Result<AgentStatus> {
        self.patch(&["agents", name], change)
    }

    pub fn ground_rules(&self) -> Result<GroundRules> {
        self.get(&["ground-rules"])
    }

    pub fn set_ground_rules(&self, text: String) -> Result<GroundRules> {
        self.put(&["ground-rules"], &GroundRules { text, files: Vec::new() })
    }

    pub fn peers(&self) -> Result<Vec<Peer>> {
        self.get(&["peers"])
    }

    pub fn start_child(&self, new: &NewChild) -> Result<Peer> {
        self.post(&["peers"], new)
    }

    pub fn read_peer(&self, name: &str, lines: Option<usize>) -> Result<PeerOutput> {
        self.fetch(self.request(Method::GET, &["peers", name, "output"]).query(&[("lines", lines)]))
    }

    pub fn message_peer(&self, name: &str, text: String) -> Result<Message> {
        self.post(&["peers", name, "messages"], &NewMessage { text })
    }

    pub fn local_models(&self) -> Result<Vec<ModelServerStatus>> {
        self.get(&["local-models"])
    }

    pub fn tokens(&self) -> Result<Vec<Token>> {
        self.get(&["tokens"])
    }

    pub fn create_token(&self, new: &NewToken) -> Result<IssuedToken> {
        self.post(&["tokens"], new)
    }

    pub fn revoke_token(&self, name: &str) -> Result<Token> {
        self.delete(&["tokens", name])
    }
}
