//! The bars beside the canvas, and the panels in them.

use serde::{Deserialize, Serialize};
use serde_with::{VecSkipError, serde_as};
use utoipa::ToSchema;

const WIDTHS: (u32, u32) = (200, 640);

#[serde_as]
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "camelCase")]
pub struct SideBars {
    pub left_width: u32,
    pub right_width: u32,
    /// Those of each side from the top.
    #[serde_as(as = "VecSkipError<_>")]
    pub panels: Vec<Panel>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Panel {
    pub name: PanelName,
    pub side: BarSide,
    pub collapsed: bool,
    pub hidden: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum PanelName {
    Agents,
    Tasks,
    Approvals,
    Queue,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum BarSide {
    Left,
    Right,
}

/// One step, so that those of two windows add up.
#[derive(Debug, Clone, Serialize, Deserialize, ToSchema)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
pub enum SideBarsChange {
    Collapse {
        panel: PanelName,
        collapsed: bool,
    },
    Hide {
        panel: PanelName,
        hidden: bool,
    },
    /// Without `before` it goes last.
    Move {
        panel: PanelName,
        side: BarSide,
        before: Option<PanelName>,
    },
    Resize {
        side: BarSide,
        width: u32,
    },
    Reset,
}

impl Default for SideBars {
    fn default() -> Self {
        use {BarSide::*, PanelName::*};
        let panel = |(name, side)| Panel { name, side, collapsed: name == Queue, hidden: false };
        let panels = [(Agents, Left), (Tasks, Left), (Approvals, Right), (Queue, Right)].map(panel).into();
        Self { left_width: 240, right_width: 260, panels }
    }
}

impl SideBars {
    /// With each panel once and widths that can be used, whatever was stored.
    #[must_use]
    pub fn mended(self) -> Self {
        let mut panels: Vec<Panel> = Vec::new();
        for panel in self.panels.into_iter().chain(Self::default().panels) {
            if panels.iter().all(|known| known.name != panel.name) {
                panels.push(panel);
            }
        }
        let [left_width, right_width] =
            [self.left_width, self.right_width].map(|it| it.clamp(WIDTHS.0, WIDTHS.1));
        Self { left_width, right_width, panels }
    }

    #[must_use]
    pub fn changed(mut self, change: SideBarsChange) -> Self {
        let place = |panels: &[Panel], name| panels.iter().position(|it| Some(it.name) == name);
        let mut amend = |name, amend: &dyn Fn(&mut Panel)| {
            self.panels.iter_mut().filter(|it| it.name == name).for_each(amend);
        };
        match change {
            SideBarsChange::Collapse { panel, collapsed } => amend(panel, &|it| it.collapsed = collapsed),
            SideBarsChange::Hide { panel, hidden } => amend(panel, &|it| it.hidden = hidden),
            SideBarsChange::Move { panel, side, before } => {
                let moved =
                    place(&self.panels, Some(panel)).map(|at| Panel { side, ..self.panels.remove(at) });
                let at = place(&self.panels, before).unwrap_or(self.panels.len());
                self.panels.splice(at..at, moved);
            }
            SideBarsChange::Resize { side: BarSide::Left, width } => self.left_width = width,
            SideBarsChange::Resize { side: BarSide::Right, width } => self.right_width = width,
            SideBarsChange::Reset => return Self::default(),
        }
        self.mended()
    }
}
