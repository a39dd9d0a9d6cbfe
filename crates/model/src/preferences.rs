//! What `config.toml` says of the web app and the desktop app.

use std::{collections::BTreeMap, sync::LazyLock};

use regex::Regex;
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer, Serialize, de::Error};
use utoipa::ToSchema;

#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct Preferences {
    pub computer_name: Option<String>,
    /// Its keys are spelled as in the file.
    pub appearance: Appearance,
    pub shortcuts: BTreeMap<String, ShortcutKeys>,
    pub desktop: DesktopSettings,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(default)]
pub struct DesktopSettings {
    /// # Shortcut that adds a task from any app
    /// Such as `Super+Shift+A`. `none` is none.
    pub shortcut: String,
    /// # Notify me of what needs me
    /// While its window is not in front.
    pub notifications: bool,
}

impl Default for DesktopSettings {
    fn default() -> Self {
        Self { shortcut: "Ctrl+Alt+Space".into(), notifications: true }
    }
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(default)]
pub struct Appearance {
    /// # Theme
    pub theme: Theme,
    /// # Accent
    pub accent: Accent,
    /// # Interface size
    /// In percent.
    #[serde(deserialize_with = "within::<80, 150, _>")]
    #[schemars(range(min = 80, max = 150))]
    pub size: f64,
    /// # Typeface
    pub typeface: Typeface,
    /// # Terminal font size
    /// In pixels.
    #[serde(deserialize_with = "within::<8, 32, _>")]
    #[schemars(range(min = 8, max = 32))]
    pub terminal_font_size: f64,
    /// # Terminal theme
    /// `automatic` follows the page. Programs are told that the background is dark, and some look best that way.
    pub terminal_theme: TerminalTheme,
    /// # Terminal line height
    /// As a multiple of the font's own.
    #[serde(deserialize_with = "within::<1, 2, _>")]
    #[schemars(range(min = 1, max = 2))]
    pub terminal_line_height: f64,
}

impl Default for Appearance {
    fn default() -> Self {
        Self {
            theme: Theme::Automatic,
            accent: Accent::Indigo,
            size: 100.0,
            typeface: Typeface::Geist,
            // This makes a cell 8 pixels wide. WebGL rounds the width down, which would crowd the letters at 13.
            terminal_font_size: 13.4,
            terminal_theme: TerminalTheme::Automatic,
            terminal_line_height: 1.0,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Theme {
    Automatic,
    Light,
    Dark,
}

// None is the colour of a state.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Accent {
    Indigo,
    Violet,
    Pink,
    Teal,
    Graphite,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Typeface {
    Geist,
    System,
    Serif,
    Monospace,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum TerminalTheme {
    Automatic,
    Light,
    Dark,
    SolarizedLight,
    SolarizedDark,
}

fn within<'de, const LEAST: u8, const MOST: u8, D: Deserializer<'de>>(number: D) -> Result<f64, D::Error> {
    let number = f64::deserialize(number)?;
    let is_within = (LEAST.into()..=MOST.into()).contains(&number);
    is_within
        .then_some(number)
        .ok_or_else(|| D::Error::custom(format!("{number} is not from {LEAST} to {MOST}")))
}

/// Such as `N`, `Mod+Shift+K`, or `O I` for one after the other. Empty is none.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(try_from = "String")]
pub struct ShortcutKeys(String);

/// As the web app names a key: Shift is part of any character but a letter.
static KEY: LazyLock<Regex> = LazyLock::new(|| {
    let named = "[A-Z]|F[1-9]|F1[0-2]|Enter|Space|Tab|Esc|Backspace|Delete|Insert|Home|End|Page(Up|Down)|Arrow(Up|Down|Left|Right)";
    Regex::new(&format!(r"^(Mod\+)?(Alt\+)?((Shift\+)?({named})|[^\sa-z])$")).expect("valid")
});

/// A page never hears of these, or could not be used without them.
static BROWSERS_OWN: LazyLock<Regex> = LazyLock::new(|| {
    let tabs = r"Mod\+(Shift\+)?([NQRTW]|Tab|Page(Up|Down))|Mod\+[0-9L=+-]|Mod\+Shift\+[IJP]|Mod\+[ACVX]";
    Regex::new(&format!(r"^({tabs}|Alt\+(F4|Tab|Home|Arrow(Left|Right))|F5|F11|F12|(Shift\+)?Tab)$"))
        .expect("valid")
});

impl ShortcutKeys {
    /// Whether it would get in the way of someone who is writing.
    pub fn is_typed(&self) -> bool {
        let is_function = |key: &str| key.strip_prefix('F').is_some_and(|number| !number.is_empty());
        let is_chord = self.0.starts_with("Mod+") || self.0.starts_with("Alt+");
        self.0.contains(' ') || !(is_chord || is_function(self.0.trim_start_matches("Shift+")))
    }
}

impl TryFrom<String> for ShortcutKeys {
    type Error = String;

    fn try_from(keys: String) -> Result<Self, String> {
        let each: Vec<&str> = keys.split_whitespace().collect();
        if let Some(taken) = each.iter().find(|key| BROWSERS_OWN.is_match(key)) {
            Err(format!("browsers keep `{taken}` for themselves"))
        } else if each.len() > 2 || !each.iter().all(|key| KEY.is_match(key)) {
            Err(format!(
                "`{keys}` is no shortcut such as `N`, `Shift+N`, `Mod+Alt+N` or `O N`, where Mod is Ctrl or ⌘"
            ))
        } else {
            Ok(Self(each.join(" ")))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shortcut_is_one_or_two_keys_that_the_browser_leaves_to_the_page() {
        for keys in ["", "N", "Shift+N", "Mod+Alt+Shift+F6", "O ,", "+", "Alt+?", "Mod+Backspace", "Ø"] {
            assert!(ShortcutKeys::try_from(keys.to_owned()).is_ok(), "{keys}");
        }
        for keys in ["n", "Ctrl+N", "Shift+?", "A B C", "Mod+W", "Mod+Shift+T", "Mod+1", "O F5", "Tab"] {
            assert!(ShortcutKeys::try_from(keys.to_owned()).is_err(), "{keys}");
        }
    }
}
