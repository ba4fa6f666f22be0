//! Why the ground may yet come to an order that cannot get to its goal now.

use glam::Vec3;

use super::footing::Footing;
use super::report::State;

/// What is about to happen to a grid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Outlook {
    /// Its region moves over the world. The tick sets this one, and the game the others.
    pub is_sliding: bool,
    /// Some of its cells wait for a bake.
    pub is_baking: bool,
    /// A deck may yet turn out to lead somewhere new.
    pub awaits_decks: bool,
    /// Differs whenever one of the other grids that links may lead to has changed.
    pub others_version: u64,
}

impl Outlook {
    /// Whether the grid does not know the ground at `feet`, and may come to.
    pub(super) fn is_beyond_grid(&self, feet: Vec3, footing: &Footing) -> bool {
        self.is_sliding
            && (footing.is_outside_region(feet) || self.is_baking && footing.has_never_had_floor())
    }

    /// The state in which an order to `goal` waits, instead of ending short of it.
    pub(super) fn reason_to_wait(&self, goal: Vec3, footing: &Footing) -> Option<State> {
        if self.is_sliding && (self.is_baking || footing.is_outside_region(goal)) {
            Some(State::OutsideRegion)
        } else {
            self.awaits_decks.then_some(State::WaitingForLink)
        }
    }
}
