//! Keeping the canvases and the side bars. A change names only what it changes, so those of two windows add up.
//!
//! Where a thing goes is the screen's to work out, which alone knows how large things are drawn.

use std::{
    collections::{BTreeMap, HashSet},
    sync::Arc,
};

use agentboard_journal::{Batch, Piece};
use agentboard_model::{
    Change, Error, Result, Time,
    canvas::*,
    group,
    side_bars::{SideBars, SideBarsChange},
};
use tokio::sync::Mutex;

use crate::{Events, Projects, sessions::new_id};

#[derive(Clone)]
pub struct Layouts {
    events: Events,
    projects: Projects,
    kept: Arc<Mutex<Kept>>,
}

/// What the journal has.
struct Kept {
    pieces: BTreeMap<String, Piece>,
    revision: i64,
}

impl Layouts {
    pub(crate) async fn open(events: Events, projects: Projects) -> Result<Self> {
        let pieces = events.journal.pieces().await?.into_iter().map(|it| (it.key(), it)).collect();
        // It must not go back to one that a screen has from the daemon before.
        let kept = Kept { pieces, revision: Time::now().millis() };
        Ok(Self { events, projects, kept: Arc::new(Mutex::new(kept)) })
    }

    pub async fn canvas(&self, project: Option<&str>) -> Result<Canvas> {
        Ok(self.kept.lock().await.canvas(&self.tab(project)?))
    }

    pub async fn change(&self, project: Option<&str>, change: CanvasChange) -> Result<Canvas> {
        change.require_sound()?;
        let (tab, mut kept) = (self.tab(project)?, self.kept.lock().await);
        // No other window is told: each looks where it likes.
        let viewport = change.viewport.map(|viewport| Piece::Viewport { tab: tab.clone(), viewport });
        self.store(&mut kept, Vec::new(), viewport, None).await?;
        if change.places.is_empty() || change.based_on.is_some_and(|it| it != kept.revision) {
            return Ok(kept.canvas(&tab));
        }
        let mut old = kept.canvas(&tab).places;
        let placed = |(of, place): (String, Place)| {
            let place = place.over(old.remove(&of).unwrap_or_default());
            Piece::Place { tab: tab.clone(), of, place }
        };
        let placed: Vec<Piece> = change.places.into_iter().map(placed).collect();
        let is_growing = placed.iter().any(|it| !kept.pieces.contains_key(&it.key()));
        let gone = if is_growing { self.places_of_the_gone(&kept).await? } else { Vec::new() };
        if old.len() + placed.len() > MAX_PLACES + gone.len() {
            return Err(Error::refused(format!("A canvas holds at most {MAX_PLACES} things."))
                .hint("Close the finished cards."));
        }
        self.store(&mut kept, gone, placed, Some(Change::Canvas)).await?;
        Ok(kept.canvas(&tab))
    }

    /// Forgets where things are. The stickies stay.
    pub async fn reset(&self, project: Option<&str>) -> Result<Canvas> {
        let (own, mut kept) = (self.tab(project)?, self.kept.lock().await);
        let gone = kept
            .those(|it| matches!(it, Piece::Place { tab, .. } | Piece::Viewport { tab, .. } if *tab == own));
        self.store(&mut kept, gone, None, Some(Change::Canvas)).await?;
        Ok(kept.canvas(&own))
    }

    /// Makes it if it is new.
    pub async fn write_sticky(&self, id: Option<&str>, new: NewSticky) -> Result<Sticky> {
        let id = id.map_or_else(new_id, Into::into);
        if new.text.chars().count() > MAX_STICKY_CHARS {
            return Err(Error::usage(format!(
                "A note on the canvas holds at most {MAX_STICKY_CHARS} characters."
            ))
            .hint("Put a longer one in the project's memory."));
        } else if id.len() > 64 || !id.bytes().all(|it| it.is_ascii_alphanumeric()) {
            return Err(Error::usage("A note's id is up to 64 letters and digits."));
        }
        let mut kept = self.kept.lock().await;
        let all = kept.canvas("").stickies;
        let sticky = match all.iter().find(|it| it.id == id) {
            Some(old)
                if new.previous.is_some_and(|previous| ![&previous, &new.text].contains(&&old.text)) =>
            {
                return Err(Error::refused("The note has been changed in another window."));
            }
            Some(old) => Sticky { text: new.text, ..old.clone() },
            None if all.len() >= MAX_STICKIES => {
                return Err(Error::refused(format!(
                    "There can be at most {MAX_STICKIES} notes on the canvas."
                ))
                .hint("Remove some."));
            }
            None => {
                let project = Some(self.tab(new.project.as_deref())?).filter(|it| !it.is_empty());
                Sticky { id, project, text: new.text, created: Time::now() }
            }
        };
        self.store(&mut kept, Vec::new(), Some(Piece::Sticky(sticky.clone())), Some(Change::Canvas)).await?;
        Ok(sticky)
    }

    /// Its places stay for now, so that writing it again undoes this.
    pub async fn remove_sticky(&self, id: &str) -> Result<Sticky> {
        let mut kept = self.kept.lock().await;
        let sticky = kept.canvas("").stickies.into_iter().find(|it| it.id == id).ok_or_else(|| {
            Error::not_found(format!("There is no note {id} on the canvas."))
                .hint("`agentboard canvas notes` lists them.")
        })?;
        self.store(&mut kept, vec![Piece::Sticky(sticky.clone())], None, Some(Change::Canvas)).await?;
        Ok(sticky)
    }

    pub async fn side_bars(&self) -> SideBars {
        self.kept.lock().await.side_bars()
    }

    pub async fn change_side_bars(&self, change: SideBarsChange) -> Result<SideBars> {
        let mut kept = self.kept.lock().await;
        let bars = kept.side_bars().changed(change);
        self.store(&mut kept, Vec::new(), Some(Piece::SideBars(bars.clone())), Some(Change::SideBars))
            .await?;
        Ok(bars)
    }

    /// Its frame, and what is in that, stay where they are.
    pub(crate) async fn rename_group(&self, old: &str, new: &str) -> Result<()> {
        let renamed =
            |name: &str| group::beneath(name, old).map_or(name.into(), |rest| format!("{new}{rest}"));
        let (mut kept, mut gone, mut placed) = (self.kept.lock().await, Vec::new(), Vec::new());
        for before in kept.pieces.values() {
            let Piece::Place { tab, mut of, mut place } = before.clone() else { continue };
            if let Some(Placed::Frame(name)) = Placed::of(&of) {
                of = format!("frame:{}", renamed(name));
            }
            place.at.iter_mut().for_each(|at| at.within = at.within.as_deref().map(renamed));
            let after = Piece::Place { tab, of, place };
            if after != *before {
                gone.push(before.clone());
                placed.push(after);
            }
        }
        self.store(&mut kept, gone, placed, Some(Change::Canvas)).await
    }

    fn tab(&self, project: Option<&str>) -> Result<String> {
        Ok(project.map(|name| self.projects.find(name)).transpose()?.map(|it| it.slug).unwrap_or_default())
    }

    /// A card whose closing can be undone keeps its place.
    async fn places_of_the_gone(&self, kept: &Kept) -> Result<Vec<Piece>> {
        let can_return = |at: Time| Time::now() < at + crate::sessions::UNDOABLE;
        let mut sessions = self.events.journal.sessions().await?;
        sessions
            .retain(|it| !it.cleared || it.removal.as_ref().is_some_and(|removal| can_return(removal.at)));
        let sessions: HashSet<_> = sessions.into_iter().map(|it| it.id).collect();
        let stickies: HashSet<_> = kept.canvas("").stickies.into_iter().map(|it| it.id).collect();
        Ok(kept.those(|piece| match piece {
            Piece::Place { of, .. } => match Placed::of(of) {
                Some(Placed::Card(id)) => !sessions.contains(&id),
                Some(Placed::Sticky(id)) => !stickies.contains(id),
                Some(Placed::Frame(_)) => false,
                None => true,
            },
            _ => false,
        }))
    }

    async fn store(
        &self,
        kept: &mut Kept,
        gone: Vec<Piece>,
        new: impl IntoIterator<Item = Piece>,
        change: Option<Change>,
    ) -> Result<()> {
        let (new, mut batch, is_canvas) =
            (Vec::from_iter(new), Batch::default(), change == Some(Change::Canvas));
        gone.iter().fold(&mut batch, Batch::forget_piece);
        new.iter().fold(&mut batch, Batch::piece);
        change.into_iter().fold(&mut batch, Batch::announce);
        self.events.commit_batch(batch).await?;
        gone.iter().for_each(|it| drop(kept.pieces.remove(&it.key())));
        kept.pieces.extend(new.into_iter().map(|it| (it.key(), it)));
        kept.revision += i64::from(is_canvas);
        Ok(())
    }
}

impl Kept {
    fn canvas(&self, own: &str) -> Canvas {
        let mut canvas = Canvas { revision: self.revision, ..Canvas::default() };
        for piece in self.pieces.values() {
            match piece {
                Piece::Viewport { tab, viewport } if tab == own && viewport.is_sound() => {
                    canvas.viewport = Some(*viewport)
                }
                Piece::Place { tab, of, place } if tab == own && place.is_sound() => {
                    canvas.places.insert(of.clone(), place.clone());
                }
                Piece::Sticky(it) if own.is_empty() || it.project.as_deref() == Some(own) => {
                    canvas.stickies.push(it.clone())
                }
                _ => {}
            }
        }
        canvas.stickies.sort_by_key(|it| it.created);
        canvas
    }

    fn side_bars(&self) -> SideBars {
        let stored = self
            .pieces
            .values()
            .find_map(|it| if let Piece::SideBars(bars) = it { Some(bars) } else { None });
        stored.cloned().unwrap_or_default().mended()
    }

    fn those(&self, wanted: impl Fn(&Piece) -> bool) -> Vec<Piece> {
        self.pieces.values().filter(|it| wanted(it)).cloned().collect()
    }
}
