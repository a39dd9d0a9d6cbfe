//! The canvases and the side bars.

use agentboard_model::{
    Result,
    canvas::{Place, Sticky, Viewport},
    side_bars::SideBars,
};
use serde::{Deserialize, Serialize};
use sqlx::query;

use crate::{Batch, Journal};

/// A `tab` is a project's slug, or empty for All.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "piece", rename_all = "snake_case")]
pub enum Piece {
    Viewport { tab: String, viewport: Viewport },
    Place { tab: String, of: String, place: Place },
    Sticky(Sticky),
    SideBars(SideBars),
}

impl Piece {
    /// A piece replaces the one that has its key.
    pub fn key(&self) -> String {
        match self {
            Self::Viewport { tab, .. } => format!("viewport/{tab}"),
            Self::Place { tab, of, .. } => format!("place/{tab}/{of}"),
            Self::Sticky(sticky) => format!("sticky/{}", sticky.id),
            Self::SideBars(_) => "side-bars".into(),
        }
    }
}

impl Batch {
    pub fn piece(&mut self, piece: &Piece) -> &mut Self {
        let sql = "INSERT INTO layout (key, data) VALUES ($1, $2) ON CONFLICT (key) DO UPDATE SET data = excluded.data";
        self.push(query(sql).bind(piece.key()), piece)
    }

    pub fn forget_piece(&mut self, piece: &Piece) -> &mut Self {
        self.statements.push(query("DELETE FROM layout WHERE key = $1").bind(piece.key()));
        self
    }
}

impl Journal {
    /// Without those that cannot be read.
    pub async fn pieces(&self) -> Result<Vec<Piece>> {
        let rows = self.texts(query("SELECT data FROM layout ORDER BY key")).await?;
        Ok(rows.iter().filter_map(|data| serde_json::from_str(data).ok()).collect())
    }
}
