//! The routes of the settings and of the canvas.

use agentboard_model::{
    Result, Setting, SettingsChange,
    canvas::{Canvas, NewSticky, Sticky},
};
use reqwest::Method;

use crate::Client;

impl Client {
    pub fn settings(&self) -> Result<Vec<Setting>> {
        self.get(&["settings"])
    }

    pub fn change_settings(&self, change: &SettingsChange) -> Result<Vec<Setting>> {
        self.patch(&["settings"], change)
    }

    pub fn canvas(&self, project: Option<&str>) -> Result<Canvas> {
        self.fetch(self.request(Method::GET, &["canvas"]).query(&[("project", project)]))
    }

    pub fn reset_canvas(&self, project: Option<&str>) -> Result<Canvas> {
        self.fetch(self.request(Method::DELETE, &["canvas"]).query(&[("project", project)]))
    }

    pub fn add_sticky(&self, new: &NewSticky) -> Result<Sticky> {
        self.post(&["canvas", "stickies"], new)
    }

    pub fn remove_sticky(&self, id: &str) -> Result<Sticky> {
        self.delete(&["canvas", "stickies", id])
    }
}
