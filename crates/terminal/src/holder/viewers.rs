//! Who watches the terminal. A program has one size: that of the viewer who last took control.

use std::collections::BTreeMap;

use agentboard_model::{Size, Viewing};
use agentboard_os::socket::{self, Stream};

/// A viewer this far behind gets a fresh snapshot in place of what it missed.
const MAX_BACKLOG_BYTES: usize = 1 << 20;

#[derive(Default)]
pub struct Viewers {
    all: BTreeMap<u64, Viewer>,
    /// Numbers both viewers and claims.
    count: u64,
}

pub struct Viewer {
    stream: Stream,
    pub backlog: Vec<u8>,
    /// Its backlog is complete. Until then it is owed a snapshot.
    pub in_step: bool,
    pub sending: bool,
    pub passive: bool,
    /// None while it is hidden.
    size: Option<Size>,
    /// The highest is in control. Zero for one that has not been since it was last shown.
    claim: u64,
}

impl Viewers {
    pub fn join(&mut self, stream: Stream, Viewing { size, passive }: Viewing) -> u64 {
        self.count += 1;
        let claim = if passive { 0 } else { self.count };
        let viewer =
            Viewer { stream, backlog: Vec::new(), in_step: false, sending: false, passive, size, claim };
        self.all.insert(self.count, viewer);
        self.count
    }

    pub fn leave(&mut self, id: u64) {
        self.all.remove(&id);
    }

    pub fn get_mut(&mut self, id: u64) -> Option<&mut Viewer> {
        self.all.get_mut(&id)
    }

    pub fn offer(&mut self, id: u64, size: Option<Size>) {
        if let Some(viewer) = self.get_mut(id) {
            (viewer.size, viewer.claim) = (size, if size.is_some() { viewer.claim } else { 0 });
        }
    }

    pub fn take_control(&mut self, id: u64) {
        self.count += 1;
        let claim = self.count;
        self.get_mut(id).into_iter().for_each(|viewer| viewer.claim = claim);
    }

    pub fn has_control(&self, id: u64) -> bool {
        self.all.get(&id).is_some_and(|viewer| viewer.claim == self.count)
    }

    /// Where nobody has claimed control, a viewer that is shown gets it and keeps it.
    pub fn controlling_size(&mut self) -> Option<Size> {
        let shown = self.all.iter().filter_map(|(id, viewer)| Some((viewer.claim, *id, viewer.size?)));
        let (_, id, size) = shown.max_by_key(|(claim, ..)| *claim)?;
        self.take_control(id);
        Some(size)
    }

    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    pub fn watching(&self) -> usize {
        self.all.values().filter(|viewer| viewer.size.is_some()).count()
    }

    pub fn any_behind(&self) -> bool {
        self.all.values().any(|viewer| viewer.sending || !viewer.in_step || !viewer.backlog.is_empty())
    }

    /// Returns whether any viewer is left with output that its thread must send.
    pub fn show(&mut self, output: &[u8]) -> bool {
        self.all.values_mut().map(|viewer| viewer.show(output)).filter(|behind| *behind).count() > 0
    }

    pub fn tell_size(&mut self, size: Size) {
        for viewer in self.all.values_mut().filter(|viewer| viewer.passive) {
            viewer.show(size_notice(size).as_bytes());
        }
    }
}

impl Viewer {
    fn show(&mut self, output: &[u8]) -> bool {
        if !self.in_step {
            return false;
        }
        // Sending from here saves waking the viewer's thread.
        let is_next = self.backlog.is_empty() && !self.sending;
        let sent = if is_next { socket::send_without_waiting(&self.stream, output) } else { 0 };
        self.backlog.extend_from_slice(&output[sent..]);
        self.in_step = self.backlog.len() <= MAX_BACKLOG_BYTES;
        sent < output.len()
    }
}

/// It travels with the output, so that a viewer resizes at the same point as the holder did.
pub fn size_notice(Size { cols, rows }: Size) -> String {
    format!("\x1b[8;{rows};{cols}t")
}
