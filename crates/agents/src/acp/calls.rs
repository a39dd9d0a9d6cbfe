//! A tool call, as its updates so far describe it.

use agentboard_model::{
    Question, ToolKind,
    status::{Request, Tool},
};
use serde_json::Value;
use similar::TextDiff;

use crate::{
    cli::{items, named_folder},
    questions,
};

const PATH_FIELDS: [&str; 6] = ["fileName", "filePath", "filepath", "file_path", "absolute_path", "path"];

#[derive(Default)]
pub struct Call {
    fields: Value,
    /// Of its edits. It may take a second to work out.
    diff: Option<String>,
    /// OpenCode names it when it announces a command, and not when it asks about it.
    folder: Option<String>,
    /// As the daemon was told of it.
    pub announced: Option<Tool>,
    pub diff_shown: bool,
    /// The agent asks permission for it, so it will not say more before it has an answer.
    pub asked_about: bool,
}

impl Call {
    pub fn take(&mut self, update: &Value) {
        self.folder = named_folder(&update["rawInput"]).or(self.folder.take());
        for (name, value) in update.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
            self.fields[name] = value.clone();
        }
        if !(update["content"].is_null() && update["rawInput"].is_null()) {
            self.diff = self.compare();
        }
    }

    /// Its first update may have no more than the tool's name.
    pub fn is_described(&self) -> bool {
        let has_subject = match self.kind() {
            ToolKind::Command => self.command().is_some(),
            ToolKind::Edit => self.diff().is_some(),
            _ => false,
        };
        let has_begun = self.fields["status"] == "in_progress" && self.kind() != ToolKind::Edit;
        has_subject || has_begun || self.asked_about || self.has_ended()
    }

    pub fn has_ended(&self) -> bool {
        self.fields["status"] == "completed" || self.has_failed()
    }

    pub fn has_failed(&self) -> bool {
        self.fields["status"] == "failed"
    }

    pub fn tool(&self) -> Tool {
        let (kind, files, own_kind) = (self.kind(), self.files().join(", "), self.fields["kind"].as_str());
        let name = self.fields["_meta"]["toolName"].as_str().or(own_kind.filter(|kind| *kind != "other"));
        let summary = match kind {
            ToolKind::Command => self.text(),
            ToolKind::Question => Question::all_text(&questions::questions(self.input())),
            ToolKind::Read if !files.is_empty() => format!("Read {files}"),
            ToolKind::Edit if !files.is_empty() => format!("Edit {files}"),
            _ => self.title().into(),
        };
        Tool::new(name.unwrap_or(self.title()), kind, &summary)
    }

    /// All that the agent says it will do.
    pub fn text(&self) -> String {
        let input =
            Some(self.input()).filter(|input| input.as_object().is_some_and(|fields| !fields.is_empty()));
        match (self.kind(), self.diff(), input) {
            (ToolKind::Command, ..) => self.command().unwrap_or_else(|| self.title().into()),
            (ToolKind::Plan, ..) => self.input()["plan"].as_str().unwrap_or_default().into(),
            (_, Some(diff), _) => diff,
            (_, _, Some(input)) => format!("{}\n{input:#}", self.title()),
            _ => self.title().into(),
        }
    }

    pub fn request(&self) -> Request {
        let tool = self.tool();
        if tool.kind == ToolKind::Question {
            return questions::request(tool, self.input());
        }
        // A title may be only a description, and a kind such as `delete` stands for many tools.
        let vague = match tool.kind {
            ToolKind::Command => self.command().is_none(),
            ToolKind::Other => self.fields["kind"] == *tool.name && tool.name != "fetch",
            _ => false,
        };
        let folder = self.folder.clone().filter(|_| tool.kind == ToolKind::Command);
        Request { tool, text: self.text(), folder, files: self.files(), vague, ..Request::default() }
    }

    pub fn diff(&self) -> Option<String> {
        self.diff.clone()
    }

    fn compare(&self) -> Option<String> {
        let diff = |change: &Value| {
            let text = |field: &str| change[field].as_str().unwrap_or_default();
            let mut differ = TextDiff::configure();
            let lines = differ
                .timeout(std::time::Duration::from_secs(1))
                .diff_lines(text("oldText"), text("newText"));
            format!("{}\n{}", text("path"), lines.unified_diff().missing_newline_hint(false))
        };
        let diffs: Vec<String> = self.contents("diff").map(diff).collect();
        let in_input = || self.input()["diff"].as_str().map(str::to_owned);
        if diffs.is_empty() { in_input() } else { Some(diffs.concat()) }
    }

    pub fn output(&self) -> String {
        let texts: Vec<&str> =
            self.contents("content").filter_map(|it| it["content"]["text"].as_str()).collect();
        let raw = &self.fields["rawOutput"];
        let fallback =
            || raw.as_str().or(raw["message"].as_str()).or(self.has_failed().then_some("It failed."));
        if texts.is_empty() { fallback().unwrap_or_default().into() } else { texts.join("\n").trim().into() }
    }

    fn kind(&self) -> ToolKind {
        // The model writes the input, and an answer to a question allows the call. So it must be nothing more.
        let only_asks = self.input()["questions"].is_array()
            && self
                .input()
                .as_object()
                .is_some_and(|fields| fields.keys().all(|it| it == "questions" || it == "metadata"))
            && self.contents("diff").next().is_none();
        match self.fields["kind"].as_str() {
            None | Some("other" | "think") if only_asks => ToolKind::Question,
            Some("execute") => ToolKind::Command,
            Some("read") => ToolKind::Read,
            Some("edit") => ToolKind::Edit,
            Some("switch_mode") => ToolKind::Plan,
            _ => ToolKind::Other,
        }
    }

    fn command(&self) -> Option<String> {
        match &self.input()["command"] {
            Value::Array(words) => Some(shell_words::join(words.iter().filter_map(Value::as_str))),
            line => line.as_str().map(str::to_owned),
        }
    }

    fn files(&self) -> Vec<String> {
        let named = items(&self.fields["locations"]).chain(self.contents("diff")).map(|it| &it["path"]);
        let mut files: Vec<&str> = named.filter_map(Value::as_str).collect();
        if files.is_empty() {
            files.extend(PATH_FIELDS.iter().find_map(|field| self.input()[field].as_str()));
        }
        files.sort_unstable();
        files.dedup();
        let is_about_files = matches!(self.kind(), ToolKind::Read | ToolKind::Edit);
        files.into_iter().filter(|_| is_about_files).map(str::to_owned).collect()
    }

    fn contents(&self, kind: &'static str) -> impl Iterator<Item = &Value> {
        items(&self.fields["content"]).filter(move |content| content["type"] == kind)
    }

    fn title(&self) -> &str {
        self.fields["title"].as_str().unwrap_or("A tool")
    }

    fn input(&self) -> &Value {
        &self.fields["rawInput"]
    }
}
