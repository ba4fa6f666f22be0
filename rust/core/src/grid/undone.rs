//! Tells when all the changes since the last tick have cancelled out, as those of a trial do.

use std::collections::HashMap;

use crate::cells::{Changes, Node};

/// Past this many changed cells, they are taken to be meant.
const MOST_CELLS: usize = 256;

#[derive(Default)]
pub(super) struct NetChange {
    /// The terrain that each changed floor had at first, with whether it is of the exact ground.
    before: HashMap<(Node, bool), u8>,
    is_lasting: bool,
}

impl NetChange {
    pub fn note(&mut self, changes: &Changes, is_exact: bool) {
        self.is_lasting |= changes.reshaped
            || changes.rewalled
            || changes.replaced
            || self.before.len() + changes.cells.len() > MOST_CELLS;
        for &(node, old, new) in changes.cells.iter().take_while(|_| !self.is_lasting) {
            if *self.before.entry((node, is_exact)).or_insert(old) == new {
                self.before.remove(&(node, is_exact));
            }
        }
    }

    /// For a change that is not of terrains.
    pub fn note_lasting(&mut self) {
        self.is_lasting = true;
    }

    /// Whether anything is left, and starts again.
    pub fn take(&mut self) -> bool {
        let is_left = std::mem::take(&mut self.is_lasting) || !self.before.is_empty();
        self.before.clear();
        is_left
    }
}
