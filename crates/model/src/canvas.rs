//! Where things are on the canvas. Each project's tab has its own, and so has All.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use crate::{Error, Result, SessionId, Time, group};

pub const MAX_PLACES: usize = 5000;
pub const MAX_STICKIES: usize = 500;
pub const MAX_STICKY_CHARS: usize = 20_000;
/// From the middle, in pixels.
const REACH: f64 = 1_000_000.0;
const SIDES: std::ops::RangeInclusive<f64> = 40.0..=100_000.0;
const ZOOMS: std::ops::RangeInclusive<f64> = 0.01..=10.0;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Canvas {
    /// It rises with each change of a place.
    pub revision: i64,
    /// Where it was last looked at.
    pub viewport: Option<Viewport>,
    /// By `card:SESSION`, `sticky:ID` or `frame:GROUP`.
    pub places: BTreeMap<String, Place>,
    /// All has those of every project.
    pub stickies: Vec<Sticky>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Viewport {
    pub x: f64,
    pub y: f64,
    pub zoom: f64,
}

/// In a change, the part that is left out stays as it is. So one window may move what another resizes.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Place {
    pub at: Option<Spot>,
    pub size: Option<Extent>,
}

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Spot {
    pub x: f64,
    pub y: f64,
    /// The group from whose frame's corner it is measured.
    pub within: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Extent {
    pub width: f64,
    pub height: f64,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, rename_all = "camelCase", deny_unknown_fields)]
pub struct CanvasChange {
    pub viewport: Option<Viewport>,
    pub places: BTreeMap<String, Place>,
    /// For places that no person chose: they are dropped unless the canvas still has this revision.
    pub based_on: Option<i64>,
}

/// A note on the canvas, in Markdown.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, ToSchema)]
pub struct Sticky {
    pub id: String,
    pub project: Option<String>,
    pub text: String,
    pub created: Time,
}

#[derive(Debug, Clone, Default, Serialize, Deserialize, ToSchema)]
#[serde(default, deny_unknown_fields)]
pub struct NewSticky {
    pub text: String,
    /// For one that is new.
    pub project: Option<String>,
    /// The text that was edited. It is refused if that has changed since.
    pub previous: Option<String>,
}

/// What has a place.
pub enum Placed<'a> {
    Card(SessionId),
    Sticky(&'a str),
    Frame(&'a str),
}

impl<'a> Placed<'a> {
    pub fn of(key: &'a str) -> Option<Self> {
        match key.split_once(':').filter(|_| key.len() <= 4096)? {
            ("card", session) => Some(Self::Card(session.into())),
            ("sticky", id) => Some(Self::Sticky(id)),
            ("frame", group) => Some(Self::Frame(group)),
            _ => None,
        }
    }
}

impl Viewport {
    pub fn is_sound(&self) -> bool {
        ZOOMS.contains(&self.zoom) && self.x.abs().max(self.y.abs()) <= REACH * ZOOMS.end()
    }
}

impl Place {
    pub fn is_sound(&self) -> bool {
        self.at.as_ref().is_none_or(|at| {
            at.x.abs().max(at.y.abs()) <= REACH
                && at.within.as_deref().is_none_or(|it| group::name(it).is_ok())
        }) && self.size.is_none_or(|size| SIDES.contains(&size.width) && SIDES.contains(&size.height))
    }

    #[must_use]
    pub fn over(self, old: Self) -> Self {
        Self { at: self.at.or(old.at), size: self.size.or(old.size) }
    }
}

impl CanvasChange {
    pub fn require_sound(&self) -> Result<()> {
        if let Some((key, _)) =
            self.places.iter().find(|(key, it)| Placed::of(key).is_none() || !it.is_sound())
        {
            return Err(Error::usage(format!("`{}` cannot have that place.", crate::text::one_line(key, 80))).hint(
                "Name a card:, sticky: or frame:, at most 1,000,000 pixels from the middle and 40 to 100,000 across.",
            ));
        } else if self.viewport.is_some_and(|it| !it.is_sound()) {
            return Err(Error::usage("That viewport is off the canvas.").hint("Give a zoom from 0.01 to 10."));
        }
        Ok(())
    }
}
